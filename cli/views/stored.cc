#include "service/jobs/stored.h"

#include <algorithm>

#include "cli/formatting.h"
#include "cli/views/views.h"
#include "service/jobs/remove.h"

namespace nearkin {
namespace {

std::string Show(uint64_t count) { return FormatCount(count); }
std::string Show(Figure::Bytes bytes) { return FormatBytes(bytes.count); }
std::string Show(double number) { return fmt::format("{:.6g}", number); }
std::string Show(const std::string& word) { return word; }
std::string Show(bool yes) { return yes ? "yes" : "no"; }

}  // namespace

std::string Describe(std::span<const Figure> figures) {
  std::vector<std::vector<std::string>> rows;
  for (const Figure& figure : figures) {
    rows.push_back(
        {figure.name, std::visit([](const auto& value) { return Show(value); }, figure.value)});
    std::ranges::replace(rows.back()[0], '_', ' ');
  }
  return FormatTable(rows, "ll");
}

std::string Describe(const ListedDocument& document, const Display&) {
  return fmt::format("{}{}{}\n", Printable(document.id), document.label.empty() ? "" : "\t",
                     Printable(document.label));
}

std::string Describe(const RemoveResult& result, const Display&) {
  if (!result.documents) return Describe(Figures{{"removed", result.removed}});
  std::string text;
  for (const auto& [id, label, author] : *result.documents)
    text += fmt::format("{}\t{}\t{}\n", Printable(id), Printable(label), Printable(author));
  return text + fmt::format("{} {}.\n",
                            result.removed > 0 ? "Removed" : "A dry run. It would remove",
                            Plural(result.documents->size(), "document"));
}

// Redirected to a file, the text is exactly as stored.
std::string Describe(const StoredDocument& document, const Display& display) {
  if (!display.terminal) return document.text;
  return Printable(document.text, /*keep_lines=*/true) +
         (document.text.ends_with('\n') ? "" : "\n");
}

std::string Describe(const ExportedLines& lines, const Display&) { return std::string(lines.text); }

}  // namespace nearkin
