// How the companion hands pages to nearkin. Both come from one build, so there is no version.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "indexer/input/formats/pdf/page.h"

namespace nearkin {

// The first byte of the companion's output. Unless the file is locked, its pages follow: none if it
// is damaged.
enum class PdfOutcome : char { kRead = 'r', kLocked = 'l' };

void EncodePdfPage(const PdfPage& page, std::string& out);
// The companion has read a stranger's file, so its output is not trusted either.
std::optional<std::vector<PdfPage>> DecodePdfPages(std::string_view bytes);

}  // namespace nearkin
