// The formats that have one entry point each. `bytes` are the whole file.
#pragma once

#include <string_view>

#include "core/base/status.h"
#include "indexer/input/formats/text_builder.h"

namespace nearkin {

class CompoundFile;

absl::Status ReadPdf(std::string_view bytes, TextBuilder& out);
// A photograph or a scan, through OCR.
absl::Status ReadImage(std::string_view bytes, TextBuilder& out);
absl::Status ReadRtf(std::string_view bytes, TextBuilder& out);
// A Word document from before 2007. Other files in the same container are refused by name.
absl::Status ReadOle(std::string_view bytes, TextBuilder& out);
// `document` is the stream WordDocument of `file`.
absl::Status ReadWord97(std::string_view document, const CompoundFile& file, TextBuilder& out);

}  // namespace nearkin
