// The tokens of a page's content and of a CMap, which share PostScript's syntax.
#pragma once

#include <string>
#include <string_view>

namespace nearkin {

struct PdfToken {
  // kBracket is one of [ ] << >> { }, and kWord an operator.
  enum class Kind { kEnd, kNumber, kName, kString, kHexString, kBracket, kWord };

  Kind kind = Kind::kEnd;
  std::string_view raw;  // A name has its slash, and a string lacks its brackets.
  float number = 0;

  bool is_string() const { return kind == Kind::kString || kind == Kind::kHexString; }
  // A name or a string with its escapes undone. The result may lie in `scratch`.
  std::string_view Bytes(std::string& scratch) const;
};

// Any bytes give tokens: nothing is an error.
class PdfLexer {
 public:
  explicit PdfLexer(std::string_view bytes) : at_(bytes.data()), end_(at_ + bytes.size()) {}

  PdfToken Next();
  // Call after the operator ID. Goes past the picture's bytes and the EI that ends them.
  void SkipInlineImage();

 private:
  PdfToken LiteralString();

  const char* at_;
  const char* end_;
};

}  // namespace nearkin
