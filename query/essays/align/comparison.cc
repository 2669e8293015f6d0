#include "query/essays/align/comparison.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "core/text/word_diff.h"

namespace nearkin {
namespace {

// `stretches` are of words, counted from `first`.
std::vector<Span> InBytes(const Wording& text, uint32_t first, const std::vector<Span>& stretches) {
  std::vector<Span> spans;
  for (const Span words : stretches) {
    const Span bytes = text.Bytes({first + words.begin, first + words.end});
    // Several words can come from one character.
    if (spans.empty() || spans.back().end <= bytes.begin) spans.push_back(bytes);
    spans.back().end = bytes.end;
  }
  return spans;
}

}  // namespace

void Comparer::Read(std::string_view text, Side& side) {
  side.wording = reader_.Read(text);
  side.shingles.Assign(reader_.analyzer().shingles());
  if (weights_ == Weights::kCount) side.counted.Assign(reader_.analyzer().shingles(), weights_);
}

Comparison Comparer::Compare(std::string_view a, std::string_view b) {
  Read(a, a_);
  Read(b, b_);
  aligner_.SetSource(b_.wording);
  const uint64_t overlap = Overlap(a_.shingles, b_.shingles);
  const auto similarity = [&](Metric metric) {
    return Similarity(metric, overlap, a_.shingles.mass(), b_.shingles.mass());
  };
  return {.jaccard = similarity(Metric::kJaccard),
          .cosine = weights_ == Weights::kCount
                        ? Similarity(Metric::kCosine, a_.counted, b_.counted)
                        : similarity(Metric::kCosine),
          .containment = similarity(Metric::kContainment),
          .a_words = a_.wording.size(),
          .b_words = b_.wording.size(),
          .passages = aligner_.Align(a_.wording)};
}

Difference Comparer::Differ(const Passage& passage) const {
  const auto words = [](const Side& side, Span range) {
    return std::span(side.wording.words).subspan(range.begin, range.size());
  };
  const WordDiff diff = DiffWords(words(a_, passage.a_words), words(b_, passage.b_words));
  return {InBytes(a_.wording, passage.a_words.begin, diff.a),
          InBytes(b_.wording, passage.b_words.begin, diff.b)};
}

void WriteSpan(Span span, JsonWriter& json) {
  json.BeginArray().Value(span.begin).Value(span.end).EndArray();
}

void WritePassageFields(const Passage& passage, const CodePointOffsets& a,
                        const CodePointOffsets& b, JsonWriter& json) {
  WriteSpan(a(passage.a), json.Key("a"));
  WriteSpan(b(passage.b), json.Key("b"));
  json.Field("kind", Name(passage.kind)).Field("words", passage.a_words.size());
}

void WriteLeadFields(const Lead& lead, const CodePointOffsets& a, const CodePointOffsets& b,
                     JsonWriter& json) {
  WritePassageFields(lead, a, b, json);
  json.Key("sentences").BeginArray();
  for (const SentencePair& pair : lead.sentences) {
    WriteSpan(a(pair.a), json.BeginObject().Key("a"));
    WriteSpan(b(pair.b), json.Key("b"));
    json.Field("cosine", std::round(pair.cosine * 1000.0) / 1000).EndObject();
  }
  json.EndArray();
}

void WriteJson(NamedText a, NamedText b, const Comparison& comparison, JsonWriter& json) {
  json.BeginObject().Field("a", a.id).Field("b", b.id);
  json.Field("jaccard", comparison.jaccard).Field("cosine", comparison.cosine);
  json.Field("containment", comparison.containment);
  if (const auto words = comparison.meaning_words)
    json.Field("meaning_score", static_cast<double>(*words) / std::max(comparison.a_words, 1u));
  json.Key("passages").BeginArray();
  const CodePointOffsets a_offsets(a.text);
  const CodePointOffsets b_offsets(b.text);
  for (const Passage& passage : comparison.passages) {
    WritePassageFields(passage, a_offsets, b_offsets, json.BeginObject());
    json.EndObject();
  }
  for (const Lead& lead : comparison.leads) {
    WriteLeadFields(lead, a_offsets, b_offsets, json.BeginObject());
    json.EndObject();
  }
  json.EndArray().Key("a_ocr").BeginArray();
  for (const Span span : a.recognized) WriteSpan(a_offsets(span), json);
  json.EndArray().Key("b_ocr").BeginArray();
  for (const Span span : b.recognized) WriteSpan(b_offsets(span), json);
  json.EndArray().EndObject();
}

}  // namespace nearkin
