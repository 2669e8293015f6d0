#include "indexer/input/streams/encoding.h"

#include <magic.h>
#include <simdjson.h>
#include <unicode/ucnv.h>
#include <unicode/utf8.h>

#include <array>
#include <memory>
#include <vector>

namespace nearkin {
namespace {

constexpr std::string_view kReplacement = "\uFFFD";

icu::LocalUConverterPointer OpenConverter(const std::string& name) {
  UErrorCode error = U_ZERO_ERROR;
  return icu::LocalUConverterPointer(ucnv_open(name.c_str(), &error));
}

void Convert(std::string_view bytes, UConverter* from, UConverter* to, std::string& out) {
  out.clear();
  if (bytes.empty()) return;
  std::array<UChar, 1024> pivot;
  std::array<char, 8192> chunk;
  UChar* pivot_read = pivot.data();
  UChar* pivot_write = pivot.data();
  const char* next = bytes.data();
  for (bool first = true;; first = false) {
    UErrorCode error = U_ZERO_ERROR;
    char* end = chunk.data();
    ucnv_convertEx(to, from, &end, chunk.data() + chunk.size(), &next, bytes.data() + bytes.size(),
                   pivot.data(), &pivot_read, &pivot_write, pivot.data() + pivot.size(), first,
                   /*flush=*/true, &error);
    out.append(chunk.data(), end);
    if (error != U_BUFFER_OVERFLOW_ERROR) return;
  }
}

// The offsets in `bytes` of ascending offsets in their decoded text.
void ToStored(std::string_view bytes, UConverter* from, std::vector<size_t>& offsets) {
  const char* next = bytes.data();
  const char* const end = next + bytes.size();
  size_t decoded = 0;
  for (size_t& offset : offsets) {
    for (UErrorCode error = U_ZERO_ERROR; decoded < offset && next < end && U_SUCCESS(error);) {
      const UChar32 character = ucnv_getNextUChar(from, &next, end, &error);
      decoded += U8_LENGTH(character);
    }
    offset = next - bytes.data();
  }
}

}  // namespace

void ForEachSequence(std::string_view bytes,
                     absl::FunctionRef<void(std::string_view, bool)> visit) {
  const auto* data = reinterpret_cast<const uint8_t*>(bytes.data());
  for (size_t at = 0; at < bytes.size();) {
    const size_t begin = at;
    UChar32 character;
    U8_NEXT(data, at, bytes.size(), character);
    visit(bytes.substr(begin, at - begin), character >= 0);
  }
}

bool IsUtf8(std::string_view bytes) { return simdjson::validate_utf8(bytes.data(), bytes.size()); }

std::string EscapeName(std::string_view bytes) {
  if (IsUtf8(bytes)) return std::string(bytes);
  std::string name;
  ForEachSequence(bytes, [&](std::string_view sequence, bool valid) {
    if (valid) name += sequence;
    for (size_t i = 0; !valid && i < sequence.size(); ++i) {
      name += fmt::format("\\x{:02X}", static_cast<uint8_t>(sequence[i]));
    }
  });
  return name;
}

absl::StatusOr<Encoding> DeclaredEncoding(std::string_view head, const std::string& asked) {
  if (!asked.empty() && OpenConverter(asked).isNull()) {
    return BadRequest("`encoding` {} is not known. Give a name such as utf-8 or windows-1251.",
                      asked);
  }
  UErrorCode error = U_ZERO_ERROR;
  int32_t mark = 0;
  const char* marked =
      ucnv_detectUnicodeSignature(head.data(), std::min<size_t>(head.size(), 4), &mark, &error);
  // ICU also knows the marks of UTF-7 and others that ordinary text can begin with.
  if (marked == nullptr || static_cast<uint8_t>(head[head[0] == 0 ? mark - 1 : 0]) < 0xEF) {
    if (asked.empty()) return Encoding{};
    error = U_ZERO_ERROR;
    marked = ucnv_getName(OpenConverter(asked).getAlias(), &error);
    mark = 0;
  }
  Encoding encoding{.name = marked, .mark = static_cast<size_t>(mark)};
  if (encoding.name == "UTF-16" || encoding.name == "UTF-32") {
    encoding.name += head.starts_with('\0') ? "BE" : "LE";
  }
  if (encoding.name.starts_with("UTF-16")) encoding.unit = 2;
  if (encoding.name.starts_with("UTF-32")) encoding.unit = 4;
  encoding.big_endian = encoding.name.ends_with("BE");
  return encoding;
}

std::string RecogniseEncoding(std::string_view bytes) {
  thread_local const auto magic = [] {
    std::unique_ptr<magic_set, decltype(&magic_close)> cookie(
        magic_open(MAGIC_MIME_ENCODING | MAGIC_NO_CHECK_COMPRESS), magic_close);
    if (!cookie) throw std::bad_alloc();
    magic_load(cookie.get(), "/dev/null");  // Encodings need none of its patterns.
    return cookie;
  }();
  // It reads only the start of what it is given, so begin where ASCII ends.
  while (bytes.size() > 2 && static_cast<int8_t>(bytes[0] | bytes[1]) >= 0) bytes.remove_prefix(1);
  const char* name = magic_buffer(magic.get(), bytes.data(), bytes.size());
  // Its names for 8-bit text all mean Windows-1252, which holds the letters of Latin-1.
  const std::string_view named = name == nullptr ? "" : name;
  return named == "iso-8859-1" || named == "unknown-8bit" ? "windows-1252" : "UTF-8";
}

std::string_view Decode(std::string_view bytes, const std::string& encoding, std::string& storage,
                        size_t* replaced) {
  if (replaced != nullptr) *replaced = 0;
  if ((encoding.empty() || encoding == "UTF-8") && IsUtf8(bytes)) return bytes;
  const auto from = OpenConverter(encoding.empty() ? RecogniseEncoding(bytes) : encoding);
  Convert(bytes, from.getAlias(), OpenConverter("UTF-8").getAlias(), storage);
  for (size_t at = 0; replaced != nullptr; ++at, ++*replaced) {
    at = storage.find(kReplacement, at);
    if (at == std::string::npos) break;
  }
  return storage;
}

std::string Encode(std::string_view text, const std::string& encoding) {
  if (encoding.empty() || encoding == "UTF-8") return std::string(text);
  const auto to = OpenConverter(encoding);
  UErrorCode error = U_ZERO_ERROR;
  ucnv_setFromUCallBack(to.getAlias(), UCNV_FROM_U_CALLBACK_ESCAPE, UCNV_ESCAPE_JAVA, nullptr,
                        nullptr, &error);
  std::string bytes;
  Convert(text, OpenConverter("UTF-8").getAlias(), to.getAlias(), bytes);
  return bytes;
}

std::string Splice(std::string_view text, std::span<const Replacement> replacements) {
  std::string result;
  result.reserve(text.size());
  size_t copied = 0;
  for (const auto& [span, with] : replacements) {
    result.append(text.substr(copied, span.begin - copied)).append(with);
    copied = span.end;
  }
  return result.append(text.substr(copied));
}

std::string SpliceEncoded(std::string_view bytes, const std::string& encoding,
                          std::span<const Replacement> replacements) {
  std::string storage;
  const std::string_view text = Decode(bytes, encoding, storage);
  std::string wanted = Splice(text, replacements);
  if (text.data() == bytes.data()) return wanted;
  const std::string name = encoding.empty() ? RecogniseEncoding(bytes) : encoding;
  std::vector<size_t> offsets;
  for (const auto& [span, with] : replacements)
    offsets.insert(offsets.end(), {span.begin, span.end});
  ToStored(bytes, OpenConverter(name).getAlias(), offsets);
  std::vector<Replacement> stored;
  for (size_t i = 0; i < replacements.size(); ++i) {
    stored.push_back(
        {{static_cast<uint32_t>(offsets[2 * i]), static_cast<uint32_t>(offsets[2 * i + 1])},
         Encode(replacements[i].with, name)});
  }
  std::string result = Splice(bytes, stored);
  // In ISO 2022 and the like, a cut can take away the escape that the bytes after it depend on.
  return Decode(result, name, storage) == wanted ? result : Encode(wanted, name);
}

}  // namespace nearkin
