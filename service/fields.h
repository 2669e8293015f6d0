// The options of a request, each declared once. Flags, Python's keywords, JSON fields and the
// manual all come from these declarations.
#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/status.h"

namespace nearkin {

// Its views are of literals.
struct Field {
  enum class Type { kSwitch, kInteger, kNumber, kSize, kText, kPath, kChoice };

  Field& Required() { return Set(required, true); }
  // Inclusive.
  Field& Range(double least, double most) { return Set(range, std::pair(least, most)); }
  Field& Default(std::string shown) { return Set(shown_default, std::move(shown)); }
  Field& Excludes(std::string_view other) { return Set(excludes, other); }
  // What help calls the value, such as "FILE.html".
  Field& ValueName(std::string_view shown) { return Set(value_name, shown); }
  // A command line takes it by position, and calls it this.
  Field& Argument(std::string_view shown) { return Set(argument, shown); }
  Field& Letter(char short_name) { return Set(letter, short_name); }
  // It says how to do the job, and never changes the result.
  Field& Incidental() { return Set(incidental, true); }
  // It spends or names something of the machine's, so the server does not offer it. Nor any path.
  Field& Local() { return Set(local, true); }

  std::string_view name;
  std::string_view help;
  Type type = Type::kText;
  // Takes one value as text, with "true" or "false" for a switch. A repeated field appends it.
  std::function<absl::Status(const std::string&)> set;
  // The values that it holds, in the form that `set` takes.
  std::function<std::vector<std::string>()> get;

  bool repeated = false;
  bool required = false;
  bool incidental = false;
  bool local = false;
  std::vector<std::string_view> choices;
  std::optional<std::pair<double, double>> range;
  std::string shown_default;
  std::string_view excludes;
  std::string_view value_name;
  std::string_view argument;
  char letter = 0;

 private:
  template <typename Member, typename Value>
  Field& Set(Member& member, Value value) {
    member = std::move(value);
    return *this;
  }
};

// The fields of one request, which must outlive this. What a target holds when it is declared is
// the field's default.
class Fields {
 public:
  // T is bool, int, uint64_t, double or std::string; an optional one, where absence means something
  // of its own; or a vector of strings.
  template <typename T>
  Field& Add(std::string_view name, T* target, std::string_view help);

  // The same for the names of files and folders.
  template <typename T>
  Field& Path(std::string_view name, T* target, std::string_view help) {
    Field& field = Add(name, target, help);
    field.type = Field::Type::kPath;
    return field;
  }

  // A number of bytes, with an optional unit: 512M, 2GiB. T is uint64_t, or an optional one.
  template <typename T>
  Field& Size(std::string_view name, T* target, std::string_view help);

  // `Target` is Value, or an optional one.
  template <typename Value, typename Target>
  Field& Choice(std::string_view name, Target* target,
                const std::vector<std::pair<std::string_view, Value>>& choices,
                std::string_view help) {
    std::vector<std::string_view> words;
    for (const auto& choice : choices) words.push_back(choice.first);
    return Pick(
        name, std::move(words), [=](size_t i) { *target = choices[i].second; },
        [=](size_t i) { return *target == choices[i].second; }, help);
  }

  // Text with a syntax of its own.
  Field& Parsed(std::string_view name, std::function<absl::Status(const std::string&)> parse,
                std::function<std::string()> spell, std::string_view help);

  // A condition on several fields, which is checked after each Set().
  void AddRule(std::function<absl::Status(const Fields&)> rule) {
    rules_.push_back(std::move(rule));
  }
  bool IsGiven(std::string_view name) const { return std::ranges::count(given_, name) > 0; }

  // Takes back what has been declared, before any Set().
  void Withdraw(const std::function<bool(const Field&)>& unwanted) {
    std::erase_if(fields_, unwanted);
  }

  const std::deque<Field>& all() const { return fields_; }
  // Fails if there is none of that name.
  absl::StatusOr<const Field*> Find(std::string_view name) const;

  // Checks a value and stores it. Errors name the field.
  absl::Status Set(const Field& field, const std::string& value);
  // Call after the last Set(): fails if a required field was left out.
  absl::Status CheckComplete() const;

 private:
  Field& Pick(std::string_view name, std::vector<std::string_view> words,
              std::function<void(size_t)> choose, std::function<bool(size_t)> is_chosen,
              std::string_view help);

  std::deque<Field> fields_;
  std::vector<std::string_view> given_;
  std::vector<std::function<absl::Status(const Fields&)>> rules_;
};

}  // namespace nearkin
