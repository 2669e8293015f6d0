#include "companions/pdf/font_program.h"

#include <ft2build.h>
#include FT_FREETYPE_H

#include <span>

#include "companions/pdf/encodings.h"

namespace nearkin {
namespace {

FT_Library Library() {
  static const FT_Library library = [] {
    FT_Library made = nullptr;
    FT_Init_FreeType(&made);
    return made;
  }();
  return library;
}

}  // namespace

FontProgram::FontProgram(std::string bytes) : bytes_(std::move(bytes)) {
  if (bytes_.empty() ||
      FT_New_Memory_Face(Library(), reinterpret_cast<const FT_Byte*>(bytes_.data()),
                         static_cast<FT_Long>(bytes_.size()), 0, &face_) != 0) {
    face_ = nullptr;
  }
}

FontProgram::~FontProgram() {
  if (face_ != nullptr) FT_Done_Face(face_);
}

uint32_t FontProgram::GlyphOfCode(uint8_t code) const {
  constexpr uint32_t kSymbolPage = 0xF000;  // Where Windows keeps a symbol font's codes.
  if (face_ == nullptr) return 0;
  for (const FT_CharMap map : std::span(face_->charmaps, face_->num_charmaps)) {
    if (map->encoding == FT_ENCODING_UNICODE || FT_Set_Charmap(face_, map) != 0) continue;
    for (const uint32_t page : {0U, kSymbolPage}) {
      if (const uint32_t glyph = FT_Get_Char_Index(face_, page + code)) return glyph;
    }
  }
  return 0;
}

std::string FontProgram::NameOfGlyph(uint32_t glyph) const {
  char name[64] = "";
  if (face_ != nullptr && glyph != 0) FT_Get_Glyph_Name(face_, glyph, name, sizeof name);
  return name;
}

std::u32string FontProgram::TextOfGlyph(uint32_t glyph) {
  if (face_ == nullptr || glyph == 0 || glyph >= face_->num_glyphs) return {};
  if (letters_.empty()) {
    letters_.resize(face_->num_glyphs);
    FT_UInt found = 0;
    FT_ULong c = 0;
    if (FT_Select_Charmap(face_, FT_ENCODING_UNICODE) == 0) c = FT_Get_First_Char(face_, &found);
    for (; found != 0 && c < 0x110000; c = FT_Get_Next_Char(face_, c, &found)) {
      if (found < letters_.size() && letters_[found] < ' ') letters_[found] = c;
    }
  }
  const std::u32string text = PlainLetters({&letters_[glyph], 1});
  return text.empty() ? PlainLetters(TextOfGlyphName(NameOfGlyph(glyph))) : text;
}

std::u32string FontProgram::TextOfShape(uint32_t glyph) const {
  if (face_ == nullptr || glyph == 0 || FT_Load_Glyph(face_, glyph, FT_LOAD_NO_SCALE) != 0 ||
      face_->glyph->format != FT_GLYPH_FORMAT_OUTLINE) {
    return {};
  }
  if (face_->glyph->outline.n_points == 0) return U" ";
  const FT_Glyph_Metrics& shape = face_->glyph->metrics;
  const double em = face_->units_per_EM;
  const bool stroke = face_->glyph->outline.n_contours == 1 && shape.height < 0.17 * em &&
                      shape.horiBearingY > 0 && shape.horiBearingY < 0.2 * em &&
                      shape.horiAdvance > 0 && shape.width >= shape.horiAdvance;
  return stroke ? U"ـ" : U"";
}

}  // namespace nearkin
