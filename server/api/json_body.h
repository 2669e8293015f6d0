// Takes a request's JSON apart, so that each part goes to the parser that the command uses for it:
// options to ReadField(), and documents to the reader of JSON Lines.
#pragma once

#include <string>
#include <string_view>

#include "core/base/status.h"
#include "indexer/input/streams/input.h"
#include "indexer/new_document.h"
#include "server/tasks/json_parts.h"

namespace nearkin::server {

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
