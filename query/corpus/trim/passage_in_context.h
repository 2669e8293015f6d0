// A passage and the text around it, short enough for a report.
#pragma once

#include <string>
#include <string_view>

#include "core/base/bytes.h"
#include "core/text/span.h"

namespace nearkin {

// "…" stands for what is left out.
struct PassageInContext {
  // `passage` is in bytes.
  static PassageInContext Of(std::string_view text, Span passage);
  static PassageInContext Decode(ByteReader& in);
  void Encode(std::string& out) const;

  std::string before;
  std::string passage;
  std::string after;
};

}  // namespace nearkin
