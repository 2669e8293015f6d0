#include "indexer/input/formats/xml.h"

#include <expat.h>

#include <memory>

#include "indexer/input/limits.h"

namespace nearkin {
namespace {

std::string_view LocalName(std::string_view name) { return name.substr(name.find(':') + 1); }

struct Parse {
  XML_Parser parser;
  XmlHandler& handler;
  size_t depth = 0;
  size_t skipped = 0;  // Open elements that the handler does not want.
};

}  // namespace

std::string_view XmlAttributes::operator[](std::string_view name) const {
  for (const char** pair = pairs_; *pair != nullptr; pair += 2) {
    if (LocalName(pair[0]) == name) return pair[1];
  }
  return "";
}

absl::Status TooDeep() {
  return OverLimit("its markup is nested deeper than the limit of {}. Save it as plain text.",
                   kMaxMarkupDepth);
}

absl::Status ParseXml(std::string_view xml, XmlHandler& handler) {
  const std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser(
      XML_ParserCreate(nullptr), XML_ParserFree);
  Parse state{parser.get(), handler};
  XML_SetUserData(parser.get(), &state);
  XML_SetElementHandler(
      parser.get(),
      [](void* data, const char* name, const char** pairs) {
        Parse& parse = *static_cast<Parse*>(data);
        if (++parse.depth > kMaxMarkupDepth) XML_StopParser(parse.parser, /*resumable=*/false);
        if (parse.skipped > 0 || !parse.handler.Open(LocalName(name), XmlAttributes(pairs))) {
          ++parse.skipped;
        }
      },
      [](void* data, const char* name) {
        Parse& parse = *static_cast<Parse*>(data);
        --parse.depth;
        if (parse.skipped == 0) return parse.handler.Close(LocalName(name));
        --parse.skipped;
      });
  XML_SetCharacterDataHandler(parser.get(), [](void* data, const char* text, int size) {
    Parse& parse = *static_cast<Parse*>(data);
    if (parse.skipped == 0) parse.handler.Text({text, static_cast<size_t>(size)});
  });
  // No document format declares entities, and they can expand a hundredfold.
  XML_SetEntityDeclHandler(parser.get(), [](void* data, auto...) {
    XML_SetCharacterDataHandler(static_cast<Parse*>(data)->parser, nullptr);
    XML_StopParser(static_cast<Parse*>(data)->parser, /*resumable=*/false);
  });
  if (XML_Parse(parser.get(), xml.data(), static_cast<int>(xml.size()), true) == XML_STATUS_OK) {
    return absl::OkStatus();
  }
  if (state.depth >= kMaxMarkupDepth) return TooDeep();
  return BadInput("the document is damaged ({}). Open it and save it again.",
                  XML_ErrorString(XML_GetErrorCode(parser.get())));
}

}  // namespace nearkin
