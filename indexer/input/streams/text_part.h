#pragma once

#include <cstdint>
#include <string_view>

#include "core/text/span.h"

namespace nearkin {

// What stands between two parts of a joined text: they are paragraphs.
inline constexpr std::string_view kPartSeparator = "\n\n";

// One string of a record whose text is joined from several.
struct TextPart {
  Span span;            // In bytes of the joined text; never empty.
  uint32_t field;       // Its place in InputOptions::text_fields.
  bool prompt = false;  // Whether it is a conversation's system prompt.
};

}  // namespace nearkin
