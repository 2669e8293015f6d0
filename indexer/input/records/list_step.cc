#include "indexer/input/records/list_step.h"

#include <algorithm>
#include <charconv>

#include "indexer/input/streams/names.h"

namespace nearkin {
namespace {

constexpr std::string_view kQuotes = "'\"`";
// What stands in a longer condition, of which no part must pass for the whole.
constexpr std::string_view kSyntax = "'\"`&|=!<>()[@";

bool ParsePlace(std::string_view digits, int64_t& place) {
  int number = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  place = number;
  return error == std::errc() && end == digits.data() + digits.size();
}

bool ParsePlaces(std::string_view inner, ListStep& step) {
  if (inner.empty() || inner == "*") return true;
  const size_t colon = inner.find(':');
  if (colon == inner.npos) {
    if (!ParsePlace(inner, step.begin)) return false;
    step.end = step.begin == -1 ? ListStep::kToEnd : step.begin + 1;
    return true;
  }
  const std::string_view begin = Trim(inner.substr(0, colon)), end = Trim(inner.substr(colon + 1));
  return (begin.empty() || ParsePlace(begin, step.begin)) &&
         (end.empty() || ParsePlace(end, step.end));
}

std::string_view WithoutEnds(std::string_view text) { return text.substr(1, text.size() - 2); }

bool ParseFilter(std::string_view condition, ListStep& step) {
  if (condition.starts_with('(') && condition.ends_with(')'))
    condition = Trim(WithoutEnds(condition));
  if (condition.starts_with("@.")) condition.remove_prefix(2);
  const size_t sign = std::min(condition.find("=="), condition.find("!="));
  if (sign == condition.npos) return false;
  step.member = Trim(condition.substr(0, sign));
  step.equal = condition[sign] == '=';
  step.text = Trim(condition.substr(sign + 2));
  if (step.member.empty() || step.member.find_first_of(kSyntax) != step.member.npos) return false;
  if (step.text.find_first_of(kQuotes) != 0)
    return !step.text.empty() && step.text.find_first_of(kSyntax) == step.text.npos;
  if (step.text.find(step.text[0], 1) != step.text.size() - 1) return false;
  step.text = WithoutEnds(step.text);
  return true;
}

}  // namespace

std::optional<ListStep> ListStep::Parse(std::string_view path) {
  const size_t close = path.starts_with('[') ? path.find(']') : path.npos;
  if (close == path.npos) return std::nullopt;
  const std::string_view inner = Trim(path.substr(1, close - 1));
  ListStep step = {.rest = path.substr(close + 1)};
  if (inner.starts_with('?') ? ParseFilter(Trim(inner.substr(1)), step) : ParsePlaces(inner, step))
    return step;
  return std::nullopt;
}

}  // namespace nearkin
