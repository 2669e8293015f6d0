// The formats that have one entry point each. Each takes the whole file.
#pragma once

#include <string_view>

#include "core/base/status.h"
#include "indexer/input/formats/text_builder.h"

namespace nearkin {

absl::Status ReadPdf(std::string_view bytes, TextBuilder& out);
absl::Status ReadRtf(std::string_view bytes, TextBuilder& out);
// A Word 97-2003 document. Other files in the same container are refused by name.
absl::Status ReadOle(std::string_view bytes, TextBuilder& out);

}  // namespace nearkin
