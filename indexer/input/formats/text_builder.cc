#include "indexer/input/formats/text_builder.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <utility>

#include "indexer/input/streams/encoding.h"
#include "indexer/input/streams/limits.h"
#include "indexer/input/streams/names.h"

namespace nearkin {
namespace {

constexpr size_t kMostHiddenPlaces = 1'000'000;  // Any more are added to the last.

// Editors keep spaces and empty paragraphs open with no-break spaces, so those count too.
size_t SpaceBytes(std::string_view text) {
  return static_cast<uint8_t>(text.front()) <= ' ' ? 1 : text.starts_with("\u00A0") ? 2 : 0;
}

// Takes the next word, which may be empty, off `text`, but not the space after it.
std::string_view TakeWord(std::string_view& text) {
  const char* const begin = text.begin();
  while (!text.empty() && SpaceBytes(text) == 0) text.remove_prefix(1);
  return {begin, text.begin()};
}

bool IsBlank(std::string_view text) {
  while (!text.empty() && SpaceBytes(text) > 0) text.remove_prefix(SpaceBytes(text));
  return text.empty();
}

}  // namespace

void TextBuilder::Widen(Gap gap) {
  gap_ = std::max(gap_, gap);
  gap_after_hidden_ |= gap > Gap::kBlank;
}

void TextBuilder::Add(std::string_view text, Visibility visibility) {
  std::string repaired;
  text = Decode(text, "UTF-8", repaired);
  if (visibility != Visibility::kSeen && !IsBlank(text)) return AddHidden(text, visibility);
  while (!text.empty()) {
    if (const std::string_view word = TakeWord(text); !word.empty()) AddWord(word);
    if (text.empty()) return;
    Space();
    text.remove_prefix(SpaceBytes(text));
  }
}

void TextBuilder::AddLines(std::string_view text, Visibility visibility) {
  for (size_t end; (end = text.find('\n')) != text.npos; text.remove_prefix(end + 1)) {
    Add(text.substr(0, end), visibility);
    EndLine();
  }
  Add(text, visibility);
}

void TextBuilder::EndParagraph(const ParagraphForm& form) {
  outline_.AddParagraph({std::exchange(paragraph_begin_, here()), here()}, form);
  Widen(Gap::kParagraph);
}

void TextBuilder::MarkNote() {
  std::vector<uint32_t>& marks = layout_.note_marks;
  if (marks.empty() || marks.back() != here()) marks.push_back(here());
}

void TextBuilder::AddFalseLayer(std::string_view text) {
  if (text.empty()) return;
  std::string repaired;
  const uint32_t page = layout_.page_starts.empty() ? 0 : layout_.page_starts.back();
  layout_.false_layers.push_back({page, std::string(Decode(text, "UTF-8", repaired))});
}

void TextBuilder::AddHead(absl::FunctionRef<void()> read) {
  constexpr size_t kLongestRunningHead = 300;  // Bytes: some 50 words.
  TextBuilder body = std::exchange(*this, TextBuilder());
  read();
  const std::string head = std::exchange(*this, std::move(body)).text_;
  if (head.size() <= kLongestRunningHead || !heads_.insert(head).second) return;
  EndParagraph();
  AddLines(head);
  EndParagraph({.aside = true});
}

void TextBuilder::AddAuthor(std::string_view name) {
  constexpr size_t kMostAuthors = 4, kLongestName = 200;
  name = Trim(name.substr(0, name.find('\0')));
  if (name.empty() || name.size() > kLongestName || layout_.authors.size() == kMostAuthors) return;
  std::string repaired;
  layout_.authors.emplace_back(Decode(name, "UTF-8", repaired));
}

void TextBuilder::AddWord(std::string_view word) {
  if (gap_ == Gap::kBlank && absl::ascii_ispunct(word.front())) gap_ = Gap::kNone;
  if (!text_.empty() && gap_ != Gap::kNone) {
    text_ += gap_ == Gap::kParagraph ? "\n\n" : gap_ == Gap::kLine ? "\n" : " ";
  }
  gap_ = Gap::kNone;
  for (; pages_ended_ > 0; --pages_ended_) layout_.page_starts.push_back(text_.size());
  if (recognized_ && !last_word_recognized_) layout_.recognized.push_back({here(), here()});
  text_ += word;
  if (recognized_) layout_.recognized.back().end = here();
  last_word_recognized_ = recognized_;
}

void TextBuilder::AddHidden(std::string_view text, Visibility visibility) {
  constexpr size_t kLongestFiller = 2;
  const bool in_word = gap_ == Gap::kNone && !text_.empty() && absl::ascii_isalpha(text_.back()) &&
                       text.size() <= kLongestFiller && absl::ascii_isalpha(text.front());
  if (!hidden_expected_ || in_word) {
    const bool elsewhere = layout_.hidden.empty() || layout_.hidden.back().at != here();
    if (elsewhere && layout_.hidden.size() < kMostHiddenPlaces) {
      layout_.hidden.push_back({here()});
    } else if (elsewhere || gap_after_hidden_) {
      layout_.hidden.back().text += ' ';
    }
    layout_.hidden.back().text += text;
  }
  hidden_bytes_ += text.size();
  gap_after_hidden_ = false;
  TakeWord(text);
  if (visibility == Visibility::kBlank || !text.empty()) Widen(Gap::kBlank);
}

absl::Status TextBuilder::Finish(Extraction& out) && {
  layout_.parts = std::move(outline_).Finish(text_);
  Lose(std::move(pictures_).Finish(text_, layout_));
  if (text_.empty()) {
    NK_RETURN_IF_ERROR(loss_);
    if (!layout_.hidden.empty() || !layout_.false_layers.empty()) {
      return BadInput("all of its text is hidden, white or tiny. Ask for a copy that shows it.");
    }
    return BadInput(
        "no text found. If its words are in pictures, run OCR on it, or ask for the original.");
  }
  text_ += '\n';
  out.text = out.storage = std::move(text_);
  out.layout = std::move(layout_);
  out.loss = loss_;
  out.formatted = true;
  return absl::OkStatus();
}

absl::Status TooDeep() {
  return OverLimit("its markup is nested deeper than the limit of {}. Save it as plain text.",
                   kMaxMarkupDepth);
}

absl::Status MarkupTooLarge() {
  return OverLimit("its markup is over the limit of {} MiB. Split it, or save it as plain text.",
                   kMaxMarkupBytes >> 20);
}

absl::Status PasswordProtected() {
  return BadInput("it is protected by a password. Ask for it without one.");
}

absl::Status NotADocument(std::string_view what) {
  return BadInput("this is {}, which cannot be read. Export it as DOCX, PDF or text.", what);
}

}  // namespace nearkin
