// Options that several jobs share. The templates fill any struct with members of the right names,
// whether plain or optional.
#pragma once

#include <optional>
#include <string>

#include "core/lsh/tuner.h"
#include "core/similarity.h"
#include "core/text/analyzer.h"
#include "indexer/input/streams/input.h"
#include "service/fields.h"

namespace nearkin {

// For jobs that take what is left out from a stored file.
struct OptionalTextOptions {
  bool empty() const { return !shingle && !chars && !symbols; }
  TextOptions Or(TextOptions fallback) const;

  std::optional<int> shingle;
  std::optional<int> chars;
  std::optional<bool> symbols;
};

// Not part of any request, since a front end decides whether its user may choose.
void DeclareThreads(Fields& fields, int* threads);

void DeclareReading(Fields& fields, InputOptions* options);
Field& DeclareVectorField(Fields& fields, std::string* name);
void DeclareIndexFolder(Fields& fields, std::string* path);

template <typename Options>
void DeclareShingles(Fields& fields, Options* options) {
  fields.Add("shingle", &options->shingle, "Words in a shingle")
      .Range(1, TextOptions::kMaxShingle)
      .Default(std::to_string(TextOptions().shingle));
  fields.Add("chars", &options->chars, "Make shingles of this many characters instead")
      .Range(1, TextOptions::kMaxShingle)
      .Excludes("shingle");
  fields.Add("symbols", &options->symbols, "Count punctuation and symbols as words, for code");
}

template <typename Target>
void DeclareWeights(Fields& fields, Target* weights) {
  fields
      .Choice<Weights>("weights", weights,
                       {{"binary", Weights::kBinary}, {"count", Weights::kCount}},
                       "Whether cosine counts repeated shingles")
      .Default("binary");
}

template <typename Options>
void DeclareMeasure(Fields& fields, Options* options, const char* usual = "jaccard") {
  fields
      .Choice<Metric>("metric", &options->metric,
                      {{"jaccard", Metric::kJaccard},
                       {"cosine", Metric::kCosine},
                       {"containment", Metric::kContainment}},
                      "The similarity of two shingle sets")
      .Default(usual);
  DeclareWeights(fields, &options->weights);
}

template <typename Target>
void DeclareSeed(Fields& fields, Target* seed) {
  fields.Add("seed", seed, "Chooses the hash functions");
}

template <typename Options>
void DeclareBands(Fields& fields, Options* options) {
  fields.Add("r", &options->r, "Hashes in a band (default: tuned)").Range(1, kMaxRows);
  fields.Add("t", &options->t, "Bands (default: tuned)").Range(1, kMaxBands);
  DeclareSeed(fields, &options->seed);
}

template <typename Target>
void DeclareFamily(Fields& fields, Target* family) {
  fields
      .Choice<Family>("hash", family,
                      {{"minhash", Family::kMinHash}, {"simhash", Family::kSimHash}},
                      "The family of hashes that finds candidates")
      .Default("minhash");
}

template <typename Target>
Field& DeclareRecall(Fields& fields, Target* recall) {
  return fields.Add("recall", recall, "The chance of finding a pair exactly at the threshold");
}

}  // namespace nearkin
