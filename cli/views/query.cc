#include "service/jobs/query.h"

#include <string>
#include <vector>

#include "cli/formatting.h"
#include "cli/views/views.h"
#include "core/text/utf8.h"
#include "service/jobs/add_new.h"

namespace nearkin {
namespace {

constexpr size_t kShownFieldBytes = 100;

std::string AsText(const Answer& answer, bool explain) {
  if (!answer.error.empty()) return Printable(answer.id) + "\n  unread\n";
  std::vector<std::vector<std::string>> rows;
  for (const Match& match : answer.matches) {
    rows.push_back({"", fmt::format("{:.4f}", match.similarity), match.id, match.label,
                    Abridge(match.fields, kShownFieldBytes)});
  }
  std::string text =
      Printable(answer.id) + "\n" + (rows.empty() ? "  no match\n" : FormatTable(rows, "lrlll"));
  if (answer.survived > rows.size()) {
    text += fmt::format("  and {}{} more; --top 0 shows all\n", answer.more ? "at least " : "",
                        FormatCount(answer.survived - rows.size()));
  }
  if (explain) {
    text +=
        fmt::format("  route {}: {}, {}, {} compared exactly, {} survived\n", Name(answer.route),
                    Plural(answer.lookups, "lookup"), Plural(answer.candidates, "candidate"),
                    FormatCount(answer.fetched), FormatCount(answer.survived));
  }
  return text;
}

}  // namespace

std::string Describe(const Answers& answers, const Display&) {
  std::string text;
  for (const Answer& answer : answers.answers) text += AsText(answer, answers.explained);
  return text;
}

std::string Describe(const Admitted& admitted, const Display&) {
  std::string text;
  for (size_t i = 0; i < admitted.outcomes.size(); ++i) {
    const auto& [effect, match] = admitted.outcomes[i];
    text += fmt::format("{}\t{}", Printable(admitted.documents[i].id), Name(effect));
    if (effect == Effect::kNear)
      text += fmt::format("\t{:.4f}\t{}", match->similarity, Printable(match->id));
    text += '\n';
  }
  return text;
}

}  // namespace nearkin
