// What each code point is to the word rule.
#pragma once

namespace nearkin {

enum class CharacterRole {
  kSeparator,
  kLetter,      // A letter, mark or digit: runs of these are words.
  kSingleWord,  // Han and kana, and symbols when they count.
};

// `c` has been through NFKC case folding.
CharacterRole RoleOf(char32_t c, bool symbols);

// The Latin letter that a case-folded letter passes for, in either case; otherwise `c`.
char32_t FoldLookAlike(char32_t c);

// Thai, Lao, Khmer and Burmese letters and marks, which are written without spaces.
bool NeedsDictionary(char32_t c);

}  // namespace nearkin
