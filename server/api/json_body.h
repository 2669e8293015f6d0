// Takes a request's JSON apart, so that each part goes to the parser that the command uses for it:
// options to ReadField(), and documents to the reader of JSON Lines.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/status.h"
#include "indexer/input/streams/input.h"
#include "indexer/new_document.h"

namespace nearkin::server {

inline constexpr size_t kMostJsonDepth = 64;
inline constexpr size_t kMostJsonParts = 100'000;

// Both as they are spelled. An array's elements have no name.
struct JsonPart {
  std::string_view name;
  std::string_view value;
};

// The members of an object, or the elements of an array. It checks the punctuation between them and
// how deep they are, and leaves the rest to their parsers.
absl::StatusOr<std::vector<JsonPart>> SplitJson(std::string_view json);

// These take views of a Request's body, past whose end a parser may read a little.

// The text and the vector of `object`, as views that last until the thread's next call of any.
absl::StatusOr<NewDocument> ReadQuery(std::string_view object, const InputOptions& options);

// Appends `object` to a document batch. Without an id of its own, it gets `fallback_id`, or is
// refused if that is empty.
absl::Status ReadDocument(std::string_view object, const InputOptions& options,
                          std::string_view fallback_id, std::string& batch);

// The same for each of the member `name`, an array. If `numbered`, its place is the fallback.
absl::StatusOr<std::string> ReadDocuments(std::string_view name, std::string_view array,
                                          InputOptions options, bool numbered);

}  // namespace nearkin::server
