#include <algorithm>
#include <utility>

#include "indexer/input/formats/ocr/shown_pages.h"
#include "indexer/input/formats/readers.h"

namespace nearkin {

absl::Status ReadPdf(std::string_view bytes, TextBuilder& out) {
  NK_ASSIGN_OR_RETURN(const Converter pdf, Converter::For(bytes, "poppler-utils"));
  NK_ASSIGN_OR_RETURN(std::vector<PdfPage> pages, ReadPdfPages(pdf, out));
  NK_RETURN_IF_ERROR(ReadShownPages(pdf, bytes, pages, out));
  if (std::ranges::all_of(pages, [](const PdfPage& page) { return page.lines.empty(); })) {
    out.Lose(
        BadInput("no text found: its pages are blank, or show no words. Ask for the original."));
  }
  WritePdfPages(std::move(pages), out);
  return absl::OkStatus();
}

}  // namespace nearkin
