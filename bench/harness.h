// What the benchmarks in C++ share.
#pragma once

#include <string>
#include <vector>

#include "indexer/input/reader.h"

namespace nearkin {

inline absl::StatusOr<std::vector<std::string>> ReadTexts(const std::string& path) {
  NK_ASSIGN_OR_RETURN(const std::vector<Input> inputs, ListInputs({path}));
  std::vector<std::string> texts;
  NK_RETURN_IF_ERROR(ForEachDocument(inputs, {}, [&](const Document& document) {
    if (document.readable()) texts.emplace_back(document.text);
    return absl::OkStatus();
  }));
  return texts;
}

}  // namespace nearkin
