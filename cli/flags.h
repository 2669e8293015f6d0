// Declares and parses options. CLI11 does the work, and only flags.cc pays for its header.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/base/status.h"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace nearkin {

// One declared option, to refine.
class Flag {
 public:
  explicit Flag(CLI::Option* option) : option_(option) {}

  Flag& Required();
  // Inclusive.
  Flag& Range(double least, double most);
  // What --help calls the value, such as "FILE".
  Flag& ValueName(const std::string& name);
  Flag& Default(const std::string& shown);
  Flag& Excludes(const std::string& other_name);

 private:
  CLI::Option* option_;
};

// What has been declared, for the manual and for shell completions.
struct Usage {
  struct Option {
    std::vector<std::string> names;  // With their dashes.
    std::string value;               // Empty for a switch; choices are joined by "|".
    std::string help;
    std::string shown_default;
  };

  std::string name;
  std::string description;
  std::string arguments;  // The positionals, as "INDEX [INPUT...]".
  std::vector<Option> options;
  std::vector<std::string> examples;
  std::vector<Usage> commands;
};

// The options of the program or of one command. A name without dashes is positional. Targets must
// outlive Parse(), and what they hold when declared is shown as the default.
class Flags {
 public:
  Flags(const std::string& name, const std::string& description);

  // T is int, uint64_t, double or std::string.
  template <typename T>
  Flag Add(const std::string& name, T* target, const std::string& help) {
    Flag flag = Call<T>(
        name, [target](const T& value) { *target = value; }, help);
    return *target == T{} ? flag : flag.Default(fmt::format("{}", *target));
  }
  // For an option whose absence means something of its own.
  template <typename T>
  Flag Add(const std::string& name, std::optional<T>* target, const std::string& help) {
    return Call<T>(
        name, [target](const T& value) { *target = value; }, help);
  }
  // A positional takes the remaining arguments; an option takes one each time it is given.
  Flag Add(const std::string& name, std::vector<std::string>* target, const std::string& help);
  Flag Switch(const std::string& name, bool* target, const std::string& help);
  Flag Switch(const std::string& name, std::optional<bool>* target, const std::string& help);
  // An option with a syntax of its own.
  Flag Parsed(const std::string& name, std::function<absl::Status(const std::string&)> parse,
              const std::string& help);
  // A number of bytes, with an optional unit: 512M, 2GiB.
  Flag Size(const std::string& name, uint64_t* target, const std::string& help);

  // `Target` is Value, or an optional one.
  template <typename Value, typename Target>
  Flag Choice(const std::string& name, Target* target,
              std::vector<std::pair<std::string, Value>> choices, const std::string& help) {
    std::vector<std::string> names;
    std::string chosen;
    for (const auto& [word, value] : choices) {
      names.push_back(word);
      if (*target == value) chosen = word;
    }
    return Pick(
               name, names, [target, choices](size_t i) { *target = choices[i].second; }, help)
        .Default(chosen);
  }

  // Shown at the end of --help, in the order given.
  void Example(const std::string& command);
  Flags Subcommand(const std::string& name, const std::string& description);
  void Version(const std::string& text);

  // Sets the targets. Returns the text to print instead of running, for --help and --version.
  absl::StatusOr<std::optional<std::string>> Parse(std::vector<std::string> arguments);
  // After Parse(): whether this subcommand was named, and whether one of its options was.
  bool chosen() const;
  bool given(const std::string& name) const;
  std::string Help() const;
  Usage Describe() const;

 private:
  explicit Flags(std::shared_ptr<CLI::App> app) : app_(std::move(app)) {}

  template <typename T>
  Flag Call(const std::string& name, std::function<void(const T&)> set, const std::string& help);
  Flag Pick(const std::string& name, const std::vector<std::string>& choices,
            std::function<void(size_t)> set, const std::string& help);

  std::shared_ptr<CLI::App> app_;
};

}  // namespace nearkin
