#include "indexer/input/formats/pdf/letters.h"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

namespace nearkin {
namespace {

UChar32 Icu(char32_t c) { return static_cast<UChar32>(c); }

std::u32string Normalized(std::u32string_view text, const icu::Normalizer2* (*form)(UErrorCode&)) {
  UErrorCode error = U_ZERO_ERROR;
  icu::UnicodeString source;
  for (const char32_t c : text) source.append(Icu(c));
  std::string normal;
  return FromUtf8(form(error)->normalize(source, error).toUTF8String(normal));
}

char32_t Next(std::string_view text, size_t& at) {
  UChar32 c = 0;
  U8_NEXT_OR_FFFD(reinterpret_cast<const uint8_t*>(text.data()), at, text.size(), c);
  return c;
}

}  // namespace

bool IsLetter(char32_t c) { return c < 0x80 ? (c | 0x20) - 'a' < 26 : u_isalpha(Icu(c)); }
bool IsDecimal(char32_t c) { return c < 0x80 ? c - '0' < 10 : u_isdigit(Icu(c)); }
bool IsMark(char32_t c) { return c >= 0x300 && (U_GET_GC_MASK(Icu(c)) & U_GC_M_MASK) != 0; }
bool IsHangul(char32_t c) { return c >= 0xAC00 && c <= 0xD7A3; }

bool IsRightToLeft(char32_t c) {
  if (c < 0x590) return false;
  const UCharDirection direction = u_charDirection(Icu(c));
  return direction == U_RIGHT_TO_LEFT || direction == U_RIGHT_TO_LEFT_ARABIC;
}

bool IsUnspaced(char32_t c) {
  if (c < 0xE00) return false;
  const int width = u_getIntPropertyValue(Icu(c), UCHAR_EAST_ASIAN_WIDTH);
  return ((width == U_EA_WIDE || width == U_EA_FULLWIDTH) && !IsHangul(c)) ||
         u_getIntPropertyValue(Icu(c), UCHAR_LINE_BREAK) == U_LB_COMPLEX_CONTEXT;
}

char32_t BaseLetter(char32_t c) {
  return c < 0x80 ? c : Normalized({&c, 1}, icu::Normalizer2::getNFKDInstance).front();
}

std::u32string CompatibleForm(std::u32string_view text) {
  return Normalized(text, icu::Normalizer2::getNFKCInstance);
}

std::u32string Composed(std::u32string_view text) {
  return Normalized(text, icu::Normalizer2::getNFCInstance);
}

std::u32string FromUtf8(std::string_view text) {
  std::u32string characters;
  for (size_t at = 0; at < text.size();) characters += Next(text, at);
  return characters;
}

void AppendUtf8(std::u32string_view text, std::string& out) {
  for (const char32_t c : text) {
    char bytes[U8_MAX_LENGTH];
    size_t size = 0;
    U8_APPEND_UNSAFE(bytes, size, c);
    out.append(bytes, size);
  }
}

char32_t FirstCharacter(std::string_view text) {
  size_t at = 0;
  return text.empty() ? 0 : Next(text, at);
}

char32_t LastCharacter(std::string_view text) {
  size_t at = text.size();
  while (at > 0 && U8_IS_TRAIL(text[--at])) {
  }
  return FirstCharacter(text.substr(at));
}

}  // namespace nearkin
