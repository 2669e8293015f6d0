// A font of a PDF: how its strings are cut into codes, and the letters and width of each.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "companions/pdf/cmap.h"
#include "companions/pdf/encodings.h"
#include "companions/pdf/font_program.h"
#include "companions/pdf/objects.h"

namespace nearkin {

// Adobe's CMaps by name. They are large, and a file's fonts share them.
using NamedCMaps = std::map<std::string, CMap>;

class PdfFont {
 public:
  struct Letter {
    std::u32string text;  // kUnknownLetter if nothing tells, and empty for an ornament.
    // What the file's ToUnicode map gives for it, if the font is seen to draw other letters.
    std::optional<std::u32string> claimed;
    float width = 0;  // For a font size of 1.
  };

  // A null `font` knows no letter. `named` must outlive this.
  PdfFont(const PdfObject& font, NamedCMaps& named);

  // Takes the next code off `bytes`, which is not empty. The result lasts as long as this.
  const Letter& Take(std::string_view& bytes);

  bool vertical() const { return codes_ != nullptr && codes_->vertical(); }
  // How tall its letters are at a font size of 1. Only a Type 3 font may have another scale.
  float em() const { return em_; }

 private:
  // Whether the letters that the file gives are those that the font draws.
  enum class Honesty { kHonest, kOthersKnown, kOthersUnknown };

  void ReadSimple(const PdfObject& font);
  void ReadEncoding(const PdfObject& font);
  void ReadComposite(const PdfObject& font);
  const CMap& Named(const std::string& name);
  FontProgram& Program();
  Honesty Judge();
  bool KeepsAscii() const;

  std::string_view NameOf(uint32_t code) const;  // Empty unless the encoding gives one.
  uint32_t GlyphOf(uint32_t code);
  std::u32string Drawn(uint32_t code);
  std::u32string Encoded(uint32_t code);
  std::u32string TextOf(uint32_t code);
  float WidthOf(uint32_t code, std::u32string_view text) const;
  Letter LetterOf(uint32_t code);

  NamedCMaps& named_;
  std::string name_;
  bool true_type_ = false, type3_ = false;
  bool ornaments_ = false;  // It is for bullets or mathematics, so its unknown glyphs are no loss.
  float em_ = 1;
  PdfObject embedded_;
  std::optional<FontProgram> program_;
  CMap to_unicode_;
  Honesty honesty_ = Honesty::kHonest;

  struct Widths {
    uint32_t first, last;  // Codes or CIDs.
    float width;
  };
  std::vector<Widths> widths_;  // By their first.
  std::optional<float> default_width_;

  // A simple font, whose codes are bytes.
  PdfEncoding encoding_ = PdfEncoding::kNone;
  std::vector<std::string> glyph_names_;  // By code.
  // A composite one.
  const CMap* codes_ = nullptr;
  CMap own_codes_;
  std::string collection_;  // Such as "Japan1".
  PdfObject glyph_map_;
  std::string glyph_of_cid_;

  std::unordered_map<uint32_t, Letter> letters_;
  std::array<const Letter*, 256> first_letters_ = {};
};

}  // namespace nearkin
