// Questions about a record's other fields, which are kept as a JSON object.
#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/status.h"

namespace nearkin {

bool IsObjectOnOneLine(std::string_view json);
bool HasAnyMember(std::string_view object, std::initializer_list<std::string_view> names);
// The value of that member, if the object has no other and the value is an object too.
std::optional<std::string_view> OnlyMember(std::string_view object, std::string_view name);

// Conditions that must all hold. docs/index.md gives their syntax. Thread-safe.
class FieldFilter {
 public:
  static absl::StatusOr<FieldFilter> Parse(std::span<const std::string> conditions);

  // Takes the fields as a record stores them.
  bool Passes(std::string_view stored) const { return conditions_.empty() || Test(stored); }

 private:
  struct Value;
  struct Operand {
    std::string text;
    std::optional<long double> number;  // Wide enough for every 64-bit integer.
  };
  struct Condition {
    static absl::StatusOr<Condition> Parse(std::string_view spelled);
    // Before any negation.
    bool IsMetBy(const Value& value) const;

    std::string path;
    bool negated = false;
    // The outcomes of a comparison that meet it. With none, any value but null does.
    bool below = false;
    bool equal = false;
    bool above = false;
    std::vector<Operand> operands;  // Any of them.
  };

  bool Test(std::string_view stored) const;

  std::vector<Condition> conditions_;
};

}  // namespace nearkin
