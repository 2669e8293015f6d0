// What laying out a page needs to know of characters.
#pragma once

#include <string>
#include <string_view>

namespace nearkin {

bool IsLetter(char32_t c);
bool IsDecimal(char32_t c);  // A digit of any script.
bool IsMark(char32_t c);     // An accent or a vowel sign that belongs to the letter before it.
bool IsRightToLeft(char32_t c);
// Of a script without spaces between words, such as Chinese or Thai.
bool IsUnspaced(char32_t c);
bool IsHangul(char32_t c);

char32_t BaseLetter(char32_t c);                          // Without its accents.
std::u32string CompatibleForm(std::u32string_view text);  // NFKC.
std::u32string Composed(std::u32string_view text);        // NFC.

std::u32string FromUtf8(std::string_view text);
void AppendUtf8(std::u32string_view text, std::string& out);
// 0 if it is empty.
char32_t FirstCharacter(std::string_view text);
char32_t LastCharacter(std::string_view text);

}  // namespace nearkin
