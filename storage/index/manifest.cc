#include "storage/index/manifest.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "core/base/bytes.h"
#include "core/lsh/tuner.h"
#include "core/vectors/hyperplanes.h"
#include "storage/index/posting_page.h"

namespace nearkin {
namespace {

// Transfer() below lists the fields once, for both of these.
struct Encoder {
  template <typename T>
  void Number(const T& value, uint64_t /*most*/ = 0) {
    PutVarint(bytes, static_cast<uint64_t>(value));
  }
  template <typename T>
  void Fixed(const T& value) {
    PutFixed(bytes, value);
  }
  void Text(const std::string& text) { PutString(bytes, text); }
  template <typename T>
  void Size(const std::vector<T>& items) {
    Number(items.size());
  }
  void Ascending(const std::vector<DocumentNumber>& numbers) {
    Size(numbers);
    DocumentNumber previous = 0;
    for (const DocumentNumber number : numbers) Number(number - std::exchange(previous, number));
  }

  std::string bytes;
};

struct Decoder {
  template <typename T>
  void Number(T& value, uint64_t most = static_cast<uint64_t>(std::numeric_limits<T>::max())) {
    const uint64_t number = reader.Varint();
    in_range &= number <= most;
    value = static_cast<T>(std::min(number, most));
  }
  template <typename T>
  void Fixed(T& value) {
    value = reader.Fixed<T>();
  }
  void Text(std::string& text) { text = reader.String(); }
  template <typename T>
  void Size(std::vector<T>& items) {
    size_t size = 0;
    Number(size, reader.rest().size());
    items.resize(size);
  }
  void Ascending(std::vector<DocumentNumber>& numbers) {
    Size(numbers);
    for (DocumentNumber& number : numbers) Number(number);
    std::partial_sum(numbers.begin(), numbers.end(), numbers.begin());
  }

  ByteReader reader;
  bool in_range = true;
};

void Transfer(auto& codec, auto& manifest, int format) {
  codec.Number(manifest.generation);
  auto& parameters = manifest.parameters;
  codec.Number(parameters.text.shingle, TextOptions::kMaxShingle);
  codec.Number(parameters.text.chars, TextOptions::kMaxShingle);
  codec.Number(parameters.text.symbols);
  codec.Number(parameters.measure.metric, static_cast<uint64_t>(Metric::kContainment));
  codec.Number(parameters.measure.weights, static_cast<uint64_t>(Weights::kCount));
  codec.Fixed(parameters.threshold);
  codec.Fixed(parameters.recall);
  for (auto* bands : {&parameters.minhash, &parameters.simhash}) {
    codec.Number(bands->r, kMaxRows);
    codec.Number(bands->t, kMaxBands);
  }
  codec.Fixed(parameters.seed);
  codec.Text(parameters.unicode_version);
  codec.Fixed(parameters.canary);
  codec.Number(manifest.documents);
  codec.Number(manifest.text_bytes);
  codec.Size(manifest.segments);
  for (auto& segment : manifest.segments) {
    codec.Number(segment.id);
    codec.Number(segment.first);
    codec.Number(segment.end);
    for (const Table table : kTables) {
      codec.Number(segment.postings[table]);
      codec.Number(segment.page_bits[table], PageShape::kMaxPageBits);
    }
    codec.Ascending(segment.removed);
  }
  codec.Ascending(manifest.erasing);
  if (format == 1) return;
  codec.Number(manifest.journal);
  codec.Number(parameters.dimensions, Hyperplanes::kMostDimensions);
  codec.Text(parameters.vector_field);
  codec.Text(parameters.model);
}

bool AscendsWithin(const std::vector<DocumentNumber>& numbers, DocumentNumber first,
                   DocumentNumber end) {
  return numbers.empty() ||
         (first <= numbers.front() && numbers.back() < end &&
          std::ranges::adjacent_find(numbers, std::greater_equal()) == numbers.end());
}

// What readers rely on without checking it again.
bool IsConsistent(const Manifest& manifest) {
  DocumentNumber next = 0;
  for (const Segment& segment : manifest.segments) {
    if (segment.first != next || segment.end < next ||
        !AscendsWithin(segment.removed, segment.first, segment.end)) {
      return false;
    }
    next = segment.end;
  }
  return manifest.format > 0 && manifest.parameters.text.shingle > 0 &&
         manifest.documents <= next && AscendsWithin(manifest.erasing, 0, next);
}

}  // namespace

bool Segment::IsRemoved(DocumentNumber number) const {
  return std::binary_search(removed.begin(), removed.end(), number);
}

uint64_t Segment::total_postings() const {
  return std::accumulate(postings.begin(), postings.end(), uint64_t{0});
}

size_t Manifest::SegmentOf(DocumentNumber number) const {
  return std::ranges::upper_bound(segments, number, {}, &Segment::end) - segments.begin();
}

bool Manifest::IsErasing(DocumentNumber number) const {
  return std::binary_search(erasing.begin(), erasing.end(), number);
}

bool Manifest::Uses(uint64_t segment_id) const {
  return segment_id == generation || std::ranges::count(segments, segment_id, &Segment::id) > 0;
}

std::string EncodeManifest(const Manifest& manifest) {
  Encoder encoder;
  encoder.Number(kIndexFormat);
  Transfer(encoder, manifest, kIndexFormat);
  return std::move(encoder.bytes);
}

std::optional<Manifest> DecodeManifest(std::string_view bytes) {
  Manifest manifest;
  Decoder decoder{ByteReader(bytes)};
  decoder.Number(manifest.format, kIndexFormat);
  Transfer(decoder, manifest, manifest.format);
  const bool valid =
      decoder.in_range && decoder.reader.ok() && decoder.reader.done() && IsConsistent(manifest);
  return valid ? std::optional(std::move(manifest)) : std::nullopt;
}

}  // namespace nearkin
