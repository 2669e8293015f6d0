// One attempt of OCR at a picture: how well it went, and which of its words to keep.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "indexer/input/formats/ocr/tesseract.h"

namespace nearkin {

// Amounts of text are widths in pixels, which mean the same in every script.
class Reading {
 public:
  Reading() = default;
  // `marks` are those of a letter's size in the picture.
  Reading(std::vector<OcrLine> lines, GreyPicture picture, uint32_t marks);

  double sure() const { return sure_; }
  double share_sure() const { return sure_ / (sure_ + unsure_ + 1); }
  // Whether the picture has a paragraph that Tesseract passed over or made nothing of.
  bool missed_lines() const { return missed_lines_; }
  // Whether it has far more marks than were read, as a page of handwriting has.
  bool missed_marks() const { return missed_marks_; }
  // Whether much ink is left besides the lines that were read.
  bool unread_ink() const { return unread_ink_; }
  bool many_errors() const;
  // Whether two long lines stand side by side.
  bool has_columns() const;
  // The lines that are as long as those of prose.
  size_t running_lines() const;

  // The picture with only the lines beside its prose that were not read, if there are any.
  std::optional<GreyPicture> LoneLines() const;
  // Takes what was read in such a picture.
  void Insert(std::vector<OcrLine> lines);

  // Whether the picture that was read has writing or drawing besides the words that were made out.
  bool LeavesStrokes(GreyPicture picture) const;

  std::string Text() const;
  // In the form that LinesOfWords() takes. `without_labels` drops paragraphs that have no running
  // line, unless the picture is mostly prose.
  std::vector<PdfWord> Words(bool without_labels) const;

 private:
  std::vector<OcrLine> lines_;  // Without those that are rubbish.
  GreyPicture rest_;            // Without `lines_`.
  double sure_ = 0, unsure_ = 0;
  bool missed_lines_ = false, missed_marks_ = false, unread_ink_ = false;
};

}  // namespace nearkin
