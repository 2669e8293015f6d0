// Short lists of words, written as one string with a space before and after each word.
#pragma once

#include <string>
#include <string_view>
#include <type_traits>

namespace nearkin {

template <typename Char>
bool Among(std::basic_string_view<Char> list,
           std::type_identity_t<std::basic_string_view<Char>> word) {
  constexpr Char kSpace = ' ';
  return word.find(kSpace) == word.npos &&
         list.find(kSpace + std::basic_string<Char>(word) + kSpace) != list.npos;
}

}  // namespace nearkin
