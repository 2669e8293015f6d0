#include "storage/index/key_maker.h"

#include <algorithm>

#include "core/base/sort.h"

namespace nearkin {
namespace {

// Slices share so many words that every shingle and every window of fingerprints lies whole in one.
constexpr size_t kOverlapWords = 4 * TextOptions::kMaxShingle;
constexpr size_t kFirstOverlapBytes = 4 << 10;

// The first place from `at` on where cutting the text changes no word.
size_t CutFrom(std::string_view text, size_t at) {
  return std::min(text.find_first_of(" \n", at), text.size());
}

}  // namespace

Bander MakeBander(const IndexParameters& parameters, Family family) {
  return {family,          parameters.bands(family), parameters.measure.weights,
          parameters.seed, Signature::kHashes,       Planes::kGaussian};
}

KeyMaker::KeyMaker(const IndexParameters& parameters)
    : analyzer_(parameters.text),
      minhash_(MakeBander(parameters, Family::kMinHash)),
      simhash_(MakeBander(parameters, Family::kSimHash)) {
  if (parameters.dimensions > 0)
    planes_ = std::make_unique<Hyperplanes>(parameters.dimensions, parameters.seed);
}

VectorSketch KeyMaker::Sketch(std::string_view vector) {
  vector_.Assign(vector);
  if (!vector_.Check(planes_->dimensions()).ok()) return {};
  VectorSketcher sketcher(*planes_);
  sketcher.Add(vector_.values());
  return sketcher.Finish()[0];
}

void KeyMaker::Analyze(std::string_view text) {
  passage_keys_.clear();
  shingles_.clear();
  shingles_.reserve(text.size() / 5);  // Enough for prose, which is then never copied to grow.
  size_t repeated = 0;                 // The shingles that a slice shares with the one before.
  for (size_t size = kSliceBytes;;) {
    const std::string_view slice = text.substr(0, CutFrom(text, size));
    const bool last = slice.size() == text.size();
    analyzer_.Analyze(slice, Analyzer::Detail::kWords);
    if (!last && analyzer_.words().size() < kOverlapWords) {
      size = 2 * slice.size();
      continue;
    }
    Append(shingles_, analyzer_.shingles().subspan(repeated));
    fingerprinter_.AppendStored(analyzer_, passage_keys_);
    if (HasPhrases(analyzer_.options())) phrases_.Add(analyzer_);
    if (last) return;

    size_t next = slice.size();
    for (size_t overlap = kFirstOverlapBytes;; overlap *= 2) {
      next = overlap < slice.size() ? CutFrom(slice, slice.size() - overlap) : 0;
      analyzer_.Analyze(slice.substr(next));
      if (analyzer_.words().size() >= kOverlapWords) break;
    }
    repeated = analyzer_.shingles().size();
    text.remove_prefix(next);
    size = std::max(kSliceBytes, 2 * (slice.size() - next));
  }
}

std::span<const uint64_t> KeyMaker::SortShingles() {
  shingles_.resize(SortDistinct(shingles_));
  return shingles_;
}

DocumentKeys KeyMaker::Make(const StoredRecord& record, std::string_view text) {
  Analyze(text);
  id_key_ = IdKey(record.label, record.id);

  DocumentKeys made;
  made.keys[Table::kIds] = {&id_key_, 1};
  made.keys[Table::kPassages] = passage_keys_;
  made.keys[Table::kSimHash] = simhash_.Keys(shingles_);  // It may count repeats.
  const uint64_t distinct = CountDistinct(shingles_);
  made.keys[Table::kMinHash] = minhash_.Keys(shingles_);
  made.signature = {distinct, Signature::Of(minhash_.minima())};
  if (HasPhrases(analyzer_.options())) made.phrases = phrases_.Finish(distinct);
  if (planes_) made.sketch = Sketch(record.vector);
  return made;
}

}  // namespace nearkin
