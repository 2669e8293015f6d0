// A self-join as a job. stages/stages.h says what each stage does.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "core/vectors/hyperplanes.h"
#include "query/corpus/dedup/exclusions.h"
#include "query/corpus/dedup/plan.h"
#include "query/corpus/dedup/tally.h"
#include "query/corpus/jobs/job.h"
#include "query/corpus/jobs/piece_reader.h"
#include "query/corpus/trim/trimmer.h"

namespace nearkin {

// What sketching found out about a piece.
struct PieceCounts : PieceExtent {
  // Adds all but the extent.
  void AddFindings(const PieceCounts& other);
  uint64_t readable() const { return records - fragments - unread; }

  uint64_t keys = 0;
  uint64_t unread = 0;
  uint64_t fragments = 0;  // Further parts of an unread record that is too long to hold.
  uint64_t partial = 0;
  uint64_t indexed = 0;
  uint64_t contaminated = 0;
  uint64_t dropped_bytes = 0;  // Of the unread, indexed and contaminated records.
  uint64_t with_keep_field = 0;
  uint64_t met_themselves = 0;  // Records that stay although the index has them, as themselves.
};

// The piece that holds the record of that number.
size_t PieceOf(std::span<const PieceCounts> counts, uint64_t number);

// Thread-safe.
class DedupJob : public Job {
 public:
  // With `pairs` every match is wanted, and nothing is removed. See PrepareSources() for `attach`.
  static absl::StatusOr<std::unique_ptr<DedupJob>> Make(DedupOptions options,
                                                        std::vector<Input> inputs, bool pairs,
                                                        const WorkPaths& paths, bool attach,
                                                        Workers& workers, Observer& observer);

  const Plan& plan() const { return plan_; }
  const Exclusions& exclusions() const { return *exclusions_; }
  const TemplateShingles& left_out() const { return left_out_; }
  // Null unless vectors are compared.
  const Hyperplanes* planes() const { return planes_.get(); }
  // Null unless passages are cut as well. It runs between verifying and writing.
  const Trimmer* trimmer() const { return trimmer_.get(); }

  // Pairs can be far too many to hold, so they are verified a window at a time. A window begins
  // with a later record, and ends once a component has given about `most_pairs`.
  struct Window {
    uint64_t begin = 0;
    uint64_t most_pairs = ~uint64_t{0};
  };
  const Window& window() const { return window_; }
  // Discards what was verified. Not thread-safe.
  absl::Status MoveWindow(Window window);

  // After sketching.
  absl::StatusOr<std::span<const PieceCounts>> Counts() const;
  // After sketching: the plan's, or for vectors those that suit a sample of their sketches.
  absl::StatusOr<Bands> ChosenBands() const;
  // After verifying.
  absl::StatusOr<const Tally*> Totals() const;

 private:
  DedupJob(Corpus corpus, const WorkPaths& paths, size_t memory)
      : Job(std::move(corpus), paths, memory) {}

  std::vector<Stage> Stages() const;

  Plan plan_;
  std::unique_ptr<Exclusions> exclusions_;
  TemplateShingles left_out_;
  std::unique_ptr<Hyperplanes> planes_;
  std::unique_ptr<Trimmer> trimmer_;
  Window window_;

  mutable std::mutex mutex_;
  mutable std::optional<std::vector<PieceCounts>> counts_;
  mutable std::optional<Tally> totals_;
  mutable std::mutex bands_mutex_;
  mutable std::optional<Bands> bands_;
};

}  // namespace nearkin
