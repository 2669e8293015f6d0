// pdftotext gives the best reading order, and pdftohtml gives colours and sizes. The second's text
// is used only for a page on which something is hidden.
#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <set>

#include "indexer/input/encoding.h"
#include "indexer/input/formats/converter.h"
#include "indexer/input/formats/formats.h"
#include "indexer/input/formats/xml.h"
#include "indexer/input/names.h"

namespace nearkin {
namespace {

constexpr size_t kMaxRenderedPages = 50;
constexpr size_t kFewCharacters = 40;  // A page number or a scanner's stamp.

using Lines = std::vector<std::string>;

struct Piece {
  double left, top, width, height;  // In points.
  Look look;
  std::string text;
};

struct Pieces : XmlHandler {
  bool Open(std::string_view name, const XmlAttributes& attributes) override {
    const auto number = [&](const char* key) { return ParseNumber(attributes[key]).value_or(0); };
    if (name == "page") pages.emplace_back();
    if (name == "fontspec") {
      fonts[number("id")] = {.colour = ParseColour(attributes["color"]), .points = number("size")};
    }
    if (name == "text" && !pages.empty()) {
      Look look = fonts[number("font")];
      // Some fonts state a size of 1 and are scaled up, and rotated text has no width.
      if (number("height") > 3 || number("width") <= 0) look.points.reset();
      pages.back().push_back(
          {number("left"), number("top"), number("width"), number("height"), look});
      in_text = true;
    }
    return true;
  }
  void Close(std::string_view name) override { in_text &= name != "text"; }
  void Text(std::string_view text) override {
    if (in_text && !pages.back().empty()) pages.back().back().text += text;
  }

  std::map<double, Look> fonts;
  std::vector<std::vector<Piece>> pages;
  bool in_text = false;
};

bool IsHidden(const Piece& piece) {
  return (IsTiny(piece.look) || IsWhiteOnWhite(piece.look)) && !Trim(piece.text).empty();
}

// Draws the page, to see what its white text stands on. If it cannot, that text counts as seen.
void FindBackgrounds(std::string_view pdf, size_t page, bool draw, std::vector<Piece>& pieces) {
  const std::string number = std::to_string(page + 1);
  const std::string image =
      !draw
          ? ""
          : RunConverter(
                {"pdftoppm", "-gray", "-r", "72", "-f", number, "-l", number, kConverterInput}, pdf)
                .value_or("");
  // "P5", the width and the height, "255", then a byte a point.
  const std::vector<absl::string_view> parts = absl::StrSplit(image, absl::MaxSplits('\n', 3));
  const auto width =
      static_cast<int64_t>(parts.size() < 4 ? 0 : ParseNumber(std::string(parts[1])).value_or(0));
  for (Piece& piece : pieces) {
    if (!IsWhiteOnWhite(piece.look)) continue;
    int64_t dark = 0, all = 0;
    for (auto y = static_cast<int64_t>(std::max(piece.top, 0.));
         width > 0 && y <= piece.top + piece.height && (y + 1) * width <= std::ssize(parts[3]);
         ++y) {
      for (auto x = static_cast<int64_t>(std::max(piece.left, 0.));
           x < width && x <= piece.left + piece.width; ++x, ++all) {
        dark += static_cast<uint8_t>(parts[3][y * width + x]) < 0xF0;
      }
    }
    if (width == 0 || 2 * dark > all) piece.look.background = kUnknownFill;
  }
}

void AddPieces(const std::vector<Piece>& pieces, TextBuilder& text) {
  const Piece* last = nullptr;
  for (const Piece& piece : pieces) {
    if (last != nullptr) {
      const double drop = std::abs(piece.top + piece.height - last->top - last->height);
      const double height = std::max(piece.height, last->height);
      if (drop > 2.6 * height) text.EndParagraph();
      if (drop > height / 2 || piece.left > last->left + last->width + 1.5) text.Space();
    }
    text.Add(piece.text, piece.look);
    last = &piece;
  }
}

// Lines at the top or bottom that, but for their digits, are on most pages.
void DropRunningHeads(std::vector<Lines>& pages) {
  const auto edges = [](Lines& lines) {
    std::map<std::string, std::string*> found;
    for (const bool top : {true, false}) {
      for (size_t i = 0, taken = 0; i < lines.size() && taken < 2; ++i) {
        std::string& line = lines[top ? i : lines.size() - 1 - i];
        if (line.empty()) continue;
        std::string key = line;
        std::erase_if(key, absl::ascii_isdigit);
        if (lines.size() > 4) found[key] = &line;
        ++taken;
      }
    }
    return found;
  };
  std::map<std::string, size_t> counts;
  for (Lines& page : pages) {
    for (const auto& [key, line] : edges(page)) ++counts[key];
  }
  for (Lines& page : pages) {
    for (const auto& [key, line] : edges(page)) {
      if (counts[key] >= 3 && 3 * counts[key] > pages.size()) line->clear();
    }
  }
}

// A paragraph ends with a line that is short, or that ends a sentence before a gap.
void AddLines(const Lines& lines, TextBuilder& text) {
  size_t longest = 0;
  for (const std::string& line : lines)
    longest = std::max(longest, std::min<size_t>(line.size(), 90));
  for (size_t i = 0; i < lines.size(); ++i) {
    const std::string& line = lines[i];
    if (line.empty()) continue;
    text.Add(line);
    const bool gap = i + 1 == lines.size() || lines[i + 1].empty();
    const bool stop =
        line.ends_with("”") || std::string_view(".!?:\"").find(line.back()) != line.npos;
    const bool ends = stop ? gap || 4 * line.size() < 3 * longest : 3 * line.size() < longest;
    ends ? text.EndParagraph() : text.Space();
  }
}

// Pages, from 0, with a picture.
absl::StatusOr<std::set<size_t>> PagesWithImages(std::string_view pdf) {
  NK_ASSIGN_OR_RETURN(const std::string list,
                      RunConverter({"pdfimages", "-list", kConverterInput}, pdf));
  std::set<size_t> pages;
  for (const absl::string_view line : absl::StrSplit(list, '\n')) {
    if (const auto page = ParseNumber({line.data(), line.size()}); page >= 1)
      pages.insert(*page - 1);
  }
  return pages;
}

}  // namespace

absl::Status ReadPdf(std::string_view bytes, TextBuilder& text, absl::Status& loss) {
  NK_ASSIGN_OR_RETURN(const std::string output,
                      RunConverter({"pdftotext", "-enc", "UTF-8", kConverterInput, "-"}, bytes));
  std::string decoded;
  const std::string_view plain = Decode(output, "UTF-8", decoded);
  std::vector<Lines> pages;
  std::vector<size_t> bare;
  for (const absl::string_view page : absl::StrSplit(
           absl::string_view(plain.data(), plain.size() - plain.ends_with('\f')), '\f')) {
    if (Trim({page.data(), page.size()}).size() < kFewCharacters) bare.push_back(pages.size());
    pages.push_back(absl::StrSplit(page, '\n'));
    // Word for Mac spells each space as a tab, a carriage return and two kinds of space.
    for (std::string& line : pages.back()) {
      absl::StrReplaceAll({{"\t\r", " "}, {"\u00A0", " "}}, &line);
      absl::RemoveExtraAsciiWhitespace(&line);
    }
  }
  if (!bare.empty()) {
    NK_ASSIGN_OR_RETURN(const std::set<size_t> pictured, PagesWithImages(bytes));
    if (!Trim(plain).empty())
      std::erase_if(bare, [&](size_t page) { return !pictured.contains(page); });
  }
  if (bare.size() == pages.size()) {
    return BadInput(
        "no text found on {} page{}; it looks like a scan. Run OCR on it, or ask for the original.",
        pages.size(), pages.size() == 1 ? "" : "s");
  }
  if (!bare.empty()) {
    loss = BadInput(
        "only a picture on {} of {} pages, from page {}. Run OCR on it, or ask for the original.",
        bare.size(), pages.size(), bare[0] + 1);
  }
  DropRunningHeads(pages);

  Pieces pieces;
  std::string xml =
      RunConverter({"pdftohtml", "-xml", "-stdout", "-i", "-q", "-zoom", "1", kConverterInput},
                   bytes)
          .value_or("");
  std::erase_if(xml, [](unsigned char c) { return c < ' ' && c != '\n'; });
  if (!ParseXml(Decode(xml, "UTF-8", decoded), pieces).ok()) pieces.pages.clear();
  pieces.pages.resize(pages.size());
  for (size_t page = 0, drawn = 0; page < pages.size(); ++page) {
    if (page > 0) text.NewPage();
    std::vector<Piece>& on_page = pieces.pages[page];
    if (std::ranges::any_of(on_page, IsHidden))
      FindBackgrounds(bytes, page, drawn++ < kMaxRenderedPages, on_page);
    std::ranges::any_of(on_page, IsHidden) ? AddPieces(on_page, text) : AddLines(pages[page], text);
    text.Space();
  }
  text.EndParagraph();
  return absl::OkStatus();
}

}  // namespace nearkin
