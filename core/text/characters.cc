#include "core/text/characters.h"

#include <unicode/uchar.h>
#include <unicode/uscript.h>

#include <string_view>

namespace nearkin {
namespace {

// Frozen: stored hashes depend on it. No two letters of one alphabet fold to the same Latin
// letter, so the words of a language stay distinct. Where the cases disagree (Greek nu looks like
// N or v), the capital decides.
constexpr std::u32string_view kLookAlikes =
    U"\u0430\u0432\u0441\u0501\u0435\u043D\u0456\u0458\u043A\u04CF\u043C"  // Cyrillic
    U"\u043E\u0440\u051B\u0455\u0442\u0475\u051D\u0445\u0443"
    U"\u03B1\u03B2\u03B5\u03B7\u03B9\u03F3\u03BA\u03BC\u03BD\u03BF\u03C1"  // Greek
    U"\u03C4\u03C7\u03C5\u03B6"
    U"\u0570\u0578\u0585\u0566\u057D"  // Armenian
    U"\u0251\u0261";                   // Phonetic
constexpr std::u32string_view kLatin =
    U"abcdehijklm"
    U"opqstvwxy"
    U"abehijkmnop"
    U"txyz"
    U"hnoqu"
    U"ag";
static_assert(kLookAlikes.size() == kLatin.size());

UScriptCode ScriptOf(char32_t c) {
  UErrorCode error = U_ZERO_ERROR;
  return uscript_getScript(static_cast<UChar32>(c), &error);
}

uint32_t CategoryOf(char32_t c) { return U_GET_GC_MASK(static_cast<UChar32>(c)); }

}  // namespace

CharacterRole RoleOf(char32_t c, bool symbols) {
  if (CategoryOf(c) & (U_GC_L_MASK | U_GC_M_MASK | U_GC_N_MASK)) {
    const UScriptCode script = ScriptOf(c);
    const bool single =
        script == USCRIPT_HAN || script == USCRIPT_HIRAGANA || script == USCRIPT_KATAKANA;
    return single ? CharacterRole::kSingleWord : CharacterRole::kLetter;
  }
  const bool symbol = CategoryOf(c) & (U_GC_P_MASK | U_GC_S_MASK);
  return symbols && symbol ? CharacterRole::kSingleWord : CharacterRole::kSeparator;
}

char32_t FoldLookAlike(char32_t c) {
  const size_t at = kLookAlikes.find(c);
  return at == kLookAlikes.npos ? c : kLatin[at];
}

bool NeedsDictionary(char32_t c) {
  const UScriptCode script = ScriptOf(c);
  return (CategoryOf(c) & (U_GC_L_MASK | U_GC_M_MASK)) &&
         (script == USCRIPT_THAI || script == USCRIPT_LAO || script == USCRIPT_KHMER ||
          script == USCRIPT_MYANMAR);
}

}  // namespace nearkin
