// Follows a path such as "meta.body" or "messages[].content" into a record, whatever holds it.
//
// A Value is a cheap view of JSON, of an Arrow cell or of a Python object. It has
//
//   kind()
//   ForEachMember(take)   of an object: take(name, Value)
//   ForEachElement(take)  of a list: take(Value)
//   Text(ValueScratch&)   of a text, number or boolean, in UTF-8
//   Name(ValueScratch&)   the same, but what is not UTF-8 is spelled out, to keep ids distinct
//   AppendFloats(floats)  of a list; false unless it holds only numbers
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "indexer/input/records/list_step.h"
#include "indexer/input/streams/names.h"

namespace nearkin {

enum class ValueKind { kNull, kBoolean, kNumber, kText, kList, kObject, kOther };

// Where values keep the strings that they have to make, and note what happened on the way.
class ValueScratch {
 public:
  // Empty, and in place until Clear().
  std::string& NewString() {
    if (used_ == strings_.size()) strings_.push_back(std::make_unique<std::string>());
    strings_[used_]->clear();
    return *strings_[used_++];
  }
  void Clear() {
    constexpr size_t kKeptBytes = 1 << 20;
    for (; used_ > 0; --used_) {
      if (strings_[used_ - 1]->capacity() > kKeptBytes) std::string().swap(*strings_[used_ - 1]);
    }
  }

  size_t stray_bytes = 0;  // That became U+FFFD.
  size_t lone_surrogates = 0;
  bool rounded = false;  // A number could not be given as it is spelled.

 private:
  std::vector<std::unique_ptr<std::string>> strings_;  // A deque would allocate when it is made.
  size_t used_ = 0;
};

// How a path ends.
enum class PathEnd {
  kValue,
  kNothing,  // At a null, or a list from which nothing is chosen.
  kBlocked,  // At a value of another kind than the rest of the path needs.
};

// Whether `path` is `name`, in any letter case, or leads on from it.
inline bool BeginsPath(std::string_view name, std::string_view path) {
  if (name.size() > path.size()) return false;
  if (name.size() < path.size() && path[name.size()] != '.' && path[name.size()] != '[')
    return false;
  return path.starts_with(name) || EqualIgnoringCase(path.substr(0, name.size()), name);
}

// The member that `path` begins with, and the length of its name, which may itself hold dots. The
// same letter case wins, then the longest name, and then the last, as in other readers of JSON.
template <typename Value>
std::optional<std::pair<Value, size_t>> FindMember(const Value& object, std::string_view path) {
  std::optional<std::pair<Value, size_t>> best;
  std::pair<bool, size_t> best_rank;
  object.ForEachMember([&](std::string_view name, const Value& value) {
    if (!BeginsPath(name, path)) return;
    const std::pair rank(path.starts_with(name), name.size());
    if (name.empty() || rank < best_rank) return;
    best_rank = rank;
    best.emplace(value, name.size());
  });
  return best;
}

// Whether the members that `path` names lead to this text, in any letter case.
template <typename Value>
bool HasText(const Value& value, std::string_view path, std::string_view text) {
  if (path.empty()) {
    ValueScratch scratch;
    return value.kind() == ValueKind::kText && EqualIgnoringCase(value.Text(scratch), text);
  }
  if (value.kind() != ValueKind::kObject) return false;
  if (path.starts_with('.')) path.remove_prefix(1);
  const auto member = FindMember(value, path);
  return member && HasText(member->first, path.substr(member->second), text);
}

// Calls reach(value, PathEnd, what is left of the path) wherever the path ends, in order; not at
// all for an object that lacks the member.
template <typename Value, typename Reach>
void FollowPath(const Value& value, std::string_view path, Reach&& reach) {
  const ValueKind kind = value.kind();
  if (kind == ValueKind::kNull) return reach(value, PathEnd::kNothing, path);
  if (path.empty()) return reach(value, PathEnd::kValue, path);
  const std::optional<ListStep> step = ListStep::Parse(path);
  if (kind == ValueKind::kObject && !step) {
    if (path.starts_with('.')) path.remove_prefix(1);
    if (const auto member = FindMember(value, path))
      FollowPath(member->first, path.substr(member->second), reach);
    return;
  }
  if (kind != ValueKind::kList || !step) return reach(value, PathEnd::kBlocked, path);
  int64_t size = 0;
  if (step->begin < 0 || step->end < 0) value.ForEachElement([&](const Value&) { ++size; });
  const int64_t begin = step->begin + (step->begin < 0 ? size : 0);
  const int64_t end = step->end + (step->end < 0 ? size : 0);
  bool any = false;
  int64_t next = 0;
  value.ForEachElement([&](const Value& element) {
    if (const int64_t place = next++; place < begin || place >= end) return;
    if (!step->member.empty() && HasText(element, step->member, step->text) != step->equal) return;
    any = true;
    FollowPath(element, step->rest, reach);
  });
  if (!any) reach(value, PathEnd::kNothing, path);
}

}  // namespace nearkin
