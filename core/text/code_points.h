// Steps through UTF-8. A bad byte reads as U+FFFD.
#pragma once

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace nearkin {

// Gives the code point at `at`, and moves past it. Gives 0 at the end.
inline UChar32 NextCodePoint(std::string_view text, size_t& at) {
  UChar32 c = 0;
  if (at < text.size()) U8_NEXT_OR_FFFD(text.data(), at, text.size(), c);
  return c;
}

// Gives the code point before `at`, and moves onto it. Gives 0 at the start.
inline UChar32 PreviousCodePoint(std::string_view text, size_t& at) {
  if (at == 0) return 0;
  const size_t start = at > U8_MAX_LENGTH ? at - U8_MAX_LENGTH : 0;
  auto within = static_cast<int32_t>(at - start);
  UChar32 c;
  U8_PREV_OR_FFFD(text.data() + start, 0, within, c);
  at = start + within;
  return c;
}

inline UChar32 FirstCodePoint(std::string_view text, size_t at = 0) {
  return NextCodePoint(text, at);
}

inline UChar32 LastCodePoint(std::string_view text) {
  size_t at = text.size();
  return PreviousCodePoint(text, at);
}

inline void AppendCodePoint(UChar32 c, std::string& text) {
  char bytes[U8_MAX_LENGTH];
  size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, c);
  text.append(bytes, size);
}

// These drop what Unicode calls white space.
inline std::string_view TrimSpaceBefore(std::string_view text) {
  for (size_t at = 0; u_isUWhiteSpace(NextCodePoint(text, at)); at = 0) text.remove_prefix(at);
  return text;
}

inline std::string_view TrimSpaceAfter(std::string_view text) {
  for (size_t at = text.size(); u_isUWhiteSpace(PreviousCodePoint(text, at));)
    text = text.substr(0, at);
  return text;
}

inline std::string_view TrimSpace(std::string_view text) {
  return TrimSpaceAfter(TrimSpaceBefore(text));
}

}  // namespace nearkin
