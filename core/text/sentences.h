// Finds the sentences of a text, in any language that marks their ends.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/text/span.h"

struct UBreakIterator;

namespace nearkin {

// Unicode's rules, mended for text as people write it: "Dr. Lee" and "J. Smith" go on, a sentence
// may begin in lower case, and a line that was only wrapped ends nothing. A blank line always ends
// a sentence, so any run of whole paragraphs splits as it does within its text.
// Not thread-safe.
class SentenceSplitter {
 public:
  SentenceSplitter();

  // Replaces `sentences` with spans of bytes, in order. They hold everything but the white space
  // between them.
  void Split(std::string_view text, std::vector<Span>& sentences);

 private:
  void SplitParagraph(uint32_t offset, std::vector<Span>& sentences);

  std::unique_ptr<UBreakIterator, void (*)(UBreakIterator*)> rules_;
  std::string paragraph_;  // With spaces for the ends of its wrapped lines.
};

}  // namespace nearkin
