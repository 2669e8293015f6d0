// The letters that glyphs' names and the codes of well-known encodings stand for.
#pragma once

#include <bitset>
#include <cstdint>
#include <string>
#include <string_view>

namespace nearkin {

// By the rules of the Adobe Glyph List, as in "eacute", "uni0915", "f_i" or "a.sc". Empty if the
// name says nothing.
std::u32string TextOfGlyphName(std::string_view name);

enum class PdfEncoding {
  kNone,
  kStandard,
  kWindows,
  kMac,
  kSymbol,
  // TeX's bitmap fonts name neither their glyphs nor their encoding.
  kTexOt1,
  kTexT1,
  kTexT2a,
};

// Empty if the encoding has no letter there.
std::u32string TextOfCode(PdfEncoding encoding, uint8_t code);

// Which of TeX's encodings a font has that holds just these codes, if any.
PdfEncoding TexEncodingOf(const std::bitset<256>& codes);

// Turns the shapes of letters into the letters: ligatures, Arabic forms, radicals, small capitals.
// Empty if any of it is no letter: a control, private or unassigned character, or U+FFFD.
std::u32string PlainLetters(std::u32string_view text);

}  // namespace nearkin
