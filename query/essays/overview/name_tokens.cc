#include "query/essays/overview/name_tokens.h"

#include <absl/strings/ascii.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <optional>

#include "core/text/analyzer.h"
#include "core/text/characters.h"
#include "core/text/function_words.h"

namespace nearkin {
namespace {

using Shape = NameToken::Shape;

UChar32 Next(std::string_view text, uint32_t& at) {
  UChar32 c = 0;
  U8_NEXT_OR_FFFD(reinterpret_cast<const uint8_t*>(text.data()), at, text.size(), c);
  return c;
}

bool IsPassedOver(UChar32 c) {
  return c >= 0x80 && (u_getCombiningClass(c) != 0 ||
                       u_hasBinaryProperty(c, UCHAR_DEFAULT_IGNORABLE_CODE_POINT));
}

std::optional<Shape> ShapeOf(UChar32 c) {
  if (u_islower(c)) return Shape::kLower;
  if (u_isupper(c) || u_istitle(c)) return Shape::kCapital;
  if (u_isdigit(c)) return Shape::kNumber;
  if (!(U_GET_GC_MASK(c) & (U_GC_L_MASK | U_GC_M_MASK))) return {};
  const UCharDirection direction = u_charDirection(c);
  return direction == U_RIGHT_TO_LEFT || direction == U_RIGHT_TO_LEFT_ARABIC ? Shape::kPrefixed
                                                                             : Shape::kCaseless;
}

void AppendFolded(UChar32 c, std::string& key) {
  if (c < 0x80) {
    key += absl::ascii_tolower(static_cast<char>(c));
    return;
  }
  UErrorCode error = U_ZERO_ERROR;
  const icu::UnicodeString parts =
      icu::Normalizer2::getNFKDInstance(error)->normalize(icu::UnicodeString(c).foldCase(), error);
  icu::UnicodeString folded;
  for (int32_t i = 0; i < parts.length(); i = parts.moveIndex32(i, 1)) {
    const UChar32 part = parts.char32At(i);
    if (!IsPassedOver(part)) folded.append(static_cast<UChar32>(FoldLookAlike(part)));
  }
  folded.toUTF8String(key);
}

}  // namespace

std::vector<NameToken> NameTokens(std::string_view text) {
  std::vector<NameToken> tokens;
  std::optional<Shape> last;
  for (uint32_t at = 0; at < text.size();) {
    const uint32_t begin = at;
    const UChar32 c = Next(text, at);
    if (IsPassedOver(c)) {
      if (last) tokens.back().span.end = at;
      continue;
    }
    const std::optional<Shape> shape = ShapeOf(c);
    const bool continues = shape == last || (shape == Shape::kLower && last == Shape::kCapital);
    last = shape;
    if (!shape) continue;
    if (!continues) tokens.push_back({.span = {begin, at}, .shape = *shape});
    tokens.back().span.end = at;
    ++tokens.back().letters;
    AppendFolded(c, tokens.back().key);
  }
  return tokens;
}

std::string KeyOf(std::string_view text) {
  std::string key;
  for (const NameToken& token : NameTokens(text)) key += token.key;
  return key;
}

bool IsEverydayWord(std::string_view key) {
  Analyzer analyzer;
  analyzer.Analyze(key);
  return analyzer.words().size() == 1 && IsFunctionWord(analyzer.words().front());
}

std::vector<LetterStart> LetterStarts(std::string_view text, const NameToken& token) {
  std::vector<LetterStart> starts;
  std::string key;
  for (uint32_t at = token.span.begin; at < token.span.end;) {
    const uint32_t begin = at;
    const UChar32 c = Next(text, at);
    if (IsPassedOver(c)) continue;
    starts.push_back({begin, static_cast<uint32_t>(key.size())});
    AppendFolded(c, key);
  }
  starts.push_back({token.span.end, static_cast<uint32_t>(key.size())});
  return starts;
}

}  // namespace nearkin
