// What is known of letters' widths without their font.
#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace nearkin {

// In ems. A file need not give the widths of Helvetica, Times and Courier, and any other font
// without them is taken for the most like of those.
float StandardWidth(std::string_view font_name, std::u32string_view text);

struct LetterWidth {
  char32_t letter;
  float width;
};

// In almost any Latin font "m" is wide and "i" narrow. This is the correlation of the small
// letters' widths with the usual ones: above 0.8 if they are the letters that they are said to be,
// and about 0 if they are shuffled. Nothing if there are too few, or all are equally wide.
std::optional<float> FitOfWidths(std::span<const LetterWidth> letters);

}  // namespace nearkin
