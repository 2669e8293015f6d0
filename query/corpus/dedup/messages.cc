#include "query/corpus/dedup/messages.h"

namespace nearkin {
namespace {

void PutProvenance(std::string& out, const Provenance& origin) {
  PutVarint(out, origin.number);
  PutString(out, origin.id);
  PutString(out, origin.file);
  PutVarint(out, origin.line);
  PutVarint(out, origin.raw_bytes);
}

Provenance ReadProvenance(ByteReader& in) {
  return {in.Varint(), in.String(), in.String(), in.Varint(), in.Varint()};
}

}  // namespace

Member Member::Decode(std::string_view bytes) {
  ByteReader in(bytes);
  Member member = {ReadProvenance(in), in.Fixed<bool>()};
  member.setting = in.Varint();
  member.vector = in.String();
  member.text = in.rest();
  return member;
}

void Member::Encode(std::string& out) const {
  PutProvenance(out, origin);
  PutFixed(out, reference);
  PutVarint(out, setting);
  PutString(out, vector);
  out.append(text);
}

Verdict Verdict::Decode(std::string_view bytes) {
  ByteReader in(bytes);
  return {in.Fixed<Kind>(),   ReadProvenance(in), ReadProvenance(in),
          in.Fixed<double>(), in.Fixed<Span>(),   in.Fixed<bool>()};
}

void Verdict::Encode(std::string& out) const {
  PutFixed(out, kind);
  PutProvenance(out, document);
  PutProvenance(out, other);
  PutFixed(out, similarity);
  PutFixed(out, span);
  PutFixed(out, reference);
}

}  // namespace nearkin
