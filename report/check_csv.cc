#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "indexer/input/records/table_cell.h"
#include "query/essays/check/author_findings.h"
#include "report/check_report.h"

namespace nearkin {
namespace {

// From `score` to `closest_score`. An unread file has none, so that it cannot pass for a clean one.
std::string Findings(const CheckResult& result, const Submission& submission) {
  if (!submission.score) return ",,,,,,,,,,";
  const WordCounts& words = submission.words;
  const std::string figures = fmt::format(
      "{:.4f},{:.1f},{},{},{},{},{},{}", *submission.score, submission.evidence(), words.total,
      words.in_template, words.bibliography, words.quoted, words.common, words.counted);
  const auto closest = std::ranges::find_if(submission.sources, [](const SourceMatch& source) {
    return source.counted_words + source.meaning_words > 0;
  });
  if (closest == submission.sources.end()) return figures + ",,,";
  const CheckedText& other = result.texts[closest->text];
  return fmt::format("{},{},{},{:.4f}", figures, SpreadsheetCell(other.id),
                     SpreadsheetCell(other.author), closest->score);
}

// From `cover_words` on. They come last, so that the earlier columns keep their places.
std::string LaterColumns(const CheckResult& result, size_t i) {
  const Submission& submission = result.submissions[i];
  const WordCounts& words = submission.words;
  const std::string counts =
      submission.score ? fmt::format("{},{},{}", words.cover, words.reading, words.own) : ",,";
  const SameAuthor* party = SameAuthorAs(result, i);
  std::string last =
      submission.score ? fmt::format("{},{},", words.dismissed, submission.recognized_words) : ",,";
  if (submission.meaning)
    last += fmt::format("{:.4f}", submission.ShareOf(submission.meaning->words));
  if (party == nullptr) return fmt::format("{},,,{}", counts, last);
  std::vector<std::string_view> files;
  for (const uint32_t member : party->members) {
    if (member != i) files.push_back(result.texts[member].id);
  }
  return fmt::format("{},{},{},{}", counts,
                     SpreadsheetCell(fmt::format("{}", fmt::join(files, " | "))),
                     Name(party->basis), last);
}

}  // namespace

std::string RenderCheckCsv(const CheckResult& result) {
  std::vector<std::string> group_of(result.submissions.size());
  for (size_t group = 0; group < result.groups.size(); ++group) {
    for (const uint32_t member : result.groups[group].members)
      group_of[member] = std::to_string(group + 1);
  }
  std::vector<size_t> order(result.submissions.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t i) {
    return std::pair(result.submissions[i].status, result.submissions[i].evidence());
  });

  std::string csv = fmt::format("{}{}", kCheckCsvHeader, kCheckCsvLaterColumns);
  for (const size_t i : order) {
    const CheckedText& text = result.texts[i];
    const Submission& submission = result.submissions[i];
    std::vector<std::string_view> flags;
    for (const Flag& flag : submission.flags) flags.push_back(flag.kind);
    csv += fmt::format("{},{},{},{},{},{},{},{},{}\r\n", SpreadsheetCell(text.author),
                       SpreadsheetCell(text.id), Name(submission.status),
                       Findings(result, submission), group_of[i], fmt::join(flags, " "),
                       SpreadsheetCell(submission.reason), text.sha256, LaterColumns(result, i));
  }
  return csv;
}

}  // namespace nearkin
