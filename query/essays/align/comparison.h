// Two texts side by side: their exact similarities and their shared passages.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/base/json_writer.h"
#include "core/similarity.h"
#include "core/text/utf8.h"
#include "query/essays/align/aligner.h"
#include "query/essays/align/lead.h"
#include "query/essays/align/wording.h"

namespace nearkin {

struct CompareOptions {
  TextOptions text;                    // Of which passages heed only `symbols`.
  Weights weights = Weights::kBinary;  // For the cosine.
  AlignmentModel model;
};

struct Comparison {
  double jaccard = 0;
  double cosine = 0;
  double containment = 0;  // Of `a` in `b`.
  uint32_t a_words = 0;
  uint32_t b_words = 0;
  std::vector<Passage> passages;
  // Only if they were compared by meaning too. The words are those of `a` that are in the leads'
  // sentences and in no passage.
  std::vector<Lead> leads;
  std::optional<uint32_t> meaning_words;
};

// The words on each side of a passage that the other side lacks, in bytes and in order.
struct Difference {
  std::vector<Span> a;
  std::vector<Span> b;
};

// Make one a thread and reuse it.
class Comparer {
 public:
  explicit Comparer(const CompareOptions& options = {})
      : weights_(options.weights), reader_(options.text), aligner_(options.model) {}

  // The texts are UTF-8 of at most kMaxDocumentBytes.
  Comparison Compare(std::string_view a, std::string_view b);
  // `passage` is one of the last comparison's.
  Difference Differ(const Passage& passage) const;

 private:
  struct Side {
    Wording wording;
    ShingleSet shingles;
    ShingleSet counted;
  };

  void Read(std::string_view text, Side& side);

  Weights weights_;
  WordingReader reader_;
  Aligner aligner_;
  Side a_;
  Side b_;
};

struct NamedText {
  std::string_view id;
  std::string_view text;
  std::span<const Span> recognized = {};  // What came from OCR.
};

// One object: {a, b, jaccard, cosine, containment, passages}, with offsets in code points.
void WriteJson(NamedText a, NamedText b, const Comparison& comparison, JsonWriter& json);
// The fields of an open object: a, b, kind and words.
void WritePassageFields(const Passage& passage, const CodePointOffsets& a,
                        const CodePointOffsets& b, JsonWriter& json);
// The same, and sentences.
void WriteLeadFields(const Lead& lead, const CodePointOffsets& a, const CodePointOffsets& b,
                     JsonWriter& json);
// [start, end].
void WriteSpan(Span span, JsonWriter& json);

}  // namespace nearkin
