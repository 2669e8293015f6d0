#include "indexer/input/formats/metadata.h"

#include <algorithm>

#include "indexer/input/streams/encoding.h"

namespace nearkin {
namespace {

void ReadProperties(pugi::xml_node properties, TextBuilder& out) {
  constexpr std::string_view kNames[] = {"creator", "lastModifiedBy", "initial-creator", "Author",
                                         "LastAuthor"};
  for (const pugi::xml_node property : properties) {
    if (std::ranges::count(kNames, Name(property)) > 0) out.AddAuthor(property.child_value());
  }
}

// A set of properties ([MS-OLEPS]) is its size, a count, and that many pairs of an id and an
// offset. At the offset stand a type and the value, which this gives with all that follows it.
std::string_view PropertyValue(std::string_view set, uint32_t id) {
  const std::string_view pairs = BytesAt(set, 8, size_t{8} * NumberAt(set, 4, 4));
  for (size_t at = 0; at < pairs.size(); at += 8) {
    if (NumberAt(pairs, at, 4) == id) return BytesAt(set, size_t{4} + NumberAt(pairs, at + 4, 4));
  }
  return {};
}

}  // namespace

void ReadAuthors(Package& package, TextBuilder& out) {
  ReadProperties(package.Xml("docProps/core.xml").value_or(pugi::xml_node()), out);
  ReadAuthors(package.Xml("meta.xml").value_or(pugi::xml_node()), out);
}

void ReadAuthors(pugi::xml_node document, TextBuilder& out) {
  ReadProperties(Child(document, "meta"), out);
  ReadProperties(Child(document, "DocumentProperties"), out);
}

void ReadAuthors(const CompoundFile& file, TextBuilder& out) {
  constexpr size_t kFirstSetAt = 44;
  constexpr uint32_t kCodePage = 1, kAuthor = 4, kLastAuthor = 8;
  const std::string stream = file.Read("\5SummaryInformation");
  const std::string_view set = BytesAt(stream, NumberAt(stream, kFirstSetAt, 4));
  const std::string encoding = EncodingOfCodePage(NumberAt(PropertyValue(set, kCodePage), 0, 2));
  for (const uint32_t id : {kAuthor, kLastAuthor}) {
    const std::string_view value = PropertyValue(set, id);
    std::string decoded;
    out.AddAuthor(Decode(BytesAt(value, 4, NumberAt(value, 0, 4)), encoding, decoded));
  }
}

}  // namespace nearkin
