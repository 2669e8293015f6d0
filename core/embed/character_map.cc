#include "core/embed/character_map.h"

#include <absl/strings/escaping.h>
#include <unicode/ubrk.h>
#include <unicode/utext.h>

#include <algorithm>
#include <new>

#include "core/base/bytes.h"
#include "core/text/code_points.h"

namespace nearkin {
namespace {

constexpr size_t kLongestWholeGrapheme = 5;  // In bytes.

// A unit of the trie is a leaf, with its top bit set and a value, or else a node: its byte, whether
// a key ends there, and where its children are.
constexpr uint32_t kLeaf = 1U << 31;
constexpr uint32_t kEndsKey = 1U << 8;
constexpr uint32_t kFarChildren = 1U << 9;

uint32_t ChildrenOf(uint32_t unit) { return (unit >> 10) << (unit & kFarChildren ? 8 : 0); }

}  // namespace

std::optional<CharacterMap> CharacterMap::Decode(std::string_view base64) {
  std::string bytes;
  if (!absl::Base64Unescape({base64.data(), base64.size()}, &bytes)) return std::nullopt;
  ByteReader reader(bytes);
  const auto trie = BytesAs<uint32_t>(reader.Bytes(reader.Fixed<uint32_t>()));
  if (trie.empty()) return std::nullopt;
  CharacterMap map;
  map.trie_.assign(trie.begin(), trie.end());
  map.replacements_ = reader.rest();
  return map;
}

std::optional<std::string_view> CharacterMap::FindReplacement(std::string_view text) const {
  size_t at = ChildrenOf(trie_[0]);
  for (const uint8_t byte : text) {
    at ^= byte;
    if (byte == 0 || at >= trie_.size() || (trie_[at] & (kLeaf | 0xFF)) != byte) break;
    const uint32_t unit = trie_[at];
    at ^= ChildrenOf(unit);
    if ((unit & kEndsKey) && at < trie_.size())
      return replacements_.c_str() + std::min<size_t>(trie_[at] & ~kLeaf, replacements_.size());
  }
  return std::nullopt;
}

void CharacterMap::AppendGrapheme(std::string_view grapheme, std::string& out) const {
  if (grapheme.size() <= kLongestWholeGrapheme) {
    if (const auto replacement = FindReplacement(grapheme)) {
      out += *replacement;
      return;
    }
  }
  for (size_t begin = 0, end = 0; begin < grapheme.size(); begin = end) {
    NextCodePoint(grapheme, end);
    const std::string_view character = grapheme.substr(begin, end - begin);
    out += FindReplacement(character).value_or(character);
  }
}

std::string CharacterMap::Apply(std::string_view text) const {
  std::string out;
  if (std::ranges::all_of(text, [](uint8_t c) { return c < 0x80 && c != '\r'; })) {
    for (const char& c : text) AppendGrapheme({&c, 1}, out);
    return out;
  }
  UErrorCode error = U_ZERO_ERROR;
  const icu::LocalUBreakIteratorPointer graphemes(
      ubrk_open(UBRK_CHARACTER, "", nullptr, 0, &error));
  const icu::LocalUTextPointer view(
      utext_openUTF8(nullptr, text.data(), static_cast<int64_t>(text.size()), &error));
  if (U_FAILURE(error)) throw std::bad_alloc();
  ubrk_setUText(graphemes.getAlias(), view.getAlias(), &error);
  for (int32_t begin = 0, end; (end = ubrk_next(graphemes.getAlias())) != UBRK_DONE; begin = end)
    AppendGrapheme(text.substr(begin, end - begin), out);
  return out;
}

}  // namespace nearkin
