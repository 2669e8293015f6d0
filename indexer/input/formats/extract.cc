#include "indexer/input/formats/extract.h"

#include <algorithm>

#include "indexer/input/encoding.h"
#include "indexer/input/names.h"

namespace nearkin {

Container RecogniseContainer(std::string_view head) {
  using namespace std::string_view_literals;
  if (head.starts_with("%PDF-")) return Container::kPdf;
  if (head.starts_with("{\\rtf")) return Container::kRtf;
  if (head.starts_with("\xD0\xCF\x11\xE0")) return Container::kOle;
  if (head.starts_with("PK\3\4") || head.starts_with("PK\5\6")) return Container::kZip;
  if (head.starts_with("PAR1\x15")) return Container::kParquet;
  return Container::kNone;
}

bool IsPackage(std::string_view) { return true; }

bool BeginsAsHtml(std::string_view text) {
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"<!doctype html", "<html"},
      [&](auto tag) { return EqualIgnoringCase(text.substr(0, tag.size()), tag); });
}

bool HasDocumentExtension(std::string_view path) { return Extension(path) == "txt"; }

bool LooksBinary(std::string_view text) {
  text = text.substr(0, 2048);
  const size_t controls = std::ranges::count_if(
      text, [](unsigned char c) { return c < '\t' || (c > '\r' && c < '\x1A'); });
  // Text scraped from the web can be an eighth control characters. Binary data has either more, or
  // many bytes outside ASCII as well.
  const size_t high = std::ranges::count_if(text, [](unsigned char c) { return c >= 0x80; });
  return controls > 2 && controls * (4 * high > text.size() ? 32 : 4) > text.size();
}

absl::Status NotText() {
  return BadInput("not text in a known format. If it is UTF-16, say so with --encoding.");
}

absl::Status Extract(std::string_view, std::string_view bytes, const std::string& encoding,
                     Extraction& out) {
  if (RecogniseContainer(bytes) != Container::kNone) return NotText();
  NK_ASSIGN_OR_RETURN(const Encoding declared, DeclaredEncoding(bytes, encoding));
  out.text = Decode(bytes.substr(declared.mark), declared.name, out.storage);
  return LooksBinary(out.text) ? NotText() : absl::OkStatus();
}

}  // namespace nearkin
