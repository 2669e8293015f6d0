// A filter of a corpus's shingles, which answers "is this text in it?" without holding the text.
#pragma once

#include <absl/container/btree_map.h>

#include <span>
#include <string>
#include <vector>

#include "core/sketch/bloom.h"
#include "query/corpus/profile/sealed_file.h"

namespace nearkin {

struct FilterOptions {
  static constexpr double kLeastFalsePositive = 1e-9;
  static constexpr double kMostFalsePositive = 0.5;

  TextOptions text;
  double false_positive = 0.01;
  bool counting = false;  // Allows removal, at four times the size.

  bool valid() const {
    return false_positive >= kLeastFalsePositive && false_positive <= kMostFalsePositive;
  }
};

// What a counting filter remembers of a document, so that only what was added can be removed.
struct DocumentKey {
  uint64_t content;  // The hash of its set of shingles.
  uint64_t id;

  bool operator<(const DocumentKey& other) const {
    return content != other.content ? content < other.content : id < other.id;
  }
};

// A stack of Bloom filters whose false-positive rates add up to less than the one asked for, so
// that it can grow without breaking that promise. Const calls are thread-safe.
class ShingleFilter {
 public:
  static constexpr SealedKind kKind = {"NKFILTER", "filter", 1};

  enum class Removal { kRemoved, kNeverAdded, kOtherId };

  static absl::StatusOr<ShingleFilter> Create(const FilterOptions& options);
  static absl::StatusOr<ShingleFilter> Load(const std::string& path);
  static absl::StatusOr<ShingleFilter> Decode(std::string_view bytes);

  const TextStamp& stamp() const { return stamp_; }
  bool counting() const { return counting_; }
  bool empty() const { return layers_.empty(); }

  // Makes room for this many more distinct shingles. Must come before they are added.
  void Reserve(uint64_t shingles);
  // For a filter that does not count.
  void Add(std::span<const uint64_t> shingles) { layers_.back().bloom.Add(shingles); }
  // For one that does. `shingles` are distinct. False if the document is there already.
  bool AddDocument(DocumentKey key, std::span<const uint64_t> shingles);
  // With `any_id`, a document with the same content and another id will do.
  Removal RemoveDocument(DocumentKey key, std::span<const uint64_t> shingles, bool any_id);

  // Whether a counting filter has a document with these shingles.
  bool HasContent(uint64_t content) const { return FindContent(content) != documents_.end(); }
  // Removes from `shingles` those that are in the filter.
  void DropSeen(Buffer<uint64_t>& shingles) const;

  // Both measured from the bits.
  uint64_t EstimateShingles() const;
  double FalsePositive() const;

  std::string Encode() const;

 private:
  struct Layer {
    uint64_t capacity;
    BloomFilter bloom;
  };
  // To the layer that has its shingles. Documents with the same content are counted there once.
  using Documents = absl::btree_map<DocumentKey, uint32_t>;

  ShingleFilter(TextStamp stamp, double false_positive, bool counting)
      : stamp_(std::move(stamp)), false_positive_(false_positive), counting_(counting) {}

  Documents::const_iterator FindContent(uint64_t content) const;

  TextStamp stamp_;
  double false_positive_;
  bool counting_;
  std::vector<Layer> layers_;
  Documents documents_;
};

}  // namespace nearkin
