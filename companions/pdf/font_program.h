// What an embedded font itself says that its glyphs are, through FreeType.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

struct FT_FaceRec_;

namespace nearkin {

// A font that cannot be read knows no glyph. Glyph 0 is the one for a missing letter.
class FontProgram {
 public:
  explicit FontProgram(std::string bytes);
  FontProgram(const FontProgram&) = delete;
  ~FontProgram();

  // By the font's own encoding.
  uint32_t GlyphOfCode(uint8_t code) const;
  std::string NameOfGlyph(uint32_t glyph) const;
  // By its table of Unicode characters, or else by its name. Empty if neither tells.
  std::u32string TextOfGlyph(uint32_t glyph);
  // What its outline alone gives away: nothing is a space, and a stroke along the baseline draws
  // out an Arabic word. Otherwise empty.
  std::u32string TextOfShape(uint32_t glyph) const;

 private:
  std::string bytes_;
  FT_FaceRec_* face_ = nullptr;
  std::vector<char32_t> letters_;  // Of each glyph, once any was asked for.
};

}  // namespace nearkin
