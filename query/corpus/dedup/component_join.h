// The exact search within one component of colliding documents.
#pragma once

#include <absl/functional/function_ref.h>

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/base/workers.h"
#include "core/prefix_index.h"
#include "query/corpus/dedup/kept_filter.h"
#include "query/corpus/dedup/member_reader.h"

namespace nearkin {

// Takes members in keep order. With `greedy`, each is matched to the earliest kept member at the
// threshold and then dropped, or else kept; without, to every earlier one.
//
// As many members as fit in memory are settled among themselves. The rest are then compared with
// those kept, and the survivors go round again. Thousands of near-copies thus take one comparison
// each, pages of one template meet in a filter that misses nothing, and neither memory nor threads
// change the outcome.
class ComponentJoin {
 public:
  using Source = MemberReader::Source;
  // The members may come without their texts.
  using Sink = absl::FunctionRef<absl::Status(const Member& later, const Member& earlier,
                                              double similarity)>;

  struct Settings {
    double threshold;
    bool greedy;
    size_t memory;
    std::string folder;  // For nameless files.
    VectorRules vectors;
  };

  ComponentJoin(const JoinOptions& options, const TemplateShingles& left_out, Settings settings,
                Workers& workers);

  absl::Status Run(Source members, Sink sink);
  // Matches are wanted only for members with numbers in [begin, end). `end` may fall during Run().
  void set_window(uint64_t begin, uint64_t end) { window_ = {begin, end}; }

 private:
  // What is known of a member's matches: all those among the first `searched` kept members, or with
  // `greedy` the first.
  struct Findings {
    uint32_t searched = 0;
    std::vector<std::pair<uint32_t, double>> matches;
  };

  // Returns whether the source has ended.
  absl::StatusOr<bool> Fill(Source members);
  absl::Status Settle(bool closed, Sink sink);
  void StartIndex(bool closed);
  // Fills findings_ for `count` members from `first`, on all threads.
  absl::Status SearchAhead(const std::deque<HeldMember>& members, size_t first, size_t count);
  // Completes the findings, reports them, and returns whether `held` stays.
  absl::StatusOr<bool> Survives(const HeldMember& held, Findings& findings, Sink sink);
  // Adds to the findings, and returns whether to stop.
  bool Compare(const HeldMember& held, uint32_t kept, Findings& findings) const;
  bool Seeks(const HeldMember& held) const;
  BitmapIndex MakeBitmaps() const;
  // What the index may take for a member.
  size_t IndexBytes(const HeldMember& held, const BitmapIndex& bitmaps) const;
  bool by_containment() const { return options_.measure.metric == Metric::kContainment; }

  const JoinOptions& options_;
  Settings settings_;
  Workers& workers_;
  std::pair<uint64_t, uint64_t> window_ = {0, ~uint64_t{0}};
  MemberReader reader_;
  std::deque<HeldMember> block_;
  std::vector<const HeldMember*> kept_;
  std::vector<Findings> findings_;
  // At most one, of the kept members after the first few. Prefixes serve where bitmaps are too
  // weak: for high counts, very long texts or very low thresholds.
  std::unique_ptr<KeptFilter> filter_;
  std::optional<PrefixIndex> prefixes_;
};

}  // namespace nearkin
