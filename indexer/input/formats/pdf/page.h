// A PDF's pages as lines of text, and the steps that make prose of them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/status.h"
#include "indexer/input/formats/document.h"
#include "indexer/input/formats/pdf/glyph.h"

namespace nearkin {

class Converter;
class TextBuilder;
struct EarlierPages;

struct PdfLine {
  struct Hidden {
    size_t at;  // In `text`.
    std::string text;
    Visibility visibility;
  };

  PdfBox box;
  std::string text;  // A hyphen that the file sets apart from its word is U+00AD.
  std::vector<Hidden> hidden;
  std::vector<size_t> note_marks;  // Places in `text`.
  float size = 0;                  // The height of its letters, superscripts aside.
  std::optional<Layout::Role> role;
  bool begins_part = false;    // Even if the line before has the same role.
  bool footnote = false;       // Of a note whose mark is on the page. It is written after the body.
  bool draws_spaces = false;   // The file draws spaces between its words, not only gaps.
  bool ends_in_space = false;  // And one after it.
  bool cells = false;          // It has the gaps of a table's row.
  bool artifact = false;       // As in PdfGlyph.
  bool turned = false;  // It runs another way than the page's text, and its box is turned with it.
  bool recognized = false;  // It comes from OCR.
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
  bool damaged = false;                    // Some or all of its content is lost.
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

// Gives the page its lines and quarter turns. The glyphs come in the order in which the file draws
// them, and they and the page's size are as the page is drawn.
void LayOutGlyphs(std::vector<PdfGlyph> glyphs, EarlierPages& earlier, PdfPage& page);

// Runs the companion that reads a PDF's glyphs and lays them out. Pages that are damaged are a loss
// to `out`.
absl::StatusOr<std::vector<PdfPage>> ReadPdfPages(const Converter& pdf, TextBuilder& out);

// Removes page numbers, and lines that recur at the top or the bottom of pages.
void RemoveRunningHeads(std::vector<PdfPage>& pages);

// Tells headings, indented blocks, footnotes and tables from where lines stand and how large.
void FindPdfParts(std::vector<PdfPage>& pages);

// Mends ligatures and words that a line end divides, and finds the paragraphs.
void WritePdfPages(std::vector<PdfPage> pages, TextBuilder& out);

}  // namespace nearkin
