#include "indexer/vectors.h"

#include "core/vectors/dense_vector.h"
#include "indexer/input/dimensions.h"

namespace nearkin {
namespace {

absl::Status TakesNoVectors() {
  return BadRequest(
      "the index takes no vectors. Make a new one with `vector_field` or `dimensions`.");
}

}  // namespace

absl::StatusOr<IndexOptions> WithVectorsOf(std::span<const Input> inputs,
                                           const InputOptions& options, IndexOptions request) {
  if (options.vector_field.empty()) return request;
  request.vector_field = options.vector_field;
  if (request.dimensions) return request;
  NK_ASSIGN_OR_RETURN(request.dimensions, CommonDimensions(inputs, options));
  if (request.dimensions > 0) return request;
  return BadRequest(
      "a new index must know the length of its vectors, and no file shows it. Give `dimensions`.");
}

absl::StatusOr<InputOptions> ReadingVectorsFor(const IndexParameters& index, InputOptions options) {
  if (index.vector_field.empty()) {
    if (!options.vector_field.empty()) return TakesNoVectors();
    return options;
  }
  if (options.vector_field.empty()) options.vector_field = index.vector_field;
  options.dimensions = index.dimensions;
  return options;
}

absl::Status CheckVectorFor(const IndexParameters& index, std::string_view vector) {
  if (vector.empty()) {
    if (index.vector_field.empty()) return absl::OkStatus();
    return BadRequest("the index compares vectors. Give one of {} numbers.", index.dimensions);
  }
  if (index.dimensions == 0) return TakesNoVectors();
  DenseVector values;
  values.Assign(vector);
  return values.Check(index.dimensions);
}

}  // namespace nearkin
