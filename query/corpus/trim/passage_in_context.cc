#include "query/corpus/trim/passage_in_context.h"

#include "core/text/utf8.h"

namespace nearkin {
namespace {

constexpr size_t kContextBytes = 160;
constexpr size_t kPassageEndBytes = 300;

// At most `bytes` of the end of `text`.
std::string AbridgeStart(std::string_view text, size_t bytes) {
  if (text.size() <= bytes) return std::string(text);
  text.remove_prefix(text.size() - bytes);
  while (IsContinuationByte(text.front())) text.remove_prefix(1);
  return std::string("…").append(text);
}

}  // namespace

PassageInContext PassageInContext::Of(std::string_view text, Span passage) {
  const std::string_view whole = text.substr(passage.begin, passage.size());
  return {AbridgeStart(text.substr(0, passage.begin), kContextBytes),
          whole.size() <= 3 * kPassageEndBytes
              ? std::string(whole)
              : Abridge(whole, kPassageEndBytes) + " " + AbridgeStart(whole, kPassageEndBytes),
          Abridge(text.substr(passage.end), kContextBytes)};
}

PassageInContext PassageInContext::Decode(ByteReader& in) {
  return {std::string(in.String()), std::string(in.String()), std::string(in.String())};
}

void PassageInContext::Encode(std::string& out) const {
  for (const std::string* part : {&before, &passage, &after}) PutString(out, *part);
}

}  // namespace nearkin
