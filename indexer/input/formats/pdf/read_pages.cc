#include <algorithm>

#include "core/platform/companion.h"
#include "indexer/input/formats/converter.h"
#include "indexer/input/formats/pdf/page.h"
#include "indexer/input/formats/pdf/wire.h"
#include "indexer/input/formats/text_builder.h"
#include "indexer/input/streams/names.h"

namespace nearkin {

absl::StatusOr<std::vector<PdfPage>> ReadPdfPages(const Converter& pdf, TextBuilder& out) {
  NK_ASSIGN_OR_RETURN(const std::string program, FindCompanion("nearkin-pdf"));
  NK_ASSIGN_OR_RETURN(const Converter::Output output, pdf.Run({program}));
  if (!output.succeeded || output.text.empty()) {
    return BadInput("the reader of PDF failed: {}", Trim(output.errors));
  }
  std::string_view bytes = output.text;
  const PdfHead head = TakePdfHead(bytes);
  if (head.locked) return PasswordProtected();
  out.AddAuthor(head.author);
  auto pages = DecodePdfPages(bytes);
  const auto lost = [](const PdfPage& page) { return page.damaged && page.lines.empty(); };
  if (!pages || std::ranges::all_of(*pages, lost)) {
    return BadInput("the PDF is damaged or cut off. Ask for it again.");
  }
  if (const auto first = std::ranges::find_if(*pages, &PdfPage::damaged); first != pages->end()) {
    out.Lose(
        BadInput("the PDF is damaged on {} of its {} pages, first on page {}. Ask for it again.",
                 std::ranges::count_if(*pages, &PdfPage::damaged), pages->size(),
                 first - pages->begin() + 1));
  }
  return *std::move(pages);
}

}  // namespace nearkin
