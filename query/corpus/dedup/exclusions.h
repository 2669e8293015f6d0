// What removes a document before it is compared with the others: a benchmark, or a reference index.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/base/workers.h"
#include "indexer/input/formats/document.h"
#include "query/corpus/dedup/benchmarks.h"
#include "query/corpus/dedup/shingler.h"

namespace nearkin {

class Searcher;
class Snapshot;
struct Match;

// Thread-safe.
class Exclusions {
 public:
  // `options` must outlive it. `dimensions` is that of the vectors, if those are compared.
  static absl::StatusOr<std::unique_ptr<Exclusions>> Open(const DedupOptions& options,
                                                          uint32_t dimensions, size_t page_memory,
                                                          Workers& workers, Observer& observer);
  ~Exclusions();

  bool empty() const { return !index_ && benchmarks_.items().empty(); }
  const Benchmarks& benchmarks() const { return benchmarks_; }
  // Changes if the benchmarks or the index do.
  uint64_t fingerprint() const { return fingerprint_; }
  // The whole text of `verdict.other`, which is in the index or a benchmark.
  absl::StatusOr<std::string> TextOf(const Verdict& verdict) const;

  // One for each thread.
  class Checker {
   public:
    explicit Checker(const Exclusions& exclusions);
    ~Checker();

    // Fills in all but the verdict's `document`; it lasts until the next call.
    absl::StatusOr<std::optional<Verdict>> Check(const Document& document,
                                                 std::span<const float> vector);
    // Whether the last document met its own entry in the index, and stays.
    bool met_itself() const { return met_itself_; }

   private:
    absl::StatusOr<std::optional<Verdict>> FindInIndex(const Document& document,
                                                       std::span<const float> vector);
    // The best match among the entries that were added before `end`.
    absl::StatusOr<std::optional<Match>> BestBefore(uint64_t end, std::string_view text,
                                                    std::span<const float> vector);
    absl::StatusOr<bool> Differ(std::string_view text, const Match& match);

    const Exclusions& exclusions_;
    Analyzer analyzer_;
    Buffer<uint64_t> runs_;
    const TemplateShingles no_template_;
    Shingler shingler_;
    std::unique_ptr<Searcher> searcher_;
    std::unique_ptr<Searcher> short_searcher_;  // For texts too short to count as contained.
    uint64_t end_ = 0;                          // The searcher skips entries from here on,
    std::vector<uint64_t> rejected_;            // and these.
    std::string match_;
    bool met_itself_ = false;
  };

 private:
  Exclusions(const DedupOptions& options, uint32_t dimensions);

  absl::Status OpenIndex(size_t page_memory, Workers& workers, Observer& observer);
  absl::StatusOr<std::string> IndexedText(uint64_t number) const;

  const DedupOptions& options_;
  uint32_t dimensions_;
  uint64_t fingerprint_ = 0;
  Benchmarks benchmarks_;
  std::unique_ptr<Snapshot> index_;
};

}  // namespace nearkin
