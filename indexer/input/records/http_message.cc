#include "indexer/input/records/http_message.h"

#include <algorithm>
#include <charconv>

#include "indexer/input/formats/extract.h"
#include "indexer/input/streams/encoding.h"
#include "indexer/input/streams/names.h"
#include "indexer/input/streams/source.h"

namespace nearkin {
namespace {

// With its line end, if it has one.
std::string_view TakeLine(std::string_view& bytes) {
  const std::string_view line = bytes.substr(0, std::min(bytes.find('\n'), bytes.size() - 1) + 1);
  bytes.remove_prefix(line.size());
  return line;
}

std::optional<size_t> TakeChunkSize(std::string_view& bytes) {
  const std::string_view line = TakeLine(bytes);
  const std::string_view digits = Trim(line.substr(0, line.find(';')));
  size_t size = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), size, 16);
  if (error != std::errc() || end != digits.data() + digits.size()) return std::nullopt;
  return size;
}

absl::Status JoinChunks(std::string_view bytes, Buffer<char>& joined) {
  for (joined.clear();;) {
    const std::optional<size_t> size = TakeChunkSize(bytes);
    if (size == size_t{0}) return absl::OkStatus();
    if (!size || *size > bytes.size()) break;
    Append(joined, bytes.substr(0, *size));
    bytes.remove_prefix(*size);
    if (!Trim(TakeLine(bytes)).empty()) break;
  }
  return BadInput("the page's chunks are damaged or cut off. Fetch it again.");
}

}  // namespace

std::optional<Headers> Headers::At(std::string_view bytes) {
  for (std::string_view rest = bytes; !rest.empty();) {
    const std::string_view line = TakeLine(rest);
    if (line == "\r\n" || line == "\n") return Headers{bytes.substr(0, bytes.size() - rest.size())};
  }
  return std::nullopt;
}

void Headers::ForEach(absl::FunctionRef<bool(std::string_view, std::string_view)> take) const {
  std::string_view rest = text;
  for (TakeLine(rest); !rest.empty();) {
    const std::string_view line = TakeLine(rest);
    const size_t colon = line.find(':');
    // A line that begins with white space continues the one before.
    if (colon == line.npos || line[0] == ' ' || line[0] == '\t') continue;
    const std::string_view value = line.substr(colon + 1);
    if (take(Trim(line.substr(0, colon)), Trim(value).empty() ? value.substr(0, 0) : Trim(value)))
      return;
  }
}

std::string_view Headers::Find(std::string_view name) const {
  std::string_view found;
  ForEach([&](std::string_view other, std::string_view value) {
    if (EqualIgnoringCase(name, other)) found = value;
    return found.data() != nullptr;
  });
  return found;
}

HttpMessage HttpMessage::OfResponse(std::string_view bytes) {
  while (const std::optional<Headers> headers = Headers::At(bytes)) {
    const std::string_view status = Trim(bytes.substr(std::min(bytes.find(' '), bytes.size()), 5));
    bytes.remove_prefix(headers->text.size());
    // "100 Continue" and the like come before the real response.
    if (status.starts_with('1') && bytes.starts_with("HTTP/")) continue;
    return {*headers, bytes, status.starts_with("200") || status.starts_with("203")};
  }
  return {};
}

std::string_view HttpMessage::Extension() const {
  constexpr std::pair<std::string_view, std::string_view> kKinds[] = {
      {"", "unknown"},
      {"text/html", "html"},
      {"application/xhtml+xml", "html"},
      {"text/plain", "txt"},
      {"text/markdown", "md"},
      {"application/pdf", "pdf"},
      {"application/rtf", "rtf"},
      {"application/msword", "doc"},
      {"application/vnd.openxmlformats-officedocument.wordprocessingml.document", "docx"},
      {"application/vnd.oasis.opendocument.text", "odt"}};
  const std::string_view type = headers.Find("Content-Type");
  for (const auto& [name, extension] : kKinds) {
    if (!EqualIgnoringCase(Trim(type.substr(0, type.find_first_of(";,"))), name)) continue;
    return name.empty() && BeginsAsHtml(body) ? "html" : extension;
  }
  return "";
}

std::string HttpMessage::Charset() const {
  constexpr std::string_view kKey = "charset=";
  std::string_view rest = headers.Find("Content-Type");
  while (!rest.empty() && !EqualIgnoringCase(rest.substr(0, kKey.size()), kKey))
    rest.remove_prefix(1);
  rest.remove_prefix(std::min(rest.find_first_not_of("\"' ", kKey.size()), rest.size()));
  const std::string name(rest.substr(0, rest.find_first_of("\"';, ")));
  const std::string known = DeclaredEncoding("", name).value_or(Encoding{}).name;
  // As in browsers.
  return known == "ISO-8859-1" || known == "US-ASCII" ? "windows-1252" : known;
}

absl::StatusOr<std::string_view> HttpMessage::Content(Buffer<char>& storage) const {
  // Some crawlers store the body decoded and keep the headers, so the bytes have a say.
  std::string_view content = body;
  if (std::string_view first = body;
      !headers.Find("Transfer-Encoding").empty() && TakeChunkSize(first)) {
    NK_RETURN_IF_ERROR(JoinChunks(body, storage));
    content = View(storage);
  }
  const std::string_view coding = headers.Find("Content-Encoding");
  std::unique_ptr<Source> source;
  if (RecogniseCompression(content) != Compression::kNone) {
    source = Source::Decompress(Source::Of(content));
  } else if (coding.empty() || content.empty() || IsUtf8(content) || BeginsAsHtml(content)) {
    return content;
  } else if (EqualIgnoringCase(coding, "deflate")) {
    source = Source::Decompress(Source::Of(content), Decompressor::ForDeflate(content));
  } else if (EqualIgnoringCase(coding, "br")) {
    return BadInput("the page is compressed with Brotli. Crawl without br in Accept-Encoding.");
  } else {
    return content;
  }
  Buffer<char> decompressed;
  NK_RETURN_IF_ERROR(source->ReadAll(decompressed));
  storage.swap(decompressed);
  return View(storage);
}

}  // namespace nearkin
