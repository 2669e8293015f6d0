#include "companions/pdf/encodings.h"

#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <charconv>

#include "indexer/input/formats/pdf/letters.h"

namespace nearkin {
namespace {

// The Adobe Glyph List, as lines "name=XXXX" in the order of their bytes. The build makes it.
constexpr char kGlyphList[] =
#include "glyph_list.inc"
    ;

// In these tables U+FFFD is a code without a letter.
constexpr std::u32string_view kOt1Below32 = U"ΓΔΘΛΞΠΣΥΦΨΩﬀﬁﬂﬃﬄıȷ`´ˇ˘¯˚¸ßæœøÆŒØ";
constexpr std::u32string_view kT1Below32 = U"`´ˆ˜¨˝˚ˇ˘¯˙¸˛‚‹›“”„«»–—\u200C0ıȷﬀﬁﬂﬃﬄ";
constexpr std::u32string_view kT1From128 =
    U"ĂĄĆČĎĚĘĞĹĽŁŃŇŊŐŔŘŚŠŞŤŢŰŮŸŹŽŻĲİđ§ăąćčďěęğĺľłńňŋőŕřśšşťţűůÿźžżĳ¡¿£";
constexpr std::u32string_view kT2aFrom128 =
    U"ҐҒЂЋҺҖҘЉЇҚҠҜӔҢҤЅӨҪЎҮҰҲЏҸҶЄӘЊЁ№¤§ґғђћһҗҙљїқҡҝӕңҥѕөҫўүұҳџҹҷєәњё„«»";
constexpr std::u32string_view kSymbolFrom64 =
    U"≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼";
static_assert(kOt1Below32.size() == 32 && kT1Below32.size() == 32 && kT1From128.size() == 64 &&
              kT2aFrom128.size() == 64 && kSymbolFrom64.size() == 63);

// Unicode's Equivalent_Unified_Ideograph of U+2E80 and on, which ICU does not have.
constexpr std::u32string_view kRadicals =
    U"\uFFFD厂乛乚乙亻冂𠘨刀刂卜㔾小小兀尣尢𡯂巳幺彑彐忄心扌攵\uFFFD旡日月歺母民氵氺灬爫爫丬牛"
    U"犭王𤴔目示礻𥫗糹纟罓罒㓁冗𦉫羊𦍌𦍋耂肀聿肉𦥑艹艹艹虎衤覀西见角𧢲讠贝𧾷车辶辶辶邑"
    U"钅長镸长门𨸏阝雨青韦页风飞食𩙿飠饣𩠐马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟";
// Older Thai fonts keep shifted forms of marks and letters at U+F700 and on.
constexpr std::u32string_view kThaiForms =
    U"\u0E10\u0E34\u0E35\u0E36\u0E37\u0E48\u0E49\u0E4A\u0E4B\u0E4C\u0E48\u0E49\u0E4A\u0E4B\u0E4C"
    U"\u0E0D\u0E31\u0E4D\u0E47\u0E48\u0E49\u0E4A\u0E4B\u0E4C\u0E38\u0E39\u0E3A";

// Each `digits` of them are a character. Empty unless all are hexadecimal.
std::u32string ParseHex(std::string_view hex, size_t digits, size_t step) {
  std::u32string text;
  for (size_t at = 0; at < hex.size(); at += step) {
    const std::string_view one = hex.substr(at, digits);
    uint32_t value = 0;
    if (std::from_chars(one.begin(), one.end(), value, 16).ptr != one.begin() + digits) return {};
    text += value;
  }
  return text;
}

std::u32string Listed(std::string_view name) {
  const std::string key = std::string(name) + '=';
  for (std::string_view rest(kGlyphList, sizeof kGlyphList - 1); !rest.empty();) {
    const size_t begin = rest.substr(0, rest.size() / 2).rfind('\n') + 1;
    const size_t end = rest.find('\n', begin);
    const std::string_view line = rest.substr(begin, end - begin);
    if (line.starts_with(key)) return ParseHex(line.substr(key.size()), 4, 5);
    rest = line < key ? rest.substr(end + 1) : rest.substr(0, begin);
  }
  return {};
}

std::u32string TextOfPart(std::string_view name) {
  // TeX's fonts have a few names of their own.
  if (name == "dotlessj") return U"ȷ";
  if (name == "suppress") return U"\u0337";  // The stroke of "ł".
  if (name == "visiblespace") return U"␣";
  if (name == "hyphenchar" || name == "sfthyphen") return U"-";
  if (name == "compwordmark" || name == "cwm") return U"\u200C";
  if (std::u32string text = Listed(name); !text.empty()) return text;
  if (name.starts_with("uni")) return ParseHex(name.substr(3), 4, 4);
  if (name.starts_with('u') && name.size() >= 5 && name.size() <= 7) {
    return ParseHex(name.substr(1), name.size() - 1, name.size());
  }
  return {};
}

char32_t Converted(const char* encoding, uint8_t code) {
  const auto byte = static_cast<char>(code);
  return icu::UnicodeString(&byte, 1, encoding).char32At(0);
}

char32_t LetterOfCode(PdfEncoding encoding, uint8_t code) {
  using enum PdfEncoding;
  const bool tex = encoding >= kTexOt1;
  if (encoding == kSymbol) {
    return code < 64 ? code : code < 127 ? kSymbolFrom64[code - 64] : code == 0xB7 ? U'•' : 0;
  }
  if (tex && code < 32) return (encoding == kTexOt1 ? kOt1Below32 : kT1Below32)[code];
  if (encoding == kTexOt1) {
    const size_t which = std::u32string_view(U"\"<>\\^_{|}~\x7F").find(code);
    if (which != std::u32string_view::npos) return U"”¡¿“ˆ˙–—˝˜¨"[which];
  }
  if ((tex || encoding == kStandard) && (code == '\'' || code == '`')) {
    return code == '`' ? U'‘' : U'’';
  }
  if (code < 128) return tex && code == 127 ? '-' : code;
  switch (encoding) {
    case kStandard:
      return Converted("Adobe-Standard-Encoding", code);
    case kWindows:
      return Converted("windows-1252", code);
    case kMac:
      return Converted("macintosh", code);
    case kTexT1:
      if (code < 192) return kT1From128[code - 128];
      return code == 215 ? U'Œ' : code == 247 ? U'œ' : code == 255 ? U'ß' : code;
    case kTexT2a:
      return code < 192 ? kT2aFrom128[code - 128] : U'А' + (code - 192);
    default:
      return 0;
  }
}

char32_t PlainLetter(char32_t c) {
  if (c >= 0x2E80 && c - 0x2E80 < kRadicals.size()) return kRadicals[c - 0x2E80];
  if (c >= 0xF700 && c - 0xF700 < kThaiForms.size()) return kThaiForms[c - 0xF700];
  if (c >= 0xF721 && c <= 0xF7FF) return c - 0xF700;  // Adobe's small capitals and old figures.
  if (c == 0xF6BE) return U'ȷ';
  if (c == 0x2011) return '-';
  return u_isUWhiteSpace(static_cast<UChar32>(c)) ? ' ' : c;
}

bool IsShapeOfOthers(char32_t c) {
  return (c >= 0xFB00 && c <= 0xFDFF) || (c >= 0xFE70 && c <= 0xFEFC) ||
         (c >= 0x2F00 && c <= 0x2FD5) || c == U'ĳ' || c == U'Ĳ';
}

}  // namespace

std::u32string TextOfGlyphName(std::string_view name) {
  std::u32string text;
  for (name = name.substr(0, name.find('.')); !name.empty();) {
    const std::string_view part = name.substr(0, name.find('_'));
    const std::u32string letters = TextOfPart(part);
    if (letters.empty()) return {};
    text += letters;
    name.remove_prefix(std::min(name.size(), part.size() + 1));
  }
  return text;
}

std::u32string TextOfCode(PdfEncoding encoding, uint8_t code) {
  const char32_t letter = encoding == PdfEncoding::kNone ? 0 : LetterOfCode(encoding, code);
  return letter < ' ' ? U"" : std::u32string(1, letter);
}

PdfEncoding TexEncodingOf(const std::bitset<256>& codes) {
  const auto count = [&](size_t first, size_t last) {
    return (codes >> first << (255 - last + first)).count();
  };
  // A program that prints a PDF again numbers the glyphs from 0 or 1, as it meets them.
  if (codes.count() < 128 && count(0, codes.count()) == codes.count()) return PdfEncoding::kNone;
  // No Latin language has more letters with accents than without.
  if (count(192, 255) > count('a', 'z') + count('A', 'Z')) return PdfEncoding::kTexT2a;
  if (count(128, 255) > 0) return PdfEncoding::kTexT1;
  if (count(11, 15) > 0) return PdfEncoding::kTexOt1;  // Its ligatures.
  if (count(27, 31) > 0) return PdfEncoding::kTexT1;   // And these are T1's.
  const bool quotes = (codes[16] && codes[17]) || (codes[19] && codes[20]);
  const bool accents = count(16, 25) > count(21, 22) || codes[127];
  const bool dashes = codes['|'] || codes['\\'] || codes['{'] != codes['}'];
  return !quotes && (accents || dashes) ? PdfEncoding::kTexOt1 : PdfEncoding::kTexT1;
}

std::u32string PlainLetters(std::u32string_view text) {
  constexpr uint32_t kNoLetters = U_GC_CC_MASK | U_GC_CO_MASK | U_GC_CN_MASK | U_GC_CS_MASK;
  std::u32string plain;
  for (const char32_t shape : text) {
    const char32_t c = PlainLetter(shape);
    if (c == 0xFFFD || (U_GET_GC_MASK(static_cast<UChar32>(c)) & kNoLetters) != 0) return {};
    if (!IsShapeOfOthers(c)) {
      plain += c;
      continue;
    }
    // The lone form of an Arabic vowel is a space with the vowel on it.
    const std::u32string letters = CompatibleForm({&c, 1});
    plain += letters.substr(letters.starts_with(' '));
  }
  // Word gives a tab or a paragraph's end several kinds of space at once.
  if (plain.find_first_not_of(' ') == plain.npos) plain.resize(std::min<size_t>(plain.size(), 1));
  return plain;
}

}  // namespace nearkin
