#include <fmt/format.h>

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "cli/formatting.h"
#include "cli/views/views.h"
#include "query/essays/check/result.h"

namespace nearkin {
namespace {

// The author, with the file where that does not tell it from another.
std::vector<std::string> ShortNames(const CheckResult& result) {
  std::map<std::string_view, int> uses;
  for (const CheckedText& text : result.texts) ++uses[text.author];
  std::vector<std::string> names;
  for (const CheckedText& text : result.texts) {
    std::string name = text.author.empty() ? text.id : text.author;
    if (!text.author.empty() && uses[text.author] > 1) {
      name += fmt::format(" ({})", text.file);
    }
    names.push_back(text.label.empty() ? name : fmt::format("{} [{}]", name, text.label));
  }
  // Namesakes may also have given their files one name.
  std::map<std::string, int> repeats;
  for (const std::string& name : names) ++repeats[name];
  for (size_t i = 0; i < names.size(); ++i) {
    if (repeats[names[i]] > 1 && result.texts[i].label.empty()) names[i] = result.texts[i].id;
  }
  return names;
}

// Only none is 0%, and only all is 100%.
std::string Percent(double share) {
  const double rounded = std::round(100 * share);
  return fmt::format("{:.0f}%", share > 0 && share < 1 ? std::clamp(rounded, 1.0, 99.0) : rounded);
}

std::vector<std::string> Row(const Submission& submission, const std::string& name,
                             const std::vector<std::string>& names) {
  if (!submission.score) return {name, "unread", "", "", "", ""};
  const WordCounts& words = submission.words;
  std::vector<std::string> row = {
      name,
      (submission.status == ReadStatus::kPartial ? "partial, " : "") + Percent(*submission.score),
      fmt::format("{} / {}", FormatCount(words.counted), FormatCount(words.scored())),
      FormatCount(words.quoted + words.common + words.reading + words.own + words.dismissed),
      "",
      ""};
  const auto counts = [](const SourceMatch& match) { return match.counted_words > 0; };
  const auto first = std::ranges::find_if(submission.sources, counts);
  if (first == submission.sources.end()) return row;
  const auto more = std::ranges::count_if(submission.sources, counts) - 1;
  row[4] = fmt::format("{:.0f}", submission.evidence());
  row[5] = fmt::format("{} {}{}", names[first->text], Percent(first->score),
                       more > 0 ? fmt::format(", and {} more", more) : "");
  return row;
}

// The files that have leads, or nothing if none was checked by meaning.
std::string DescribeLeads(const CheckResult& result, const std::vector<std::string>& names,
                          const std::vector<size_t>& order) {
  if (std::ranges::none_of(result.submissions, [](auto& one) { return one.meaning.has_value(); }))
    return "";
  std::vector<std::vector<std::string>> rows = {
      {"submission", "by meaning", "evidence", "kind", "close to"}};
  for (const size_t i : order) {
    const Submission& submission = result.submissions[i];
    if (!submission.meaning || submission.meaning->words == 0) continue;
    const SourceMatch& first =
        *std::ranges::max_element(submission.sources, {}, &SourceMatch::meaning_words);
    const auto more =
        std::ranges::count_if(submission.sources, [](auto& one) { return one.meaning_words > 0; });
    rows.push_back({names[i], Percent(submission.ShareOf(submission.meaning->words)),
                    fmt::format("{:.0f}", first.evidence),
                    std::string(Name(first.leads.front().kind)),
                    names[first.text] + (more > 1 ? fmt::format(", and {} more", more - 1) : "")});
  }
  if (rows.size() == 1) {
    const bool excused = std::ranges::any_of(result.submissions, [](const Submission& one) {
      return std::ranges::any_of(one.sources, [](auto& match) { return !match.leads.empty(); });
    });
    return excused ? "\nEvery rewritten or translated passage is dismissed, quoted, or from a "
                     "reading or the student's own work.\n"
                   : "\nNo rewritten or translated passage was found.\n";
  }
  return "\n" + FormatTable(rows, "lrrll") + std::string(kDoubtOfLeads);
}

}  // namespace

std::string Describe(const CheckResult& result, const Display&) {
  const std::vector<std::string> names = ShortNames(result);
  std::vector<size_t> order(result.submissions.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t i) {
    const Submission& submission = result.submissions[i];
    return std::tuple(submission.status, submission.score > 0, submission.evidence());
  });
  std::vector<std::vector<std::string>> rows = {
      {"submission", "score", "words", "not counted", "evidence", "shared with"}};
  for (const size_t i : order) rows.push_back(Row(result.submissions[i], names[i], names));
  std::string out = FormatTable(rows, "lrrrrl") + DescribeLeads(result, names, order);

  const auto list = [&](const std::vector<uint32_t>& members) {
    std::vector<std::string_view> listed;
    for (const uint32_t member : members) listed.push_back(names[member]);
    return fmt::format("{}", fmt::join(listed, ", "));
  };
  std::string notes;
  for (size_t i = 0; i < result.groups.size(); ++i) {
    notes += Printable(fmt::format("Group {}: {}", i + 1, list(result.groups[i].members))) + "\n";
  }
  for (const SameAuthor& party : result.same_authors) {
    notes += Printable(fmt::format("Not compared with each other, because {}: {}",
                                   Explain(party.basis), list(party.members))) +
             "\n";
  }
  for (const SharedMetadata& shared : result.shared_metadata) {
    notes += Printable(fmt::format("These files name \"{}\" as an author in their metadata: {}",
                                   shared.author, list(shared.members))) +
             "\n";
  }
  if (!result.shared_metadata.empty()) {
    notes += "That is a lead and no proof: a shared computer or a borrowed blank does the same.\n";
  }
  for (const size_t i : order) {
    if (const Submission& one = result.submissions[i]; one.recognized_words > 0) {
      notes +=
          Printable(fmt::format("{}: {} of {} words came from OCR.", names[i],
                                FormatCount(one.recognized_words), FormatCount(one.words.total))) +
          "\n";
    }
    for (const Flag& flag : result.submissions[i].flags) {
      notes += Printable(fmt::format("{}: {}", names[i], flag.message)) + "\n";
    }
    for (const Dismissal& dismissal : result.submissions[i].dismissals) {
      const std::string with = dismissal.source ? " shared with " + names[*dismissal.source] : "";
      notes += Printable(fmt::format("{}: dismissed {} words{}: {}", names[i],
                                     FormatCount(dismissal.words), with, dismissal.reason)) +
               "\n";
    }
  }
  if (!notes.empty()) out += "\n" + notes;
  return out +
         "\nA score is the share of words in shared passages. It is evidence, not a verdict.\n";
}

}  // namespace nearkin
