// How the companion hands pages to nearkin. Both come from one build, so there is no version.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "indexer/input/formats/pdf/page.h"

namespace nearkin {

// The companion's output is this and then each page. A locked or damaged file has no pages.
struct PdfHead {
  bool locked = false;
  std::string author;  // As its metadata has it.
};

void EncodePdfHead(const PdfHead& head, std::string& out);
// Takes it off `bytes`.
PdfHead TakePdfHead(std::string_view& bytes);

void EncodePdfPage(const PdfPage& page, std::string& out);
// The companion has read a stranger's file, so its output is not trusted either.
std::optional<std::vector<PdfPage>> DecodePdfPages(std::string_view bytes);

}  // namespace nearkin
