// What the end of a line stands for within a paragraph. The page does not say whether "long-" and
// "term" are one word or two, so the rest of the document must.
#pragma once

#include <absl/container/flat_hash_set.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "indexer/input/formats/pdf/korean.h"
#include "indexer/input/formats/pdf/page.h"

namespace nearkin {

class LineEnds {
 public:
  enum class Joint { kSpace, kNothing, kDividedWord };  // The last loses its hyphen.

  // `lines` are in the order in which they are written.
  explicit LineEnds(const std::vector<PdfLine*>& lines);

  Joint Between(const PdfLine& line, const PdfLine& next) const;
  // Whether so many spaces are guessed that a tenth of the shingles may well be wrong.
  bool guesses_much() const { return guesses_much_; }

 private:
  // A word that a line ends in with a hyphen, in small letters.
  struct Parts {
    std::string head, tail;
    bool set_apart;  // See PdfLine::text.
  };
  enum class Hyphen { kReal, kAdded, kLikelyReal, kUnknown };

  static std::optional<Parts> PartsOf(const PdfLine& line, const PdfLine& next);
  void LearnHyphens(const std::vector<PdfLine*>& lines);
  // The logarithm of the odds of a space, if it is a guess.
  std::optional<float> KoreanOdds(const PdfLine& line, const PdfLine& next) const;
  bool GuessesMuch(const std::vector<PdfLine*>& lines) const;
  void CountWords(std::string_view text, bool cut_at_start, bool cut_at_end);
  Hyphen ByWords(const Parts& parts) const;
  bool IsReal(const Parts& parts) const;

  absl::flat_hash_set<std::string> words_;
  size_t word_count_ = 0, hyphens_within_ = 0, set_apart_within_ = 0;
  bool divides_words_ = false;
  bool sets_added_apart_ = false;  // Just the hyphens that it adds.
  KoreanSpacing korean_;
  float korean_bias_ = 0;
  bool guesses_much_ = false;
  bool keeps_thai_words_ = false;  // Its lines end between them.
};

}  // namespace nearkin
