#include "server/tasks/json_parts.h"

#include <algorithm>

namespace nearkin::server {
namespace {

constexpr std::string_view kSpace = " \t\r\n";

class Splitter {
 public:
  explicit Splitter(std::string_view json) : json_(json) {}

  absl::StatusOr<std::vector<JsonPart>> Split() {
    const bool object = Take('{');
    if (!object && !Take('[')) return Expected("an object");
    const char close = object ? '}' : ']';
    std::vector<JsonPart> parts;
    while (!Take(close)) {
      if (!parts.empty() && !Take(',')) return Expected(fmt::format("a comma or {}", close));
      if (parts.size() == kMostJsonParts)
        return OverLimit("there are more than {} values. Send JSON Lines.", kMostJsonParts);
      JsonPart& part = parts.emplace_back();
      if (object) {
        if (Peek() != '"') return Expected("a name in quotes");
        NK_ASSIGN_OR_RETURN(const std::string_view quoted, Value());
        part.name = quoted.substr(1, quoted.size() - 2);
        if (!Take(':')) return Expected("a colon");
      }
      NK_ASSIGN_OR_RETURN(part.value, Value());
    }
    if (Peek() == '{')
      return BadRequest("this is not JSON. JSON Lines need Content-Type: application/x-ndjson.");
    if (at_ < json_.size()) return Expected("the end");
    return parts;
  }

 private:
  char Peek() {
    at_ = std::min(json_.find_first_not_of(kSpace, at_), json_.size());
    return at_ < json_.size() ? json_[at_] : '\0';
  }
  bool Take(char wanted) { return Peek() == wanted && ++at_; }

  absl::StatusOr<std::string_view> Value() {
    const char first = Peek();
    const size_t begin = at_;
    if (first != '"' && first != '{' && first != '[') {
      at_ = std::min(json_.find_first_of(std::string_view(",]} \t\r\n\0", 8), at_), json_.size());
      if (at_ == begin) return Expected("a value");
      return json_.substr(begin, at_ - begin);
    }
    size_t depth = 0;
    do {
      if (at_ == json_.size()) return Expected("more");
      const char c = json_[at_++];
      if (c == '"' && !SkipString()) return Expected("a closing quote");
      if (c == '}' || c == ']') --depth;
      if ((c == '{' || c == '[') && ++depth == kMostJsonDepth)
        return BadRequest("the JSON is nested deeper than the limit of {}.", kMostJsonDepth);
    } while (depth > 0);
    return json_.substr(begin, at_ - begin);
  }

  bool SkipString() {
    for (size_t quote = at_; (quote = json_.find('"', quote)) != json_.npos; ++quote) {
      const size_t backslashes = quote - 1 - json_.find_last_not_of('\\', quote - 1);
      if (backslashes % 2 == 1) continue;
      at_ = quote + 1;
      return true;
    }
    return false;
  }

  absl::Status Expected(std::string_view what) const {
    return BadRequest("this is not JSON: expected {} at byte {}.", what, at_);
  }

  const std::string_view json_;
  size_t at_ = 0;
};

}  // namespace

absl::StatusOr<std::vector<JsonPart>> SplitJson(std::string_view json) {
  return Splitter(json).Split();
}

}  // namespace nearkin::server
