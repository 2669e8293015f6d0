// Cuts text finely enough to find names in it: "NadiaLee_99" is "nadia", "lee" and "99".
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/text/span.h"

namespace nearkin {

struct NameToken {
  enum class Shape : uint8_t {
    kLower,
    kCapital,
    kNumber,
    kPrefixed,  // Arabic or Hebrew, where "and", "to" and "by" join the front of a name.
    kCaseless,  // Other scripts without capitals, where a name may stand anywhere in a token.
  };

  bool cased() const { return shape == Shape::kLower || shape == Shape::kCapital; }

  Span span;
  Shape shape;
  uint32_t letters = 0;
  std::string key;  // Without case, accents, invisible characters or look-alike letters.
};

std::vector<NameToken> NameTokens(std::string_view text);

// The keys of its tokens, end to end.
std::string KeyOf(std::string_view text);

// Whether a key is a function word too, as "will" and "may" are.
bool IsEverydayWord(std::string_view key);

// Where each letter of a token begins in the text and in the token's key, and then where both end.
struct LetterStart {
  uint32_t in_text;
  uint32_t in_key;
};
std::vector<LetterStart> LetterStarts(std::string_view text, const NameToken& token);

}  // namespace nearkin
