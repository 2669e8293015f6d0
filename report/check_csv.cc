#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "indexer/input/records/table_cell.h"
#include "query/essays/check/author_findings.h"
#include "query/essays/check/groups.h"
#include "report/check_report.h"

namespace nearkin {
namespace {

// In the order of kCheckCsvHeader.
std::vector<std::string> CellsOf(const CheckResult& result, size_t i, uint32_t group) {
  const CheckedText& text = result.texts[i];
  const Submission& submission = result.submissions[i];
  const WordCounts& words = submission.words;
  // An unread file has no figures, so that it cannot pass for a clean one.
  const auto count = [&](uint32_t n) { return submission.score ? std::to_string(n) : ""; };
  const auto share = [](double x) { return fmt::format("{:.4f}", x); };

  const auto closest = std::ranges::find_if(submission.sources, [](const SourceMatch& source) {
    return source.counted_words + source.meaning_words > 0;
  });
  const CheckedText* other =
      closest == submission.sources.end() ? nullptr : &result.texts[closest->text];
  std::vector<std::string_view> flags, not_compared;
  for (const Flag& flag : submission.flags) flags.push_back(flag.kind);
  const SameAuthor* party = SameAuthorAs(result, i);
  for (const uint32_t member : party ? party->members : std::vector<uint32_t>()) {
    if (member != i) not_compared.push_back(result.texts[member].id);
  }
  return {SpreadsheetCell(text.author),
          SpreadsheetCell(text.id),
          std::string(Name(submission.status)),
          submission.score ? share(*submission.score) : "",
          submission.score ? fmt::format("{:.1f}", submission.evidence()) : "",
          count(words.total),
          count(words.in_template),
          count(words.bibliography),
          count(words.quoted),
          count(words.common),
          count(words.counted),
          other ? SpreadsheetCell(other->id) : "",
          other ? SpreadsheetCell(other->author) : "",
          other ? share(closest->score) : "",
          group > 0 ? std::to_string(group) : "",
          fmt::format("{}", fmt::join(flags, " ")),
          SpreadsheetCell(submission.reason),
          text.sha256,
          count(words.cover),
          count(words.reading),
          count(words.own),
          SpreadsheetCell(fmt::format("{}", fmt::join(not_compared, " | "))),
          party ? std::string(Name(party->basis)) : "",
          count(words.dismissed),
          count(submission.recognized_words),
          submission.meaning ? share(submission.ShareOf(submission.meaning->words)) : ""};
}

}  // namespace

std::string RenderCheckCsv(const CheckResult& result) {
  std::vector<size_t> order(result.submissions.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t i) {
    return std::pair(result.submissions[i].status, result.submissions[i].evidence());
  });

  const std::vector<uint32_t> groups = GroupNumbers(result);
  std::string csv(kCheckCsvHeader);
  for (const size_t i : order)
    csv += fmt::format("{}\r\n", fmt::join(CellsOf(result, i, groups[i]), ","));
  return csv;
}

}  // namespace nearkin
