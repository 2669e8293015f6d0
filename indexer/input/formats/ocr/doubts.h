// Gathers what could not be read on the pages of one document into one message.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/status.h"

namespace nearkin {

class Doubts {
 public:
  // `unit` is what the document has `count` of: "page" or "picture".
  Doubts(std::string_view unit, size_t count) : unit_(unit), count_(count) {}

  // `doubt` is a cause and its remedy, or empty. `index` counts from 0.
  void Add(size_t index, std::string_view doubt);
  // Such as "pages 2, 5 of 9: OCR read the text poorly. ...". OK if there is no doubt.
  absl::Status Loss() const;

 private:
  std::string_view unit_;
  size_t count_;
  std::vector<std::pair<std::string, std::vector<size_t>>> numbers_;
};

// Such as "pages 2, 5".
std::string ListOf(std::string_view unit, const std::vector<size_t>& numbers);

// The doubt about what comes after kMaxOcrPages.
std::string PastOcrLimit();

}  // namespace nearkin
