#include "service/fields.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <fmt/ranges.h>

#include <cmath>
#include <cstdint>

namespace nearkin {
namespace {

using Type = Field::Type;
using Texts = std::vector<std::string>;

template <typename T>
struct Unwrapped {
  using Value = T;
};
template <typename T>
struct Unwrapped<std::optional<T>> : Unwrapped<T> {};
template <typename T>
struct Unwrapped<std::vector<T>> : Unwrapped<T> {};

template <typename T>
constexpr Type kTypeOf = std::same_as<T, bool>    ? Type::kSwitch
                         : std::integral<T>       ? Type::kInteger
                         : std::floating_point<T> ? Type::kNumber
                                                  : Type::kText;

// Each gives what it expected, or null.
const char* Parse(const std::string& text, bool& value) {
  return absl::SimpleAtob(text, &value) ? nullptr : "true or false";
}
const char* Parse(const std::string& text, double& value) {
  return absl::SimpleAtod(text, &value) ? nullptr : "a number";
}
const char* Parse(const std::string& text, std::string& value) {
  value = text;
  return nullptr;
}
template <std::integral T>
const char* Parse(const std::string& text, T& value) {
  if (text.starts_with("0x") ? absl::SimpleHexAtoi(text, &value) : absl::SimpleAtoi(text, &value))
    return nullptr;
  return std::signed_integral<T> ? "a whole number" : "a whole number of 0 or more";
}

const char* ParseSize(const std::string& text, uint64_t& bytes) {
  const std::string lower = absl::AsciiStrToLower(text);
  const size_t letters = std::min(lower.find_first_of("bkmgtp"), lower.size());
  std::string_view unit = std::string_view(lower).substr(letters);
  if (unit.ends_with('b')) unit.remove_suffix(1);
  if (unit.ends_with('i')) unit.remove_suffix(1);
  const size_t power = unit.empty() ? 0 : std::string_view(" kmgtp").find(unit);
  double size = -1;
  if (unit.size() <= 1 && power <= 5 && absl::SimpleAtod(lower.substr(0, letters), &size))
    size = std::ldexp(size, 10 * static_cast<int>(power));
  if (!(size >= 0 && size < 0x1p63)) return "a size, such as 512M or 4G";
  bytes = static_cast<uint64_t>(size);
  return nullptr;
}

template <typename T>
Texts Spell(const T& value) {
  return {fmt::format("{}", value)};
}
template <typename T>
Texts Spell(const std::optional<T>& value) {
  return value ? Spell(*value) : Texts();
}
Texts Spell(const Texts& values) { return values; }

template <typename T, typename Value = typename Unwrapped<T>::Value>
Field Bind(std::string_view name, T* target, std::string_view help,
           const char* (*parse)(const std::string&, Value&)) {
  Field field;
  field.name = name;
  field.help = help;
  field.type = kTypeOf<Value>;
  field.repeated = std::same_as<T, Texts>;
  field.get = [target] { return Spell(*target); };
  field.set = [=](const std::string& text) {
    Value value{};
    if (const char* expected = parse(text, value))
      return BadRequest("`{}`: {} is not {}.", name, text, expected);
    if constexpr (std::same_as<T, Texts>) {
      target->push_back(std::move(value));
    } else {
      *target = std::move(value);
    }
    return absl::OkStatus();
  };
  return field;
}

}  // namespace

template <typename T>
Field& Fields::Add(std::string_view name, T* target, std::string_view help) {
  Field& field = fields_.emplace_back(Bind(name, target, help, Parse));
  return *target == T{} ? field : field.Default(field.get().front());
}
template Field& Fields::Add(std::string_view, bool*, std::string_view);
template Field& Fields::Add(std::string_view, int*, std::string_view);
template Field& Fields::Add(std::string_view, uint64_t*, std::string_view);
template Field& Fields::Add(std::string_view, double*, std::string_view);
template Field& Fields::Add(std::string_view, std::string*, std::string_view);
template Field& Fields::Add(std::string_view, std::optional<bool>*, std::string_view);
template Field& Fields::Add(std::string_view, std::optional<int>*, std::string_view);
template Field& Fields::Add(std::string_view, std::optional<uint64_t>*, std::string_view);
template Field& Fields::Add(std::string_view, std::optional<double>*, std::string_view);
template Field& Fields::Add(std::string_view, std::optional<std::string>*, std::string_view);
template Field& Fields::Add(std::string_view, Texts*, std::string_view);

template <typename T>
Field& Fields::Size(std::string_view name, T* target, std::string_view help) {
  Field& field = fields_.emplace_back(Bind(name, target, help, ParseSize));
  field.type = Type::kSize;
  return field;
}
template Field& Fields::Size(std::string_view, uint64_t*, std::string_view);
template Field& Fields::Size(std::string_view, std::optional<uint64_t>*, std::string_view);

Field& Fields::Parsed(std::string_view name, std::function<absl::Status(const std::string&)> parse,
                      std::function<std::string()> spell, std::string_view help) {
  Field& field = fields_.emplace_back().Default(spell());
  field.name = name;
  field.help = help;
  field.set = std::move(parse);
  field.get = [spell = std::move(spell)] { return Texts{spell()}; };
  return field;
}

Field& Fields::Pick(std::string_view name, std::vector<std::string_view> words,
                    std::function<void(size_t)> choose, std::function<bool(size_t)> is_chosen,
                    std::string_view help) {
  const auto parse = [name, words, choose = std::move(choose)](const std::string& word) {
    const auto found = std::ranges::find(words, absl::AsciiStrToLower(word));
    if (found == words.end())
      return BadRequest("`{}`: {} is not one of {}.", name, word, fmt::join(words, ", "));
    choose(found - words.begin());
    return absl::OkStatus();
  };
  const auto spell = [words, is_chosen = std::move(is_chosen)] {
    for (size_t i = 0; i < words.size(); ++i) {
      if (is_chosen(i)) return std::string(words[i]);
    }
    return std::string();
  };
  Field& field = Parsed(name, parse, spell, help);
  field.type = Type::kChoice;
  field.choices = std::move(words);
  return field;
}

absl::StatusOr<const Field*> Fields::Find(std::string_view name) const {
  const auto found = std::ranges::find(fields_, name, &Field::name);
  if (found != fields_.end()) return &*found;
  std::vector<std::string_view> names;
  for (const Field& field : fields_) {
    if (field.argument.empty()) names.push_back(field.name);
  }
  if (names.empty()) names = {"none"};
  return BadRequest("there is no option \"{}\". There are {}.", name, fmt::join(names, ", "));
}

absl::Status Fields::Set(const Field& field, const std::string& value) {
  if (!IsGiven(field.name)) {
    for (const Field& other : fields_) {
      if (IsGiven(other.name) && (other.excludes == field.name || field.excludes == other.name))
        return BadRequest("`{}` excludes `{}`. Give one of them.", other.name, field.name);
    }
    given_.push_back(field.name);
  } else if (!field.repeated) {
    return BadRequest("`{}` takes one value.", field.name);
  }
  if (double number = 0; field.range) {
    const auto [least, most] = *field.range;
    if (!absl::SimpleAtod(value, &number) || !(number >= least && number <= most))
      return BadRequest("`{}`: {} is not a number from {} to {}.", field.name, value, least, most);
  }
  // As an unset variable gives it. To take it for "none" would hide that.
  if (field.type == Type::kPath && value.empty())
    return BadRequest("`{}`: the path is empty.", field.name);
  NK_RETURN_IF_ERROR(field.set(value));
  for (const auto& rule : rules_) NK_RETURN_IF_ERROR(rule(*this));
  return absl::OkStatus();
}

absl::Status Fields::CheckComplete() const {
  for (const Field& field : fields_) {
    if (field.required && !IsGiven(field.name)) return BadRequest("`{}` is required.", field.name);
  }
  return absl::OkStatus();
}

}  // namespace nearkin
