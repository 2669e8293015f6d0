#pragma once

#include <string>

#include "companions/pdf/objects.h"

namespace nearkin {

// All of the companion's work: the file's pages, as pdf/wire.h gives them.
std::string ConvertPdf(const PdfFile& file);

}  // namespace nearkin
