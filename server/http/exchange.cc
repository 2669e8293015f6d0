#include "server/http/exchange.h"

#include <absl/strings/ascii.h>

#include <charconv>

#include "indexer/input/streams/names.h"

namespace nearkin::server {

std::string_view Request::Header(std::string_view name) const {
  std::string_view found;
  for (const auto& [key, value] : headers) {
    if (EqualIgnoringCase(key, name)) found = Trim(value);
  }
  return found;
}

std::string PercentDecode(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    const char* digits = text.data() + i + 1;
    uint8_t byte = 0;
    const bool escape = text[i] == '%' && i + 2 < text.size() &&
                        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    decoded += escape ? static_cast<char>(byte) : text[i];
    if (escape) i += 2;
  }
  return decoded;
}

std::optional<std::string> HeaderParameter(std::string_view header, std::string_view name) {
  for (size_t at = header.find(';'); at < header.size(); at = header.find(';', at)) {
    const size_t equals = header.find_first_of("=;", ++at);
    if (equals == header.npos || header[equals] == ';') continue;
    const std::string_view key = Trim(header.substr(at, equals - at));
    std::string value;
    at = equals + 1;
    if (header.substr(at).starts_with('"')) {
      // Browsers leave a backslash as it is, so it escapes only a quote or itself.
      for (++at; at < header.size() && header[at] != '"'; ++at) {
        if (header.substr(at, 2) == "\\\"" || header.substr(at, 2) == "\\\\") ++at;
        value += header[at];
      }
    } else {
      value = Trim(header.substr(at, header.find(';', at) - at));
    }
    if (EqualIgnoringCase(key, name)) return value;
  }
  return std::nullopt;
}

std::string HeaderValue(std::string_view header) {
  std::string value(Trim(header.substr(0, header.find(';'))));
  absl::AsciiStrToLower(&value);
  return value;
}

}  // namespace nearkin::server
