// SentencePiece's table of replacements, such as "ﬁ" by "fi". In base 64:
//   fixed32       the size of the trie
//   trie          a double array of 32-bit units, from a text's bytes to a replacement's offset
//   replacements  each ended by a zero byte
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nearkin {

class CharacterMap {
 public:
  static std::optional<CharacterMap> Decode(std::string_view base64);

  // As Hugging Face's tokenizers do it, which is not quite as SentencePiece does: a short grapheme
  // is replaced whole if any start of it is in the table, and others by code points.
  std::string Apply(std::string_view text) const;

 private:
  // For the shortest start of `text` that has one.
  std::optional<std::string_view> FindReplacement(std::string_view text) const;
  void AppendGrapheme(std::string_view grapheme, std::string& out) const;

  std::vector<uint32_t> trie_;
  std::string replacements_;
};

}  // namespace nearkin
