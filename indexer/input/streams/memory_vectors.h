// Embeddings in memory as an input.
#pragma once

#include <span>
#include <string>
#include <utility>

#include "indexer/input/streams/input.h"

namespace nearkin {

// `values` is row after row of `dimensions` numbers, and must outlive the input. Each row's id is
// its position, from 0. Read it with any InputOptions::vector_field.
inline Input VectorsAsInput(std::string name, std::span<const float> values, size_t dimensions) {
  Input input = {.name = std::move(name), .size = values.size_bytes()};
  input.rows = [=](const InputOptions&) -> RowStream {
    return [dimensions, rest = values]() mutable -> std::optional<RowBatch> {
      constexpr size_t kRows = 1024;
      RowBatch batch;
      for (; batch.texts.size() < kRows && rest.size() >= dimensions && dimensions > 0;
           rest = rest.subspan(dimensions)) {
        batch.texts.emplace_back("");
        batch.vectors.push_back(rest.first(dimensions));
      }
      return batch.texts.empty() ? std::nullopt : std::optional(std::move(batch));
    };
  };
  return input;
}

}  // namespace nearkin
