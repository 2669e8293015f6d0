// What an index asks of the vectors that come to it.
#pragma once

#include <span>
#include <string_view>

#include "indexer/input/streams/input.h"
#include "indexer/parameters.h"

namespace nearkin {

// For a new index: `request`, with the field and the length of the inputs' vectors if they are read
// with any.
absl::StatusOr<IndexOptions> WithVectorsOf(std::span<const Input> inputs,
                                           const InputOptions& options, IndexOptions request);

// `options`, made to read the vectors that the index takes, from its own field unless they name
// another.
absl::StatusOr<InputOptions> ReadingVectorsFor(const IndexParameters& index, InputOptions options);

// Fails unless the index can hold a document with these floats, or with none if there are none.
absl::Status CheckVectorFor(const IndexParameters& index, std::string_view vector);

}  // namespace nearkin
