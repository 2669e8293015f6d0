#include <fmt/format.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <cstdio>

#include "indexer/input/formats/pdf_page.h"
#include "indexer/input/formats/readers.h"

namespace nearkin {
namespace {

// A scanned page may have this much text: a page number, a name, or the scanner's stamp.
constexpr size_t kStampBytes = 60;

size_t TextBytes(const PdfPage& page) {
  size_t bytes = 0;
  for (const PdfLine& line : page.lines) bytes += line.text.size();
  return bytes;
}

// The numbers of the pages that are pictures with next to no text.
absl::StatusOr<std::vector<size_t>> ScannedPages(const Converter& pdf,
                                                 const std::vector<PdfPage>& pages) {
  std::vector<size_t> scanned;
  if (std::ranges::all_of(pages, [](auto& page) { return TextBytes(page) > kStampBytes; }))
    return scanned;
  NK_ASSIGN_OR_RETURN(const Converter::Output list,
                      pdf.Run({"pdfimages", "-list", Converter::kInput}));
  std::vector<double> areas(pages.size());
  std::string_view rest = list.text;
  for (size_t end; (end = rest.find('\n')) != rest.npos; rest.remove_prefix(end + 1)) {
    // An image that is not an object of its own has one word in place of two numbers.
    std::string row(rest.substr(0, end));
    if (const size_t at = row.find("[inline]"); at != row.npos) row.replace(at, 8, "0 0");
    size_t page = 0;
    double width = 0, height = 0, across = 0, down = 0;
    if (std::sscanf(row.c_str(), "%zu %*s %*s %lf %lf %*s %*s %*s %*s %*s %*s %*s %lf %lf", &page,
                    &width, &height, &across, &down) == 5 &&
        page - 1 < pages.size()) {
      // Pixels an inch are rounded, and may be 0.
      areas[page - 1] += 72 * width / std::max(across, 0.1) * 72 * height / std::max(down, 0.1);
    }
  }
  for (size_t i = 0; i < pages.size(); ++i) {
    const size_t bytes = TextBytes(pages[i]);
    const double least = (bytes == 0 ? 0.05 : 0.4) * pages[i].width * pages[i].height;
    if (bytes <= kStampBytes && areas[i] > least) scanned.push_back(i + 1);
  }
  return scanned;
}

// Whether so much is unassigned, private or control characters that the fonts lack their letters.
bool IsGarbled(const PdfPage& page) {
  size_t all = 0, bad = 0;
  for (const PdfLine& line : page.lines) {
    for (size_t at = 0; at < line.text.size(); ++all) {
      UChar32 c;
      U8_NEXT(reinterpret_cast<const uint8_t*>(line.text.data()), at, line.text.size(), c);
      bad += c < 0 || c == 0xFFFD ||
             (U_GET_GC_MASK(c) & (U_GC_CC_MASK | U_GC_CO_MASK | U_GC_CN_MASK)) != 0;
    }
  }
  return bad > 20 && 4 * bad > all;
}

// Such as "pages 2, 5".
std::string PageList(const std::vector<size_t>& numbers) {
  constexpr size_t kListed = 10;
  return fmt::format(
      "page{} {}{}", numbers.size() == 1 ? "" : "s",
      fmt::join(numbers.begin(), numbers.begin() + std::min(kListed, numbers.size()), ", "),
      numbers.size() > kListed ? fmt::format(" and {} more", numbers.size() - kListed) : "");
}

}  // namespace

absl::Status ReadPdf(std::string_view bytes, TextBuilder& out) {
  NK_ASSIGN_OR_RETURN(const Converter pdf, Converter::For(bytes, "poppler-utils"));
  NK_ASSIGN_OR_RETURN(Converter::Output words,
                      pdf.Run({"pdftotext", "-tsv", "-enc", "UTF-8", Converter::kInput, "-"}));
  if (words.errors.find("Incorrect password") != std::string::npos) return PasswordProtected();
  std::vector<PdfPage> pages = ParsePdfWords(std::exchange(words.text, {}));
  if (!words.succeeded || pages.empty()) {
    return BadInput("the PDF is damaged or cut off. Ask for it again.");
  }
  const auto blank = [](const PdfPage& page) { return page.lines.empty(); };
  if (!std::ranges::all_of(pages, blank)) NK_RETURN_IF_ERROR(FindHiddenText(pdf, pages));
  RemoveRunningHeads(pages);

  NK_ASSIGN_OR_RETURN(const std::vector<size_t> scanned, ScannedPages(pdf, pages));
  const size_t stamped =
      std::ranges::count_if(scanned, [&](size_t number) { return !blank(pages[number - 1]); });
  if (stamped + std::ranges::count_if(pages, blank) == pages.size()) {
    return BadInput(
        "no text found on {} page{}; it looks like a scan. Run OCR on it, or ask for the original.",
        pages.size(), pages.size() == 1 ? "" : "s");
  }
  if (!scanned.empty()) {
    out.Lose(
        BadInput("no text found on {} of {}; that part looks like a scan. Run OCR on it, or ask "
                 "for the original.",
                 PageList(scanned), pages.size()));
  }
  std::vector<size_t> garbled;
  for (size_t i = 0; i < pages.size(); ++i) {
    if (!IsGarbled(pages[i])) continue;
    garbled.push_back(i + 1);
    pages[i].lines.clear();
  }
  if (!garbled.empty()) {
    out.Lose(
        BadInput("the fonts on {} do not say which letters they show. Run OCR on it, or ask for "
                 "the original.",
                 PageList(garbled)));
  }
  WritePdfPages(std::move(pages), out);
  return absl::OkStatus();
}

}  // namespace nearkin
