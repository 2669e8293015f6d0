#include "query/corpus/dedup/options.h"

namespace nearkin {

absl::StatusOr<KeepOrder> KeepOrder::Parse(std::string_view text) {
  if (text == "auto") return KeepOrder{By::kAuto};
  if (text == "first") return KeepOrder{By::kFirst};
  if (text == "longest") return KeepOrder{By::kLongest};
  if (text.size() > 4 && (text.starts_with("max:") || text.starts_with("min:"))) {
    return KeepOrder{text.starts_with("max") ? By::kMax : By::kMin, std::string(text.substr(4))};
  }
  return BadRequest("`keep` is {}, but must be auto, first, longest, max:FIELD or min:FIELD", text);
}

std::string KeepOrder::Spelling() const {
  constexpr const char* kWords[] = {"auto", "first", "longest", "max:", "min:"};
  return kWords[static_cast<int>(by)] + field;
}

}  // namespace nearkin
