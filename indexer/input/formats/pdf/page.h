// A PDF's pages as lines of text, and the steps that make prose of them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/status.h"
#include "indexer/input/formats/converter.h"
#include "indexer/input/formats/text_builder.h"

namespace nearkin {

// In points from the top left corner.
struct PdfBox {
  float left = 0, top = 0, right = 0, bottom = 0;

  float height() const { return bottom - top; }
};

struct PdfLine {
  struct Hidden {
    size_t at;  // In `text`.
    std::string text;
    Visibility visibility;
  };

  PdfBox box;
  std::string text;
  std::vector<Hidden> hidden;
  float size = 0;  // The height of its letters, superscripts aside.
  std::optional<Layout::Role> role;
  bool begins_part = false;  // Even if the line before has the same role.
  bool recognized = false;   // It comes from OCR.
};

// How far a page's lines can be trusted to be what it shows.
struct PdfEvidence {
  uint32_t glyphs = 0;           // In its lines, spaces aside. The next three are among them.
  uint32_t unknown = 0;          // No letter is known for these, and U+FFFD stands for each.
  uint32_t contradicted = 0;     // The font draws other letters than the file says that they are.
  uint32_t unpainted = 0;        // Invisible, on or under a picture, as OCR leaves them on a scan.
  uint32_t outlines = 0;         // Filled curves of about a letter's size, which may be text.
  std::vector<PdfBox> pictures;  // As the page is drawn.
  std::string claimed;           // If any is contradicted: its text as the file gives it.
};

struct PdfPage {
  // Of the crop box. These and the lines are as the page lies once most of its text is upright.
  float width = 0, height = 0;
  uint8_t quarter_turns = 0;   // Clockwise, from the page as it is drawn to that.
  std::vector<PdfLine> lines;  // In reading order.
  PdfEvidence evidence;
  std::optional<uint32_t> pictured_lines;  // Of text in its pictures, if they were looked at.
  std::string false_layer;                 // What it gives as its text, if that is a disguise.
};

// A word that OCR found. All the words of a line have that line's top and bottom, without skew.
struct PdfWord {
  PdfBox box;
  std::string text;  // In the order in which it is read.
};

// Lays the words out as a page's own glyphs are: columns, line numbers and all. They come line by
// line, in the order in which each line is read.
std::vector<PdfLine> LinesOfWords(const std::vector<PdfWord>& words);

// From the output of `pdftotext -tsv`.
std::vector<PdfPage> ParsePdfWords(std::string_view table);

// Reads again each page that has white or tiny text, with that text set apart.
absl::Status FindHiddenText(const Converter& pdf, std::vector<PdfPage>& pages);

// Removes page numbers, and lines that recur at the top or the bottom of pages.
void RemoveRunningHeads(std::vector<PdfPage>& pages);

// Tells headings, indented blocks, footnotes and tables from where lines stand and how large.
void FindPdfParts(std::vector<PdfPage>& pages);

// Mends ligatures and words that a line end divides, and finds the paragraphs.
void WritePdfPages(std::vector<PdfPage> pages, TextBuilder& out);

// A line that is given from left to right, in the order in which it is read.
std::string InLogicalOrder(std::string line);

}  // namespace nearkin
