// Gathers a formatted document's text and layout, so that every format gives them in one shape:
// single spaces between words, a line end for a line break, and a blank line between paragraphs.
#pragma once

#include <absl/functional/function_ref.h>

#include <set>
#include <string>
#include <string_view>

#include "core/base/status.h"
#include "indexer/input/formats/extract.h"
#include "indexer/input/formats/look.h"
#include "indexer/input/formats/outline.h"
#include "indexer/input/formats/pictures.h"

namespace nearkin {

class TextBuilder {
 public:
  explicit TextBuilder(const ExtractOptions& options = {}) : pictures_(options) {}

  // Any white space in `text` is a space. Bytes that are not UTF-8 become U+FFFD.
  void Add(std::string_view text, Visibility visibility = Visibility::kSeen);
  // The same, but its line ends are kept.
  void AddLines(std::string_view text, Visibility visibility = Visibility::kSeen);
  void Space() { Widen(Gap::kSpace); }
  // Twice in a row, it ends the paragraph.
  void EndLine() { Widen(gap_ == Gap::kLine ? Gap::kParagraph : Gap::kLine); }
  // `form` is that of the text since the last call.
  void EndParagraph(const ParagraphForm& form = {});
  // What is added next is on a new page.
  void EndPage() { ++pages_ended_; }
  // Says that part of the document could not be read.
  void Lose(const absl::Status& cause) { loss_.Update(cause); }

  // Whether hidden text is to be expected from here on, as in the menus of a web page. It is then
  // left out without a record, unless it cuts into a word.
  void ExpectHidden(bool expected) { hidden_expected_ = expected; }

  // Whether what is added from here on comes from OCR.
  void SetRecognized(bool recognized) { recognized_ = recognized; }
  // The text that the page just added gives in place of what it shows. Empty text is ignored.
  void AddFalseLayer(std::string_view text);

  // `read` adds a page's header or footer. That is kept only if it is long enough to be part of the
  // work, and only once.
  void AddHead(absl::FunctionRef<void()> read);

  // A name from the file's metadata. One that is blank, or too long for a name, is ignored.
  void AddAuthor(std::string_view name);

  // Where the text ends so far.
  uint32_t here() const { return static_cast<uint32_t>(text_.size()); }
  // Gives a role to what was added since here() was `begin`.
  void EndPart(Layout::Role role, uint32_t begin) { outline_.AddPart(role, {begin, here()}); }
  void MarkNote();
  Pictures& pictures() {
    pictures_.SetTextBytes(text_.size());
    return pictures_;
  }

  // Grows with whatever is added, seen or not.
  size_t size() const { return text_.size() + hidden_bytes_; }

  // Fails if there is no text: such a document must not pass for an empty one.
  absl::Status Finish(Extraction& out) &&;

 private:
  // What comes before the next text. kBlank is a space only between two words.
  enum class Gap { kNone, kBlank, kSpace, kLine, kParagraph };

  void Widen(Gap gap);
  void AddWord(std::string_view word);
  void AddHidden(std::string_view text, Visibility visibility);

  std::string text_;
  Layout layout_;
  Outline outline_;
  Pictures pictures_;
  std::set<std::string> heads_;
  uint32_t paragraph_begin_ = 0;
  bool hidden_expected_ = false;
  bool recognized_ = false;
  bool last_word_recognized_ = false;
  absl::Status loss_;
  Gap gap_ = Gap::kNone;
  bool gap_after_hidden_ = false;
  size_t pages_ended_ = 0;
  size_t hidden_bytes_ = 0;
};

// Refusals that several formats share.
absl::Status TooDeep();
absl::Status MarkupTooLarge();
absl::Status PasswordProtected();
// `what` is such as "a spreadsheet".
absl::Status NotADocument(std::string_view what);

}  // namespace nearkin
