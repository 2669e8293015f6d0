#include <algorithm>

#include "query/essays/check/shape.h"

namespace nearkin {
namespace {

// Sets have a few symbols, so a loop is several times as fast as the memchr() behind find().
bool IsIn(char symbol, std::string_view set) {
  for (const char one : set) {
    if (one == symbol) return true;
  }
  return false;
}

// Takes a symbol, or a set of them without its braces, off `pattern`.
std::string_view TakeSet(std::string_view& pattern) {
  const bool braced = pattern[0] == '{';
  size_t size = 1;
  while (braced && pattern[size + 1] != '}') ++size;
  const std::string_view set(pattern.data() + braced, size);
  pattern.remove_prefix(size + (braced ? 2 : 0));
  return set;
}

}  // namespace

int CountOf(std::string_view symbols, std::string_view kinds) {
  return static_cast<int>(
      std::ranges::count_if(symbols, [&](char one) { return IsIn(one, kinds); }));
}

int MatchLength(std::string_view symbols, std::string_view pattern) {
  if (pattern.empty()) return 0;
  if (pattern[0] == '$') return symbols.empty() ? 0 : -1;
  const std::string_view set = TakeSet(pattern);
  const char repeat = pattern.empty() ? 0 : pattern[0];
  const bool optional = repeat == '?' || repeat == '*';
  const bool many = repeat == '+' || repeat == '*';
  if (optional || many) pattern.remove_prefix(1);
  int count = 0;
  while (count < std::ssize(symbols) && (many || count == 0) && IsIn(symbols[count], set)) ++count;
  for (; count >= (optional ? 0 : 1); --count) {
    if (const int rest = MatchLength(symbols.substr(count), pattern); rest >= 0)
      return count + rest;
  }
  return -1;
}

bool BeginsAs(std::string_view symbols, Patterns patterns) {
  return std::ranges::any_of(patterns, [&](auto one) { return MatchLength(symbols, one) >= 0; });
}

bool Holds(std::string_view symbols, Patterns patterns) {
  for (const std::string_view pattern : patterns) {
    // None begins with something optional, so a match begins with one of these.
    std::string_view rest = pattern;
    const std::string_view first = TakeSet(rest);
    for (size_t at = 0; at < symbols.size(); ++at) {
      if (IsIn(symbols[at], first) && MatchLength(symbols.substr(at), pattern) >= 0) return true;
    }
  }
  return false;
}

}  // namespace nearkin
