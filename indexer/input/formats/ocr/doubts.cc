#include "indexer/input/formats/ocr/doubts.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "indexer/input/streams/limits.h"

namespace nearkin {

void Doubts::Add(size_t index, std::string_view doubt) {
  if (doubt.empty()) return;
  auto same = std::ranges::find_if(numbers_, [&](auto& entry) { return entry.first == doubt; });
  if (same == numbers_.end()) same = numbers_.insert(same, {std::string(doubt), {}});
  same->second.push_back(index + 1);
}

absl::Status Doubts::Loss() const {
  constexpr size_t kMostTold = 3;
  if (numbers_.empty()) return absl::OkStatus();
  if (count_ == 1 && unit_ == "page") return BadInput("{}", numbers_.front().first);
  std::vector<std::string> told;
  for (const auto& [doubt, numbers] : numbers_) {
    if (told.size() == kMostTold) break;
    told.push_back(fmt::format("{} of {}: {}", ListOf(unit_, numbers), count_, doubt));
  }
  return BadInput("{}", fmt::join(told, " Also "));
}

std::string ListOf(std::string_view unit, const std::vector<size_t>& numbers) {
  constexpr size_t kListed = 10;
  return fmt::format(
      "{}{} {}{}", unit, numbers.size() == 1 ? "" : "s",
      fmt::join(numbers.begin(), numbers.begin() + std::min(kListed, numbers.size()), ", "),
      numbers.size() > kListed ? fmt::format(" and {} more", numbers.size() - kListed) : "");
}

std::string PastOcrLimit() {
  return fmt::format("past the limit of {} pages for OCR. Split the file.", kMaxOcrPages);
}

}  // namespace nearkin
