// Embeddings in memory as an input.
#pragma once

#include <span>
#include <string>
#include <utility>

#include "indexer/input/streams/input.h"

namespace nearkin {

// `values` is row after row of `dimensions` numbers. There is an id for each row, or else none, and
// then a row's id is its position, from 0. Both must outlive the input. Read it with any
// InputOptions::vector_field.
inline Input VectorsAsInput(std::string name, std::span<const float> values, size_t dimensions,
                            std::span<const std::string> ids = {}) {
  Input input = {.name = std::move(name), .size = values.size_bytes()};
  const size_t rows = dimensions > 0 ? values.size() / dimensions : 0;
  input.rows = [=](const Input&, const InputOptions&) -> RowStream {
    return [=, row = size_t{0}]() mutable -> std::optional<RowBatch> {
      constexpr size_t kRows = 1024;
      RowBatch batch;
      for (; batch.texts.size() < kRows && row < rows; ++row) {
        batch.texts.emplace_back("");
        batch.vectors.push_back(values.subspan(row * dimensions, dimensions));
        if (!ids.empty()) batch.ids.emplace_back(ids[row]);
      }
      return batch.texts.empty() ? std::nullopt : std::optional(std::move(batch));
    };
  };
  return input;
}

}  // namespace nearkin
