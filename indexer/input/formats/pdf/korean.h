// Korean has spaces between words, but a line may end at any syllable, with no sign of which it
// was.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

namespace nearkin {

// Whether the line begins with what only follows a word, even one in Latin letters.
bool BeginsWithParticle(std::string_view line);

class KoreanSpacing {
 public:
  // Counts where the document has spaces within its lines.
  void Learn(std::string_view line);
  // The logarithm of the odds of a space between the two lines. `next` begins with a syllable.
  float OddsOfSpace(std::string_view line, std::string_view next) const;

 private:
  struct Counts {
    float spaced = 0, joined = 0;
  };

  // By the syllable before a place, by the one after it, and by both.
  std::map<char32_t, Counts> after_, before_;
  std::map<std::pair<char32_t, char32_t>, Counts> between_;
  std::set<std::u32string> words_;
};

}  // namespace nearkin
