#pragma once

#include <string>
#include <string_view>

namespace nearkin {

// All of the companion's work: from a PDF's bytes to its pages, as pdf/wire.h gives them.
std::string ConvertPdf(std::string_view bytes);

}  // namespace nearkin
