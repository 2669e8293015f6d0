#include "query/corpus/dedup/component_join.h"

#include <algorithm>
#include <memory>

#include "core/holder_index.h"
#include "query/corpus/dedup/containment.h"
#include "storage/scratch/spill_sorter.h"

namespace nearkin {
namespace {

// The first kept members are compared directly, which for most components is all of them.
constexpr uint32_t kDirect = 12;
// A batch is searched against what was kept before it, in parts that share the reading of tiles.
constexpr size_t kBatch = 2048;
constexpr size_t kPart = 128;
// A member with more matches is searched again when its turn comes, so that they are not held.
constexpr size_t kMostHeldMatches = 64;
constexpr double kLeastBitmapThreshold = 0.25;

}  // namespace

ComponentJoin::ComponentJoin(const JoinOptions& options, const TemplateShingles& left_out,
                             Settings settings, Workers& workers)
    : options_(options),
      settings_(std::move(settings)),
      workers_(workers),
      reader_(options, left_out, settings_.vectors, settings_.memory / 64, workers) {}

absl::Status ComponentJoin::Run(Source members, Sink sink) {
  std::unique_ptr<SpillSorter> waiting;  // The survivors of the last round.
  const auto next = [&]() -> absl::StatusOr<std::string_view> {
    if (!waiting) return members();
    NK_ASSIGN_OR_RETURN(const auto item, waiting->Next());
    return item ? item->value : std::string_view();
  };
  do {
    NK_ASSIGN_OR_RETURN(const bool closed, Fill(next));
    NK_RETURN_IF_ERROR(Settle(closed, sink));
    std::unique_ptr<SpillSorter> survivors;
    for (uint64_t order = 0; !closed;) {
      std::deque<HeldMember> passing;
      NK_ASSIGN_OR_RETURN(const size_t count, reader_.Read(next, passing));
      if (count == 0) break;
      NK_RETURN_IF_ERROR(SearchAhead(passing, 0, count));
      for (size_t i = 0; i < count; ++i) {
        NK_ASSIGN_OR_RETURN(const bool survives, Survives(passing[i], findings_[i], sink));
        if (!survives) continue;
        if (!survivors)
          survivors = std::make_unique<SpillSorter>(settings_.folder, settings_.memory / 32);
        std::string key;
        PutSortable(key, order++);
        NK_RETURN_IF_ERROR(survivors->Add(key, reader_.encoded(i)));
      }
    }
    waiting = std::move(survivors);
  } while (waiting);
  return absl::OkStatus();
}

BitmapIndex ComponentJoin::MakeBitmaps() const {
  return {options_.measure.metric, settings_.threshold, settings_.memory / 256};
}

size_t ComponentJoin::IndexBytes(const HeldMember& held, const BitmapIndex& bitmaps) const {
  if (held.vector) return 2 * sizeof(VectorSketch);
  if (by_containment()) return HolderIndex::BytesFor(held.mass);
  if (reader_.holds_differences()) return bitmaps.BytesFor(held.mass);
  return std::max(bitmaps.BytesFor(held.mass),
                  PrefixIndex::BytesFor(held.set, options_.measure, settings_.threshold));
}

absl::StatusOr<bool> ComponentJoin::Fill(Source members) {
  filter_.reset();
  prefixes_.reset();
  kept_.clear();
  block_.clear();
  reader_.Restart();
  const BitmapIndex bitmaps = MakeBitmaps();
  for (size_t used = 0, i = 0; used < settings_.memory * 3 / 4;) {
    NK_ASSIGN_OR_RETURN(const size_t count, reader_.Read(members, block_));
    if (count == 0) return true;
    for (; i < block_.size(); ++i) {
      constexpr size_t kAllocatorBytes = 48;
      const HeldMember& held = block_[i];
      used += sizeof held + kAllocatorBytes + held.encoded.size() + held.set.bytes() +
              held.particulars.bytes();
      if (held.vector) used += sizeof *held.vector + held.vector->exact.bytes();
      if (i >= kDirect) used += IndexBytes(held, bitmaps);
    }
  }
  return false;
}

void ComponentJoin::StartIndex(bool closed) {
  if (settings_.vectors.planes != nullptr) {
    filter_ = FilterBySketches(settings_.vectors.filter);
    return;
  }
  if (by_containment()) {
    filter_ = FilterByHolders(settings_.threshold, LeastShinglesToBeContained(options_.text));
    return;
  }
  BitmapIndex bitmaps = MakeBitmaps();
  const size_t suited = std::ranges::count_if(block_, [&](const HeldMember& held) {
    return bitmaps.Suits(held.mass) && AsBitmapSet(held).repeats <= held.mass / 3;
  });
  if (reader_.holds_differences() ||
      (settings_.threshold >= kLeastBitmapThreshold && suited >= block_.size() * 0.9)) {
    filter_ = FilterByBitmaps(std::move(bitmaps));
    return;
  }
  size_t shingles = 0;
  for (const HeldMember& each : block_) shingles += each.set.size();
  CountMin counts(shingles, /*depth=*/2);
  for (const HeldMember& each : block_) counts.Add(each.set.hashes());
  prefixes_.emplace(options_.measure, settings_.threshold, std::move(counts), closed);
}

absl::Status ComponentJoin::Settle(bool closed, Sink sink) {
  // An index pays for itself only if there is a good deal still to compare.
  const bool worthwhile = !options_.identical && (!closed || block_.size() > 4 * kDirect);
  for (size_t i = 0; i < block_.size(); ++i) {
    if (i % kBatch == 0)
      NK_RETURN_IF_ERROR(SearchAhead(block_, i, std::min(kBatch, block_.size() - i)));
    const HeldMember& held = block_[i];
    NK_ASSIGN_OR_RETURN(const bool survives, Survives(held, findings_[i % kBatch], sink));
    if (!survives) continue;
    if (kept_.size() == kDirect && worthwhile) {
      StartIndex(closed);
      if (prefixes_) prefixes_->Select(held.set);
    }
    if (filter_) filter_->Insert(kept_.size(), held);
    if (prefixes_) prefixes_->Insert(kept_.size());
    kept_.push_back(&held);
  }
  return absl::OkStatus();
}

absl::Status ComponentJoin::SearchAhead(const std::deque<HeldMember>& members, size_t first,
                                        size_t count) {
  findings_.assign(count, {});
  if (!filter_) return absl::OkStatus();
  return workers_.ForEach((count + kPart - 1) / kPart, [&](size_t part, int) {
    const size_t begin = part * kPart;
    std::vector<KeptFilter::Query> queries;
    for (size_t i = begin; i < std::min(count, begin + kPart); ++i) {
      const HeldMember& held = members[first + i];
      findings_[i].searched = kept_.size();
      bool stop = !Seeks(held);
      for (uint32_t kept = 0; kept < kDirect && !stop; ++kept)
        stop = Compare(held, kept, findings_[i]);
      queries.push_back({&held, 0, stop ? 0 : findings_[i].searched});
    }
    filter_->Search(queries, [&](size_t query, uint32_t kept) {
      Findings& findings = findings_[begin + query];
      if (Compare(members[first + begin + query], kept, findings)) queries[query].end = kept;
      if (findings.matches.size() <= kMostHeldMatches) return;
      findings = {};
      queries[query].end = 0;
    });
    return absl::OkStatus();
  });
}

absl::StatusOr<bool> ComponentJoin::Survives(const HeldMember& held, Findings& findings,
                                             Sink sink) {
  NK_RETURN_IF_ERROR(workers_.CheckInterrupt());
  const Member member = held.member();
  // Pairs by containment come largest first, so a later record can still be the other of a pair.
  if (member.origin.number >= window_.second && !by_containment()) return false;
  const bool seeks = Seeks(held);
  bool stop = !seeks || (settings_.greedy && !findings.matches.empty());
  const uint32_t direct = filter_ || prefixes_ ? kDirect : kept_.size();
  for (uint32_t kept = findings.searched; kept < direct && !stop; ++kept)
    stop = Compare(held, kept, findings);
  if (filter_ && !stop) {
    KeptFilter::Query query = {&held, findings.searched};
    filter_->Search({&query, 1}, [&](size_t, uint32_t kept) {
      if (Compare(held, kept, findings)) query.end = kept;
    });
  }
  if (prefixes_ && (!stop || !seeks)) prefixes_->Select(held.set);
  if (prefixes_ && !stop) {
    std::ranges::any_of(prefixes_->Candidates(),
                        [&](uint64_t kept) { return Compare(held, kept, findings); });
  }
  const auto matches = std::move(findings.matches);
  for (const auto& [kept, similarity] : matches)
    NK_RETURN_IF_ERROR(sink(member, kept_[kept]->member(), similarity));
  return !settings_.greedy || matches.empty();
}

bool ComponentJoin::Seeks(const HeldMember& held) const {
  const Member member = held.member();
  return !member.reference && member.origin.number >= window_.first &&
         member.origin.number < window_.second;
}

bool ComponentJoin::Compare(const HeldMember& held, uint32_t kept, Findings& findings) const {
  const HeldMember& other = *kept_[kept];
  const double similarity = reader_.SimilarityOf(held, other, settings_.threshold);
  if (similarity < settings_.threshold) return false;
  if (settings_.greedy) {
    if (held.particulars.TellApart(other.particulars)) return false;
    findings.matches.clear();
  }
  findings.matches.emplace_back(kept, similarity);
  return settings_.greedy;
}

}  // namespace nearkin
