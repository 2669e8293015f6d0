// What an index holds as of one commit. docs/formats.md gives the bytes.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/lsh/curve.h"
#include "core/similarity.h"
#include "core/text/analyzer.h"

namespace nearkin {

inline constexpr int kIndexFormat = 2;

// Documents are numbered as they are added. Only a rebuild uses a number again.
using DocumentNumber = uint32_t;

// Everything that the tables depend on besides the texts.
struct IndexParameters {
  TextOptions text;
  Measure measure;  // With `threshold` and `recall`, what the bands were tuned for.
  double threshold = 0;
  double recall = 0;
  Bands minhash;  // Empty if the family is not stored.
  Bands simhash;
  uint64_t seed = 0;
  std::string unicode_version;
  uint64_t canary = 0;
  uint32_t dimensions = 0;   // Of the documents' vectors; 0 if they have none.
  std::string vector_field;  // Where records bring their own vectors.
  std::string model;         // The fingerprint of what made the vectors, if nearkin did.

  Bands bands(Family family) const { return family == Family::kMinHash ? minhash : simhash; }
  bool operator==(const IndexParameters&) const = default;
};

// Posting tables, each from keys to the documents that have them.
enum class Table : uint8_t { kIds, kMinHash, kSimHash, kPassages };
inline constexpr std::array kTables = {Table::kIds, Table::kMinHash, Table::kSimHash,
                                       Table::kPassages};

template <typename T>
struct PerTable : std::array<T, kTables.size()> {
  T& operator[](Table table) { return this->data()[static_cast<size_t>(table)]; }
  const T& operator[](Table table) const { return this->data()[static_cast<size_t>(table)]; }
};

// The tables of a range of documents. Written once, and replaced only by a merge.
struct Segment {
  uint64_t id = 0;
  DocumentNumber first = 0;
  DocumentNumber end = 0;
  PerTable<uint64_t> postings{};
  PerTable<uint8_t> page_bits{};
  std::vector<DocumentNumber> removed;  // Ascending. Their postings go at the next merge.

  bool IsRemoved(DocumentNumber number) const;
  uint64_t total_postings() const;
};

struct Manifest {
  uint64_t generation = 0;  // Rises with each commit, whose segment has it as its id.
  IndexParameters parameters;
  uint64_t documents = 0;
  uint64_t text_bytes = 0;
  std::vector<Segment> segments;  // Together they cover every number given out, in order.
  // Removed by this commit, ascending. Their records may still be on disk.
  std::vector<DocumentNumber> erasing;
  uint64_t journal = 0;       // The first file of the journal that comes after this commit.
  int format = kIndexFormat;  // That it was read in. It is always written in the latest.

  DocumentNumber next_number() const { return segments.empty() ? 0 : segments.back().end; }
  // The position of the segment that covers a number below next_number().
  size_t SegmentOf(DocumentNumber number) const;
  bool IsErasing(DocumentNumber number) const;
  // Whether the keys under that segment id are needed.
  bool Uses(uint64_t segment_id) const;
};

std::string EncodeManifest(const Manifest& manifest);
std::optional<Manifest> DecodeManifest(std::string_view bytes);

}  // namespace nearkin
