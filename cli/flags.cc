#include "cli/flags.h"

#include <CLI/CLI.hpp>
#include <algorithm>

namespace nearkin {

Flag& Flag::Required() {
  option_->required();
  return *this;
}

Flag& Flag::Range(double least, double most) {
  option_->check([least, most](const std::string& text) {
    double value = 0;
    const bool fits = CLI::detail::lexical_cast(text, value) && value >= least && value <= most;
    return fits ? "" : fmt::format("{} is not a number from {} to {}", text, least, most);
  });
  return *this;
}

Flag& Flag::ValueName(const std::string& name) {
  option_->type_name(name);
  return *this;
}

Flag& Flag::Default(const std::string& shown) {
  option_->default_str(shown);
  return *this;
}

Flag& Flag::Excludes(const std::string& other_name) {
  option_->excludes(other_name);
  return *this;
}

Flags::Flags(const std::string& name, const std::string& description)
    : app_(std::make_shared<CLI::App>(description, name)) {
  app_->get_formatter()->column_width(34);
  app_->require_subcommand(0, 1);
}

template <typename T>
Flag Flags::Call(const std::string& name, std::function<void(const T&)> set,
                 const std::string& help) {
  const char* const number = std::is_integral_v<T> ? "N" : "X";
  return Flag(app_->add_option_function<T>(name, std::move(set), help))
      .ValueName(std::is_arithmetic_v<T> ? number : "TEXT");
}

template Flag Flags::Call(const std::string&, std::function<void(const int&)>, const std::string&);
template Flag Flags::Call(const std::string&, std::function<void(const uint64_t&)>,
                          const std::string&);
template Flag Flags::Call(const std::string&, std::function<void(const double&)>,
                          const std::string&);
template Flag Flags::Call(const std::string&, std::function<void(const std::string&)>,
                          const std::string&);

Flag Flags::Add(const std::string& name, std::vector<std::string>* target,
                const std::string& help) {
  // By way of the raw results: CLI11's own conversion takes "{}" and "[a,b]" for lists.
  const auto set = [target](const CLI::results_t& values) {
    *target = values;
    return true;
  };
  CLI::Option* option = app_->add_option(name, set, help)->type_name("TEXT");
  option->expected(1, -1)->allow_extra_args(!name.starts_with('-'));
  return Flag(option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll));
}

Flag Flags::Switch(const std::string& name, bool* target, const std::string& help) {
  return Flag(app_->add_flag(name, *target, help));
}

Flag Flags::Switch(const std::string& name, std::optional<bool>* target, const std::string& help) {
  return Flag(app_->add_flag_function(
      name, [target](int64_t count) { *target = count > 0; }, help));
}

Flag Flags::Parsed(const std::string& name, std::function<absl::Status(const std::string&)> parse,
                   const std::string& help) {
  return Call<std::string>(
      name,
      [parse = std::move(parse)](const std::string& text) {
        const absl::Status status = parse(text);
        if (!status.ok()) throw CLI::ValidationError(std::string(Message(status)));
      },
      help);
}

Flag Flags::Size(const std::string& name, uint64_t* target, const std::string& help) {
  CLI::Validator size = CLI::AsSizeValue(/*kb_is_1000=*/false);
  return Flag(app_->add_option(name, *target, help)->transform(size.description("")))
      .ValueName("SIZE");
}

Flag Flags::Pick(const std::string& name, const std::vector<std::string>& choices,
                 std::function<void(size_t)> set, const std::string& help) {
  const auto pick = [name, choices, set = std::move(set)](const std::string& word) {
    const auto found = std::ranges::find(choices, CLI::detail::to_lower(word));
    if (found == choices.end()) {
      throw CLI::ValidationError(name, word + " is not one of " + CLI::detail::join(choices, ", "));
    }
    set(found - choices.begin());
  };
  return Call<std::string>(name, pick, help).ValueName(CLI::detail::join(choices, "|"));
}

void Flags::Example(const std::string& command) {
  const std::string before = app_->get_footer();
  app_->footer((before.empty() ? "Examples:" : before) + "\n  " + command);
}

Flags Flags::Subcommand(const std::string& name, const std::string& description) {
  CLI::App* command = app_->add_subcommand(name, description);
  command->footer("");
  return Flags(std::shared_ptr<CLI::App>(app_, command));
}

void Flags::Version(const std::string& text) { app_->set_version_flag("--version", text); }

absl::StatusOr<std::optional<std::string>> Flags::Parse(std::vector<std::string> arguments) {
  std::ranges::reverse(arguments);
  try {
    app_->parse(arguments);
  } catch (const CLI::CallForHelp&) {
    return Help();
  } catch (const CLI::CallForVersion& version) {
    return std::string(version.what()) + "\n";
  } catch (const CLI::ParseError& error) {
    return BadRequest("{}. See --help.", error.what());
  }
  return std::nullopt;
}

bool Flags::chosen() const { return app_->parsed(); }

bool Flags::given(const std::string& name) const { return app_->count(name) > 0; }

std::string Flags::Help() const { return app_->help(); }

Usage Flags::Describe() const {
  Usage usage = {app_->get_name(), app_->get_description()};
  for (const CLI::Option* option : std::as_const(*app_).get_options()) {
    if (option->get_positional()) {
      const std::string name =
          option->get_name(true) + (option->get_expected_max() > 1 ? "..." : "");
      usage.arguments += option->get_required() ? " " + name : " [" + name + "]";
      continue;
    }
    usage.options.push_back({CLI::detail::split(option->get_name(false, true), ','),
                             option->get_items_expected_max() == 0
                                 ? ""
                                 : CLI::detail::split(option->get_type_name(), ':')[0],
                             option->get_description(), option->get_default_str()});
  }
  for (const std::string& line : CLI::detail::split(app_->get_footer(), '\n')) {
    if (line.starts_with("  ")) usage.examples.push_back(line.substr(2));
  }
  for (CLI::App* command : app_->get_subcommands([](CLI::App*) { return true; })) {
    usage.commands.push_back(Flags(std::shared_ptr<CLI::App>(app_, command)).Describe());
  }
  return usage;
}

}  // namespace nearkin
