#include "query/corpus/trim/messages.h"

#include <algorithm>

#include "core/base/hash.h"

namespace nearkin {

// A braced list is evaluated from left to right, so each decoder reads the members in their order.

PassagePlace PassagePlace::Decode(ByteReader& in) {
  return {in.String(), in.String(), in.Varint(), in.Fixed<Span>()};
}

void PassagePlace::Encode(std::string& out) const {
  PutString(out, id);
  PutString(out, file);
  PutVarint(out, line);
  PutFixed(out, span);
}

Question Question::Decode(std::string_view bytes) {
  ByteReader in(bytes);
  return {in.Fixed<Kind>(), in.Fixed<uint64_t>(), in.Fixed<uint32_t>(),
          in.String(),      in.Varint(),          in.Varint()};
}

void Question::Encode(std::string& out) const {
  PutFixed(out, kind);
  PutFixed(out, position);
  PutFixed(out, words);
  PutString(out, spelling);
  PutVarint(out, serial);
  PutVarint(out, uses);
}

PendingCut PendingCut::Decode(std::string_view bytes) {
  ByteReader in(bytes);
  return {PassagePlace::Decode(in), in.Fixed<uint32_t>(), in.Varint(),
          in.Fixed<bool>(),         in.Fixed<bool>(),     in.String()};
}

void PendingCut::Encode(std::string& out) const {
  place.Encode(out);
  PutFixed(out, words);
  PutVarint(out, serial);
  PutFixed(out, boilerplate);
  PutFixed(out, loop);
  PutString(out, context);
}

RecordFate RecordFate::Decode(std::string_view bytes) {
  ByteReader in(bytes);
  RecordFate fate = {in.Varint(), in.Fixed<Kind>(), in.Fixed<uint32_t>()};
  while (!in.done()) fate.cuts.push_back({in.Fixed<Span>(), in.Fixed<bool>()});
  return fate;
}

std::pair<uint64_t, RecordFate::Kind> RecordFate::Head(std::string_view bytes) {
  ByteReader in(bytes);
  return {in.Varint(), in.Fixed<Kind>()};
}

void RecordFate::Encode(std::string& out) const {
  PutVarint(out, record);
  PutFixed(out, kind);
  PutFixed(out, checksum);
  for (const TextCut& cut : cuts) {
    PutFixed(out, cut.span);
    PutFixed(out, cut.space);
  }
}

uint32_t TextChecksum(std::string_view text) { return static_cast<uint32_t>(HashBytes(text)); }

CommonPassage CommonPassage::Decode(std::string_view bytes) {
  ByteReader in(bytes);
  return {in.Varint(), in.Fixed<uint32_t>(), std::string(in.String()),
          PassageInContext::Decode(in)};
}

void CommonPassage::Encode(std::string& out) const {
  PutVarint(out, cuts);
  PutFixed(out, words);
  PutString(out, place);
  text.Encode(out);
}

bool IsAmongCommonest(const CommonPassage& passage, const std::vector<CommonPassage>& commonest) {
  return commonest.size() < CommonPassage::kListed || passage.Outranks(commonest.back());
}

void AddToCommonest(CommonPassage passage, std::vector<CommonPassage>& commonest) {
  const auto place = std::ranges::upper_bound(commonest, passage, &CommonPassage::Outranks);
  commonest.insert(place, std::move(passage));
  if (commonest.size() > CommonPassage::kListed) commonest.pop_back();
}

}  // namespace nearkin
