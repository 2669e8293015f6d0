// An HTTP response as a crawler stores it, and the header lines that WARC has in common with it.
#pragma once

#include <absl/functional/function_ref.h>

#include <optional>
#include <string>
#include <string_view>

#include "core/base/buffer.h"
#include "core/base/status.h"

namespace nearkin {

struct Headers {
  // Those that `bytes` begins with. Nothing if they do not end.
  static std::optional<Headers> At(std::string_view bytes);

  // Stops once `take` returns true. Views are of `text`, without the white space around them.
  void ForEach(absl::FunctionRef<bool(std::string_view name, std::string_view value)> take) const;
  // The first value of that name, in any letter case. Its data() is null if there is none.
  std::string_view Find(std::string_view name) const;

  std::string_view text;  // A first line, lines of "name: value", and an empty line.
};

struct HttpMessage {
  static HttpMessage OfResponse(std::string_view bytes);

  // What a file of its media type would end in, or "unknown" if it names none. Empty if the type is
  // no kind of document: a picture, a script, a style sheet.
  std::string_view Extension() const;
  // ICU's name for the character set that it names. Empty if there is none that ICU knows.
  std::string Charset() const;
  // The body without its chunks and compression: itself, or a view of `storage`.
  absl::StatusOr<std::string_view> Content(Buffer<char>& storage) const;

  Headers headers;
  std::string_view body;
  bool succeeded = false;
};

}  // namespace nearkin
