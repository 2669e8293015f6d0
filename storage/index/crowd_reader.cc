#include "storage/index/crowd_reader.h"

#include <algorithm>

#include "core/base/bytes.h"
#include "storage/index/keys.h"

namespace nearkin {

void CrowdReader::SetQuery(std::span<const uint64_t> query) {
  query_ = query;
  bases_.clear();
}

absl::StatusOr<uint64_t> CrowdReader::MostShared(DocumentNumber number, uint64_t shingles,
                                                 double least) {
  if (number < first_ || number >= end_) {
    if (number >= snapshot_.manifest().next_number()) return shingles;
    NK_RETURN_IF_ERROR(LoadMembers(number));
  }
  if (starts_.empty()) return shingles;
  const uint32_t begin = starts_[number - first_];
  const uint32_t end = starts_[number - first_ + 1];
  if (begin == end) return shingles;
  const Segment& segment = snapshot_.manifest().segments[segment_];
  if (begin > end || end > fields_.size() || fields_[begin] >= CrowdPages::kBases) {
    return BadPage(segment, kCrowdPart, CrowdPages::OfMember(number - segment.first));
  }
  NK_ASSIGN_OR_RETURN(const Difference* query,
                      DifferenceFrom(CrowdPages::OfBase(number - segment.first, fields_[begin])));
  const auto marks = fields_.subspan(begin + 1, end - begin - 1);
  const auto shared_if = [&](uint64_t common) {
    const uint64_t differing = query->size + marks.size() - 2 * std::min(query->size, common);
    return (query_.size() + shingles - differing) / 2;
  };
  const uint64_t rough = shared_if(query->marks.RoughlyShared(marks));
  return static_cast<double>(rough) < least ? rough : shared_if(query->marks.MostShared(marks));
}

absl::Status CrowdReader::LoadMembers(DocumentNumber number) {
  end_ = 0;
  segment_ = snapshot_.manifest().SegmentOf(number);
  const Segment& segment = snapshot_.manifest().segments[segment_];
  const uint32_t page = CrowdPages::OfMember(number - segment.first);
  NK_ASSIGN_OR_RETURN(const std::string_view bytes,
                      snapshot_.segment(segment_).OptionalPage(kCrowdPart, page, scratch_));
  constexpr size_t kStartsBytes = (CrowdPages::kMembers + 1) * sizeof(uint32_t);
  if (!bytes.empty() && bytes.size() < kStartsBytes) return BadPage(segment, kCrowdPart, page);
  starts_ = BytesAs<uint32_t>(bytes.substr(0, kStartsBytes));
  fields_ = BytesAs<uint16_t>(bytes.substr(starts_.size_bytes()));
  first_ = number - (number - segment.first) % CrowdPages::kMembers;
  end_ = first_ + std::min(CrowdPages::kMembers, segment.end - first_);
  return absl::OkStatus();
}

absl::StatusOr<const CrowdReader::Difference*> CrowdReader::DifferenceFrom(uint32_t base_page) {
  if (const auto found = bases_.find({segment_, base_page}); found != bases_.end()) {
    return found->second;
  }
  std::string scratch;
  NK_ASSIGN_OR_RETURN(const std::string_view base,
                      snapshot_.segment(segment_).OptionalPage(kCrowdPart, base_page, scratch));
  if (base.empty()) return BadPage(snapshot_.manifest().segments[segment_], kCrowdPart, base_page);
  SymmetricDifference(query_, BytesAs<uint64_t>(base), shingles_);
  // The memory stays that of one window, and candidates come window by window.
  if (bases_.size() == CrowdPages::kBases) bases_.clear();
  if (bases_.size() == differences_.size()) differences_.emplace_back();
  Difference& difference = differences_[bases_.size()];
  difference.size = shingles_.size();
  difference.marks.Assign(shingles_);
  return bases_[{segment_, base_page}] = &difference;
}

}  // namespace nearkin
