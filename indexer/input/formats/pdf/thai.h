// Thai, Lao, Khmer and Burmese have spaces only between phrases, and a line's end may hide one.
// Programs end their lines between the words of a dictionary, so that tells of some.
#pragma once

#include <optional>
#include <string_view>

namespace nearkin {

// Where the end of a line falls among the words that ICU finds once the lines are joined.
enum class ThaiJoint {
  kBetweenWords,
  kInsideWord,
  kAcrossWords,  // Joining them makes a word of the end of one and the start of another.
};

// Nothing unless such letters stand on both sides.
std::optional<ThaiJoint> FindThaiJoint(std::string_view line, std::string_view next);

}  // namespace nearkin
