// Texts and files in memory as inputs.
#pragma once

#include <span>
#include <string>

#include "indexer/input/streams/input.h"

namespace nearkin {

// Each text's id is its position, from 0. `texts` must outlive the input.
inline Input TextsAsInput(std::string name, std::span<const std::string> texts) {
  Input input = {.name = std::move(name)};
  for (const std::string& text : texts) input.size += text.size();
  input.rows = [texts](const Input&, const InputOptions&) -> RowStream {
    return [batch = std::optional(RowBatch{{texts.begin(), texts.end()}})]() mutable {
      return std::exchange(batch, std::nullopt);
    };
  };
  return input;
}

// Read as a file of that name would be. The name must be UTF-8.
inline Input BytesAsInput(const std::string& name, std::string bytes) {
  return {.name = name,
          .relative = name,
          .size = bytes.size(),
          .bytes = std::make_shared<const std::string>(std::move(bytes))};
}

}  // namespace nearkin
