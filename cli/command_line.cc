#include "cli/command_line.h"

#include <absl/strings/str_replace.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cctype>

#include "service/spelling.h"

namespace nearkin {
namespace {

using Type = Field::Type;

// Keeps the first error in `failure`.
void AddOption(const Field& field, Fields& fields, absl::Status& failure, bool with_help,
               CLI::App& app) {
  const std::string names = fmt::to_string(fmt::join(FlagNames(field), ","));
  const std::string help = with_help ? HelpFor(field) : "";
  if (field.type == Type::kSwitch) {
    const auto set = [&](int64_t count) {
      failure.Update(fields.Set(field, count > 0 ? "true" : "false"));
    };
    app.add_flag_function(names, set, help);
    return;
  }
  // By way of the raw results: CLI11's own conversion takes "{}" and "[a,b]" for lists.
  const auto set = [&](const CLI::results_t& values) {
    for (const std::string& value : values) failure.Update(fields.Set(field, value));
    return true;
  };
  CLI::Option* option = app.add_option(names, set, help)->type_name(ValueName(field));
  option->required(field.required)->default_str(field.shown_default);
  if (!field.repeated) return;
  // A positional takes the remaining arguments, and an option one each time it is given.
  option->expected(1, -1)->allow_extra_args(!field.argument.empty());
  option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

}  // namespace

std::string SpellAsFlag(const Field& field, std::optional<std::string_view> value) {
  if (!field.argument.empty()) return std::string(field.argument);
  std::string flag = fmt::format("--{}", field.name);
  std::ranges::replace(flag, '_', '-');
  if (!value) return flag;
  // The value may be a name from the user's data, and the flag may be pasted into a shell.
  const bool bare = !value->empty() && std::ranges::all_of(*value, [](unsigned char c) {
    return std::isalnum(c) || c >= 0x80 ||
           std::string_view("_-.,:/@%+=").find(c) != std::string_view::npos;
  });
  if (bare) return fmt::format("{} {}", flag, *value);
  if (value->find_first_of("\"$`\\!") == value->npos) return fmt::format("{} \"{}\"", flag, *value);
  return fmt::format("{} '{}'", flag, absl::StrReplaceAll(std::string(*value), {{"'", "'\\''"}}));
}

std::vector<std::string> FlagNames(const Field& field) {
  if (field.letter == 0) return {SpellAsFlag(field)};
  return {{'-', field.letter}, SpellAsFlag(field)};
}

std::string ValueName(const Field& field) {
  if (!field.value_name.empty()) return std::string(field.value_name);
  if (field.type == Type::kChoice) return fmt::to_string(fmt::join(field.choices, "|"));
  constexpr const char* kNames[] = {"", "N", "X", "SIZE", "TEXT", "PATH"};
  return kNames[static_cast<int>(field.type)];
}

std::string HelpFor(const Field& field) { return SpellFields(field.help, SpellAsFlag); }

absl::StatusOr<std::optional<std::string>> ParseCommand(const Usage& command, Fields& fields,
                                                        std::span<const std::string> arguments) {
  absl::Status failure;
  CLI::App app(std::string(command.purpose), fmt::format("nearkin {}", command.name));
  try {
    for (const Field& field : fields.all()) AddOption(field, fields, failure, false, app);
    app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::CallForHelp&) {
    CLI::App shown(app.get_description(), app.get_name());
    for (const Field& field : fields.all()) AddOption(field, fields, failure, true, shown);
    shown.get_formatter()->column_width(34);
    return fmt::format("{}\nExamples:\n  {}\n", shown.help(), fmt::join(command.examples, "\n  "));
  } catch (const CLI::ParseError& error) {
    return BadRequest("{}. See --help.", error.what());
  }
  NK_RETURN_IF_ERROR(failure);
  return std::nullopt;
}

}  // namespace nearkin
