#include "query/corpus/dedup/member_reader.h"

#include <algorithm>
#include <utility>

#include "core/base/sort.h"
#include "query/corpus/dedup/containment.h"

namespace nearkin {
namespace {

constexpr size_t kBatch = 2048;
constexpr size_t kMembersAtOnce = 32;
// So many members vote on the common shingles, if there are enough to repay it.
constexpr size_t kVoters = 31;
constexpr size_t kLeastToVote = 4 * kVoters;

}  // namespace

MemberReader::MemberReader(const JoinOptions& options, const TemplateShingles& left_out,
                           VectorRules vectors, size_t batch_bytes, Workers& workers)
    : options_(options), vectors_(vectors), batch_bytes_(batch_bytes), workers_(workers) {
  for (int i = 0; i < workers.threads(); ++i) {
    scratch_.push_back({{options, left_out}});
    if (vectors.planes != nullptr) scratch_.back().sketcher.emplace(*vectors.planes);
  }
}

absl::StatusOr<size_t> MemberReader::Read(Source source, std::deque<HeldMember>& held) {
  batch_.clear();
  for (size_t bytes = 0; batch_.size() < kBatch && bytes < batch_bytes_;) {
    NK_ASSIGN_OR_RETURN(const std::string_view encoded, source());
    if (encoded.empty()) break;
    bytes += batch_.emplace_back(encoded).size();
  }
  const size_t count = batch_.size();
  if (std::exchange(fresh_, false)) FindCommon(count);
  const size_t first = held.size();
  held.resize(first + count);
  const auto hold_some = [&](size_t part, int slot) {
    Scratch& scratch = scratch_[slot];
    size_t next = part * kMembersAtOnce;
    for (size_t i = next; i < std::min(count, next + kMembersAtOnce); ++i)
      Hold(batch_[i], scratch, held[first + i]);
    if (!scratch.sketcher) return absl::OkStatus();
    for (const VectorSketch& sketch : scratch.sketcher->Finish())
      held[first + next++].vector->sketch = sketch;
    return absl::OkStatus();
  };
  NK_RETURN_IF_ERROR(workers_.ForEach((count + kMembersAtOnce - 1) / kMembersAtOnce, hold_some));
  return count;
}

void MemberReader::FindCommon(size_t count) {
  common_.clear();
  if (count < kLeastToVote || options_.identical || options_.measure.weights == Weights::kCount ||
      options_.measure.metric == Metric::kContainment || vectors_.planes != nullptr) {
    return;
  }
  Scratch& scratch = scratch_[0];
  Buffer<uint64_t> votes;
  for (size_t voter = 0; voter < kVoters; ++voter) {
    const std::string_view text = Member::Decode(batch_[voter * count / kVoters]).text;
    scratch.whole.Assign(scratch.shingler.Shingles(text));
    Append(votes, scratch.whole.hashes());
  }
  common_.assign(votes.data(), votes.data() + SortMajority(votes, kVoters));
}

void MemberReader::Hold(std::string_view encoded, Scratch& scratch, HeldMember& held) const {
  const Member member = Member::Decode(encoded);
  held.setting = member.setting;
  if (options_.identical) {
    held.encoded = encoded;
    return;
  }
  const std::string_view text = member.text;
  held.encoded = encoded.substr(0, encoded.size() - text.size() - member.vector.size());
  if (scratch.sketcher) {
    held.vector = std::make_unique<HeldVector>();
    held.vector->exact.Assign(member.vector);
    held.particulars =
        Particulars::OfEmbedded(BasisOf(options_, /*vectors=*/true), text, scratch.shingler);
    return scratch.sketcher->Add(held.vector->exact.values());
  }
  ShingleSet& whole = common_.empty() ? held.set : scratch.whole;
  whole.Assign(scratch.shingler.Shingles(text), options_.measure.weights);
  held.mass = whole.mass();
  held.particulars = Particulars::OfWording(text, whole, scratch.shingler);
  if (common_.empty()) return;
  SymmetricDifference(whole.hashes(), common_, scratch.difference);
  held.set.Assign(scratch.difference);
}

double MemberReader::SimilarityOf(const HeldMember& a, const HeldMember& b,
                                  double threshold) const {
  if (a.setting != b.setting) return 0;
  if (options_.identical) return a.member().text == b.member().text;
  if (a.vector) {
    if (!options_.exhaustive && !vectors_.filter.Passes(a.vector->sketch, b.vector->sketch))
      return 0;
    return a.vector->exact.Cosine(b.vector->exact);
  }
  Metric metric = options_.measure.metric;
  if (metric == Metric::kContainment && a.mass < LeastShinglesToBeContained(options_.text))
    metric = Metric::kJaccard;
  if (a.set.counted()) return Similarity(metric, a.set, b.set);
  if (Similarity(metric, std::min(a.mass, b.mass), a.mass, b.mass) < threshold) return 0;
  const uint64_t differing = a.set.size() + b.set.size() - 2 * Overlap(a.set, b.set);
  return Similarity(metric, (a.mass + b.mass - differing) / 2, a.mass, b.mass);
}

}  // namespace nearkin
