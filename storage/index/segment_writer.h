// Makes segments: from the keys of new documents, or by merging others.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/buffer.h"
#include "core/base/workers.h"
#include "core/vectors/sketch.h"
#include "storage/index/database.h"
#include "storage/index/manifest.h"
#include "storage/index/record.h"

namespace nearkin {

class RecordWriter;
class Snapshot;

// A document's share of a segment.
struct DocumentKeys {
  PerTable<std::span<const uint64_t>> keys;  // In any order, and with repeats.
  SizedSignature signature;
  std::string_view phrases;            // Its phrase filter, if shingles have phrases.
  std::optional<VectorSketch> sketch;  // If the index has vectors.
};

// Collects a batch of documents in memory, at 8 bytes a key.
class SegmentBuilder {
 public:
  static constexpr int kDocumentBits = 24;
  // What a batch should hold: 128 MiB of keys, from about 180 MB of prose.
  static constexpr uint64_t kBatchKeys = 16 << 20;

  // Documents follow one another, up to 2^kDocumentBits of them.
  void Add(const DocumentKeys& document);
  uint32_t documents() const { return signatures_.size(); }
  uint64_t keys() const { return keys_; }

  // Writes the tables and signatures of the documents as the segment that follows `manifest`, and
  // starts afresh. `records` has finished with them.
  absl::StatusOr<Segment> Write(const Manifest& manifest, RecordWriter& records, SortedWriter& out,
                                Workers& workers);

 private:
  // Keys are split by their high bits as they come, so the parts sort in cache and in parallel.
  static constexpr int kPartBits = 4;
  using Parts = std::array<Buffer<uint64_t>, 1 << kPartBits>;

  PerTable<Parts> postings_;
  std::vector<SizedSignature> signatures_;
  std::vector<VectorSketch> sketches_;
  std::string phrases_;  // Each filter as a string.
  uint64_t keys_ = 0;
};

// Writes the snapshot's segments from position `from` on as one, without removed documents.
absl::StatusOr<Segment> MergeSegments(const Snapshot& snapshot, size_t from, uint64_t id,
                                      SortedWriter& out, Workers& workers);

}  // namespace nearkin
