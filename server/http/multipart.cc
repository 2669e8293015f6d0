#include "server/http/multipart.h"

#include <absl/strings/str_replace.h>

#include <algorithm>
#include <cstring>

#include "indexer/input/streams/names.h"
#include "server/http/exchange.h"

namespace nearkin::server {
namespace {

constexpr size_t kMostHeaderBytes = 8 << 10;

// RFC 7578 rules `filename*` out, but .NET sends a name that is not ASCII readably only there.
std::optional<std::string> FileName(std::string_view disposition) {
  const std::optional<std::string> extended = HeaderParameter(disposition, "filename*");
  if (!extended) {
    std::optional<std::string> name = HeaderParameter(disposition, "filename");
    // Browsers and curl write a quotation mark so, and leave a percent sign as it is.
    if (name) absl::StrReplaceAll({{"%22", "\""}}, &*name);
    return name;
  }
  const size_t language = extended->find('\'') + 1;
  return PercentDecode(std::string_view(*extended).substr(extended->find('\'', language) + 1));
}

}  // namespace

MultipartReader::MultipartReader(std::string_view boundary, Parts& parts)
    : delimiter_(fmt::format("\r\n--{}", boundary)), parts_(parts) {}

absl::Status MultipartReader::Append(std::string_view bytes) {
  std::string_view rest = held_.append(bytes);
  for (bool more = true; more && place_ != Place::kEnd;) {
    NK_ASSIGN_OR_RETURN(more,
                        place_ == Place::kAfterBoundary ? ReadHeaders(rest) : ReadContent(rest));
  }
  held_.erase(0, place_ == Place::kEnd ? held_.size() : held_.size() - rest.size());
  return absl::OkStatus();
}

absl::Status MultipartReader::Finish() const {
  if (place_ == Place::kEnd) return absl::OkStatus();
  return BadRequest("the multipart body ends before its closing boundary. Send it again.");
}

absl::StatusOr<bool> MultipartReader::ReadContent(std::string_view& rest) {
  const auto* found = static_cast<const char*>(
      memmem(rest.data(), rest.size(), delimiter_.data(), delimiter_.size()));
  // The last bytes may be the start of a delimiter.
  const size_t size = found != nullptr ? found - rest.data()
                                       : rest.size() - std::min(rest.size(), delimiter_.size());
  if (place_ == Place::kContent) NK_RETURN_IF_ERROR(parts_.AppendToPart(rest.substr(0, size)));
  rest.remove_prefix(size);
  if (found == nullptr) return false;
  rest.remove_prefix(delimiter_.size());
  place_ = Place::kAfterBoundary;
  return true;
}

absl::StatusOr<bool> MultipartReader::ReadHeaders(std::string_view& rest) {
  if (rest.starts_with("--")) {
    place_ = Place::kEnd;
    return false;
  }
  const size_t end = rest.substr(0, kMostHeaderBytes).find("\r\n\r\n");
  if (end == rest.npos) {
    if (rest.size() < kMostHeaderBytes) return false;
    return BadRequest("a part's headers are longer than {} bytes.", kMostHeaderBytes);
  }
  std::string_view disposition;
  for (std::string_view lines = rest.substr(0, end + 2); !lines.empty();) {
    const std::string_view line = lines.substr(0, lines.find("\r\n"));
    lines.remove_prefix(line.size() + 2);
    if (EqualIgnoringCase(line.substr(0, line.find(':')), "content-disposition"))
      disposition = line;
  }
  std::optional<std::string> field = HeaderParameter(disposition, "name");
  if (!field) return BadRequest("a part has no name in its Content-Disposition header.");
  NK_RETURN_IF_ERROR(parts_.BeginPart(*std::move(field), FileName(disposition)));
  rest.remove_prefix(end + 4);
  place_ = Place::kContent;
  return true;
}

}  // namespace nearkin::server
