#include "query/essays/erasure/erasing.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>

#include "query/essays/authors/person_name.h"
#include "query/essays/check/groups.h"
#include "query/essays/check/leads.h"
#include "query/essays/check/standings.h"
#include "query/essays/review/folded_text.h"

namespace nearkin {
namespace {

template <typename Visit>
void ForEachSharedWord(const SourceMatch& match, const FoldedText& essay, Visit visit) {
  for (const MatchedPassage& passage : match.passages) {
    for (const auto& [bytes, standing] : passage.a_shared) {
      const Span words = essay.WordsIn(bytes);
      for (uint32_t word = words.begin; word < words.end; ++word) visit(word, standing);
    }
  }
}

void DropSources(const std::vector<bool>& erased, const FoldedText& essay, Submission& submission) {
  Standings standings(essay.size());
  for (const auto& [bytes, standing] : submission.stretches) {
    const Span words = essay.WordsIn(bytes);
    std::fill_n(standings.begin() + words.begin, words.size(), standing);
  }
  std::vector<bool> open(essay.size());
  for (const SourceMatch& match : submission.sources) {
    if (!erased[match.text]) continue;
    ForEachSharedWord(match, essay, [&](uint32_t word, Standing standing) {
      if (standings[word] != standing) return;
      open[word] = true;
      standings[word].reset();
    });
  }
  std::erase_if(submission.sources, [&](const SourceMatch& match) { return erased[match.text]; });
  for (const SourceMatch& match : submission.sources) {
    ForEachSharedWord(match, essay, [&](uint32_t word, Standing standing) {
      if (open[word] && Precedence(standing) > Precedence(standings[word]))
        standings[word] = standing;
    });
  }
  TallyStandings(essay.spans(), standings, submission);
  submission.score = submission.ShareOf(submission.words.counted);
  if (submission.meaning) TallyLeads(essay.spans(), submission);
}

// A doubt about who wrote a source goes with that source.
void DropFlagsWithoutCause(uint32_t number, CheckResult& result) {
  Submission& submission = result.submissions[number];
  const std::string name = FoldName(result.texts[number].author);
  bool same_name = submission.words.own > 0, archived = false;
  for (const SourceMatch& match : submission.sources) {
    const CheckedText& text = result.texts[match.text];
    same_name |= IsOneName(FoldName(text.author), name);
    archived |= text.origin == Origin::kIndex && match.counted_words > 0;
  }
  std::erase_if(submission.flags, [&](const Flag& flag) {
    if (flag.kind == "unknown-author") return !archived;
    if (flag.kind == "also-own-work") return submission.words.counted == 0;
    return !same_name && (flag.kind == "own-work-by-name" || flag.kind == "maybe-same-author");
  });
}

std::string DescribeErasure(const std::vector<bool>& erased, std::string_view day,
                            const CheckResult& result) {
  size_t essays = 0, sources = 0;
  for (size_t i = 0; i < erased.size(); ++i) {
    const Origin origin = result.texts[i].origin;
    (origin == Origin::kSubmission || origin == Origin::kIndex ? essays : sources) += erased[i];
  }
  std::vector<std::string> parts;
  if (essays > 0) parts.push_back(essays == 1 ? "An essay" : fmt::format("{} essays", essays));
  if (sources > 0) parts.push_back(fmt::format("{} source{}", sources, sources == 1 ? "" : "s"));
  const bool one = essays + sources == 1;
  return fmt::format(
      "{} {} erased on {}. {} matches are gone from this result, and the scores were "
      "recounted without them.",
      fmt::join(parts, " and "), one ? "was" : "were", day, one ? "Its" : "Their");
}

template <typename List>
void RenumberMembers(const std::vector<std::optional<uint32_t>>& places, std::vector<List>& lists) {
  for (List& list : lists) {
    std::erase_if(list.members, [&](uint32_t member) { return !places[member]; });
    for (uint32_t& member : list.members) member = *places[member];
  }
  std::erase_if(lists, [](const List& list) { return list.members.size() < 2; });
}

// One student's two files with one name in their metadata are no lead.
void DropLeadsWithinOneAuthor(CheckResult& result) {
  std::erase_if(result.shared_metadata, [&](const SharedMetadata& shared) {
    return std::ranges::any_of(result.same_authors, [&](const SameAuthor& party) {
      return std::ranges::includes(party.members, shared.members);
    });
  });
}

}  // namespace

std::vector<uint32_t> EraseTexts(const std::vector<bool>& erased, std::string_view day,
                                 CheckResult& result) {
  const bool any = std::find(erased.begin(), erased.end(), true) != erased.end();
  if (any) result.notes.push_back(DescribeErasure(erased, day, result));
  const auto is_erased = [&](const SourceMatch& match) { return erased[match.text]; };
  std::vector<bool> kept(result.texts.size());
  for (uint32_t i = 0; i < result.submissions.size(); ++i) {
    if (erased[i]) continue;
    Submission& submission = result.submissions[i];
    if (std::ranges::any_of(submission.sources, is_erased)) {
      DropSources(erased, FoldedText(result.texts[i].text, result.text_options), submission);
      DropFlagsWithoutCause(i, result);
    }
    kept[i] = true;
    for (const SourceMatch& match : submission.sources) kept[match.text] = true;
  }

  std::vector<uint32_t> old_places;
  std::vector<std::optional<uint32_t>> places(kept.size());
  std::vector<CheckedText> texts = std::exchange(result.texts, {});
  std::vector<Submission> submissions = std::exchange(result.submissions, {});
  for (uint32_t i = 0; i < texts.size(); ++i) {
    if (!kept[i]) continue;
    places[i] = old_places.size();
    old_places.push_back(i);
    result.texts.push_back(std::move(texts[i]));
    if (i < submissions.size()) result.submissions.push_back(std::move(submissions[i]));
  }
  for (Submission& submission : result.submissions) {
    for (SourceMatch& match : submission.sources) match.text = *places[match.text];
  }
  RenumberMembers(places, result.same_authors);
  RenumberMembers(places, result.shared_metadata);
  DropLeadsWithinOneAuthor(result);
  result.groups = FindGroups(result.submissions);
  return old_places;
}

void EraseNames(const ErasedNames& names, CheckResult& result) {
  for (std::string& note : result.notes) note = names.Redact(note);
  for (Setting& setting : result.settings) {
    if (setting.has_paths) setting.value = names.Redact(setting.value);
  }
  for (CheckedText& text : result.texts) text.author = names.Without({.name = text.author}).name;
  for (size_t i = 0; i < result.submissions.size(); ++i) {
    Submission& submission = result.submissions[i];
    submission.author = names.Without(submission.author);
    // It begins with the file's own name, which stays.
    const std::string& id = result.texts[i].id;
    const size_t own = submission.reason.starts_with(id) ? id.size() : 0;
    submission.reason =
        submission.reason.substr(0, own) + names.Redact(submission.reason.substr(own));
  }
  for (SharedMetadata& shared : result.shared_metadata)
    shared.author = names.RedactProse(shared.author);
}

}  // namespace nearkin
