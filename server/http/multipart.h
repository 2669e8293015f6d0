// Splits a multipart/form-data body (RFC 7578) as it arrives. libmicrohttpd's own reader runs only
// on a live connection, and takes some bodies that were cut short for whole ones.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/base/status.h"

namespace nearkin::server {

class MultipartReader {
 public:
  class Parts {
   public:
    virtual ~Parts() = default;
    virtual absl::Status BeginPart(std::string field, std::optional<std::string> file_name) = 0;
    virtual absl::Status AppendToPart(std::string_view bytes) = 0;
  };

  // `parts` must outlive this.
  MultipartReader(std::string_view boundary, Parts& parts);

  absl::Status Append(std::string_view bytes);
  // Fails unless the closing boundary has come.
  absl::Status Finish() const;

 private:
  enum class Place { kPreamble, kAfterBoundary, kContent, kEnd };

  // Each consumes from the front of `rest`, and gives whether more can be done with it.
  absl::StatusOr<bool> ReadContent(std::string_view& rest);
  absl::StatusOr<bool> ReadHeaders(std::string_view& rest);

  const std::string delimiter_;
  Parts& parts_;
  Place place_ = Place::kPreamble;
  std::string held_ = "\r\n";  // The first boundary has no line end of its own before it.
};

}  // namespace nearkin::server
