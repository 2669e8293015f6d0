// Reads what the pages of a PDF show beyond their own text, or in place of it.
#pragma once

#include <string_view>
#include <vector>

#include "core/base/status.h"
#include "indexer/input/formats/converter.h"
#include "indexer/input/formats/pdf/page.h"
#include "indexer/input/formats/text_builder.h"

namespace nearkin {

// Changes the lines of `pages`, takes their running heads away, and tells `out` what is lost. It
// runs no program for a page whose text is sound and that has no large picture. `pdf` holds
// `bytes`.
absl::Status ReadShownPages(const Converter& pdf, std::string_view bytes,
                            std::vector<PdfPage>& pages, TextBuilder& out);

}  // namespace nearkin
