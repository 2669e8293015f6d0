#include <unicode/uchar.h>

#include <algorithm>
#include <cmath>

#include "indexer/input/formats/pdf/letters.h"
#include "indexer/input/formats/pdf/row.h"

namespace nearkin {
namespace {

// In characters, and in glyphs that are looked through for a base.
constexpr size_t kLongestCluster = 32;

// TeX draws "é" as two glyphs of some width, one over the other. 0 for what is no such accent.
char32_t CombiningForm(const PdfGlyph& glyph) {
  constexpr std::u32string_view kSpacing = U"`´ˆ^˜~¯ˉ˘˙¨˚˝ˇ¸˛ˊˋ";
  constexpr std::u32string_view kCombining =
      U"\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0304\u0306\u0307\u0308\u030A\u030B\u030C\u0327"
      U"\u0328\u0301\u0300";
  if (glyph.text.size() != 1 || (glyph.first() < 0x80 && IsLetter(glyph.first()))) return 0;
  const size_t which = kSpacing.find(glyph.first());
  return which == kSpacing.npos ? 0 : kCombining[which];
}

bool Floats(const PdfGlyph& glyph) {
  if (glyph.is_space() || glyph.whole_word) return false;
  // A file may spell out a Thai tone mark together with the vowel after it, which takes room.
  return glyph.width < 0.02 * glyph.size ||
         (glyph.first() >= 0x300 && !(glyph.spelled && IsLetter(glyph.text.back())) &&
          u_charType(static_cast<UChar32>(glyph.first())) == U_NON_SPACING_MARK);
}

bool IsNear(const PdfGlyph& mark, const PdfGlyph& base) {
  return std::abs(mark.y - base.y) < 0.9 * base.size && mark.x > base.x - base.size &&
         mark.x < base.right() + base.size && mark.visibility == base.visibility &&
         base.text.size() < kLongestCluster;
}

// From the place `x` to the base.
float Distance(float x, const PdfGlyph& base) { return std::max(base.x - x, x - base.right()); }

bool IsVirama(char32_t c) { return u_getCombiningClass(static_cast<UChar32>(c)) == 9; }
bool EndsInVirama(const PdfGlyph& glyph) {
  const std::u32string_view text = glyph.text.substr(0, glyph.text.find_last_not_of(U'\u200D') + 1);
  return !text.empty() && IsVirama(text.back());
}

// As "ि" is, which stands before the consonants that it is spoken after.
bool IsLeftVowel(const PdfGlyph& glyph) {
  return !glyph.spelled && glyph.first() >= 0x900 &&
         u_getIntPropertyValue(static_cast<UChar32>(glyph.first()),
                               UCHAR_INDIC_POSITIONAL_CATEGORY) == U_INPC_LEFT &&
         IsMark(glyph.first());
}

// The "r" that begins a syllable is a hook over its end. In each script it is at the same place.
bool IsReph(const PdfGlyph& glyph) {
  return !glyph.spelled && glyph.text.size() >= 2 && glyph.first() >= 0x900 &&
         glyph.first() < 0xD80 && (glyph.first() & 0x7F) == 0x30 && IsVirama(glyph.text[1]);
}

class MarkAttacher {
 public:
  MarkAttacher(std::vector<PdfGlyph>& glyphs, GlyphTexts& texts) : glyphs_(glyphs), texts_(texts) {}

  void Run() {
    for (size_t i = 0; i < glyphs_.size(); ++i) {
      if (IsLeftVowel(glyphs_[i])) i = JoinSyllable(i);
      const bool attached = Floats(glyphs_[i]) ? AttachFloating(i) : AttachAccent(i);
      if (!attached) glyphs_[kept_++] = glyphs_[i];
    }
    glyphs_.resize(kept_);
  }

 private:
  PdfGlyph* Before(size_t i) {
    return kept_ > 0 && IsNear(glyphs_[i], glyphs_[kept_ - 1]) ? &glyphs_[kept_ - 1] : nullptr;
  }
  PdfGlyph* After(size_t i) {
    for (size_t j = i + 1; j < std::min(glyphs_.size(), i + kLongestCluster); ++j) {
      if (Floats(glyphs_[j]) || CombiningForm(glyphs_[j]) != 0) continue;
      return IsNear(glyphs_[i], glyphs_[j]) ? &glyphs_[j] : nullptr;
    }
    return nullptr;
  }

  void Append(PdfGlyph& base, std::u32string_view marks) {
    if (marks.empty()) return;
    std::u32string text(base.text);
    if (text == U"ı" || text == U"ȷ") text = text == U"ı" ? U"i" : U"j";
    base.text = texts_.Keep(Composed(text += marks));
  }

  bool AttachAccent(size_t i) {
    const char32_t mark = CombiningForm(glyphs_[i]);
    if (mark == 0) return false;
    const float middle = glyphs_[i].x + glyphs_[i].width / 2;
    for (PdfGlyph* base : {After(i), Before(i)}) {
      if (base == nullptr || !IsLetter(base->first()) || Distance(middle, *base) > 0) continue;
      Append(*base, {&mark, 1});
      return true;
    }
    return false;
  }

  bool AttachFloating(size_t i) {
    const PdfGlyph& mark = glyphs_[i];
    // A soft hyphen that takes no room shows that a hyphen after it only divides the word.
    const bool soft = mark.text == U"\u00AD";
    if (soft && i + 1 < glyphs_.size() && glyphs_[i + 1].text == U"-")
      glyphs_[i + 1].text = mark.text;
    if (soft || mark.text.empty()) return true;
    PdfGlyph *base = Before(i), *const after = After(i);
    if (mark.text == U"\u0337" && after != nullptr &&
        (after->text == U"l" || after->text == U"L")) {
      after->text = after->text == U"l" ? U"ł" : U"Ł";
      return true;
    }
    if (base != nullptr && IsReph(mark)) {
      PdfGlyph* first = base;
      const auto joined = [&] { return IsMark(first->first()) || EndsInVirama(first[-1]); };
      while (first > glyphs_.data() && base - first < 8 && joined()) --first;
      first->text = texts_.Keep(std::u32string(mark.text.substr(0, 2)) += first->text);
      Append(*base, mark.text.substr(2));
      return true;
    }
    if (const char32_t accent = CombiningForm(mark); accent != 0 && base != nullptr) {
      Append(*base, {&accent, 1});
      return true;
    }
    // A font that gives its letters no width must not make one glyph of them all.
    if (IsLetter(mark.first()) || IsDecimal(mark.first())) return false;
    // From right to left, a mark may be drawn before its letter or after it.
    const float ink = mark.x + std::max(mark.width / 2, 0.1F * mark.size);
    if (after != nullptr && IsRightToLeft(after->first()) &&
        (base == nullptr || base->is_space() || Distance(ink, *after) < Distance(ink, *base))) {
      base = after;
    }
    if (base == nullptr || base->is_space()) return false;
    Append(*base, mark.text);
    return true;
  }

  // Gives the place of the syllable's last glyph, which has become all of it.
  size_t JoinSyllable(size_t first) {
    const PdfGlyph vowel = glyphs_[first];
    std::u32string text;
    size_t last = first;
    float right = vowel.right();
    for (; last + 1 < glyphs_.size() && text.size() < kLongestCluster; ++last) {
      const PdfGlyph& next = glyphs_[last + 1];
      const bool wanted = last == first || EndsInVirama(glyphs_[last]);
      const int kind = u_getCombiningClass(static_cast<UChar32>(next.first()));
      const bool follows = kind == 7 || kind == 9;  // A dot under it, or a further consonant.
      if (!(wanted ? IsLetter(next.first()) : follows) || (IsReph(next) && Floats(next)) ||
          std::abs(next.y - vowel.y) > vowel.size / 2) {
        break;
      }
      text += next.text;
      right = std::max(right, next.right());
    }
    glyphs_[last] = vowel;
    glyphs_[last].text = texts_.Keep(text += vowel.text);
    glyphs_[last].width = right - vowel.x;
    return last;
  }

  std::vector<PdfGlyph>& glyphs_;
  GlyphTexts& texts_;
  size_t kept_ = 0;  // Those before this place are done.
};

}  // namespace

void AttachMarks(std::vector<PdfGlyph>& glyphs, GlyphTexts& texts) {
  MarkAttacher(glyphs, texts).Run();
}

}  // namespace nearkin
