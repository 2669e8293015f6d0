#include "cli/summary.h"

#include <algorithm>

#include "cli/formatting.h"
#include "core/base/json_writer.h"

namespace nearkin {

Figure Count(std::string name, uint64_t count) {
  return {std::move(name), std::to_string(count), FormatCount(count)};
}

Figure Size(std::string name, uint64_t bytes) {
  return {std::move(name), std::to_string(bytes), FormatBytes(bytes)};
}

Figure Number(std::string name, double number) {
  return {std::move(name), std::string(JsonWriter().Value(number).text()),
          fmt::format("{:.6g}", number)};
}

Figure Word(std::string name, std::string_view word) {
  return {std::move(name), std::string(JsonWriter().Value(word).text()), std::string(word)};
}

Figure YesNo(std::string name, bool yes) {
  return {std::move(name), yes ? "true" : "false", yes ? "yes" : "no"};
}

absl::Status PrintSummary(const Context& context, const std::vector<Figure>& figures) {
  context.console.EndProgress();
  if (context.json) {
    JsonWriter json;
    json.BeginObject();
    for (const Figure& figure : figures) json.Key(figure.name).Raw(figure.json);
    return context.console.Print(json.EndObject().EndLine().text());
  }
  std::vector<std::vector<std::string>> rows;
  for (const Figure& figure : figures) {
    rows.push_back({figure.name, figure.shown});
    std::ranges::replace(rows.back()[0], '_', ' ');
  }
  return context.console.Print(FormatTable(rows, "ll"));
}

}  // namespace nearkin
