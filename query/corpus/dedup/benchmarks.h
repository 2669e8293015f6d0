// The texts of benchmarks, which a clean corpus must not quote.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>

#include <optional>
#include <string>
#include <vector>

#include "core/base/observer.h"
#include "indexer/input/formats/document.h"
#include "query/corpus/dedup/messages.h"
#include "query/corpus/dedup/options.h"

namespace nearkin {

// A document quotes an item if they share a run of `benchmark_words` words, or if it holds the
// whole of a shorter item, or of a shorter question: an item's first field, unless that is a list.
// An item of under kLeastQuote words, such as "Yes", stands in countless
// honest documents, so it matches only one that has no other words.
class Benchmarks {
 public:
  static constexpr size_t kLeastQuote = 5;

  struct Item {
    std::string id;
    std::string file;
    uint64_t line;
    std::string text;
    uint32_t set;
  };

  // A file of records, or all the single documents under a path that was named.
  struct Set {
    std::string name;
    uint64_t items = 0;
  };

  static absl::StatusOr<Benchmarks> Read(const DedupOptions& options, Observer& observer);

  const std::vector<Item>& items() const { return items_; }
  const std::vector<Set>& sets() const { return sets_; }

  // Fills in all but the verdict's `document`. Thread-safe; `analyzer` and `runs` are scratch.
  std::optional<Verdict> FindQuote(std::string_view text, Analyzer& analyzer,
                                   Buffer<uint64_t>& runs) const;
  // For each set, whether the text quotes it.
  std::vector<bool> SetsQuoted(std::string_view text, Analyzer& analyzer,
                               Buffer<uint64_t>& runs) const;

 private:
  using ItemOfHash = absl::flat_hash_map<uint64_t, uint32_t>;

  struct Quote {
    uint32_t item;
    size_t begin;  // In words.
    size_t end;
  };

  // Returns false if it has too few words to be found inside a document.
  bool AddItem(const Document& item, uint32_t set, Analyzer& analyzer, Buffer<uint64_t>& runs);
  bool AddShortItem(std::span<const uint64_t> words, Buffer<uint64_t>& runs);
  // Notes that the last item has this hash.
  void AddHash(uint64_t hash, ItemOfHash& items);

  std::optional<Quote> FindRun(std::span<const uint64_t> words, Buffer<uint64_t>& runs) const;
  // In order, until `visit` returns false.
  void ForEachShortItem(std::span<const uint64_t> words, Buffer<uint64_t>& runs,
                        absl::FunctionRef<bool(const Quote&, uint64_t hash)> visit) const;

  size_t width_ = 0;
  std::vector<Item> items_;
  std::vector<Set> sets_;
  ItemOfHash item_of_run_;
  ItemOfHash short_items_;  // By the hash of all their words.
  // For a hash of either kind, the sets that have it besides that of its first item.
  absl::flat_hash_map<uint64_t, std::vector<uint32_t>> other_sets_;
  // For the first kLeastQuote words of short items, a bit for each length that they have.
  absl::flat_hash_map<uint64_t, uint64_t> lengths_;
};

}  // namespace nearkin
