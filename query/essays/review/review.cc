#include "query/essays/review/review.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>

#include "query/essays/authors/person_name.h"
#include "query/essays/check/groups.h"
#include "query/essays/meaning/sentence_text.h"
#include "query/essays/review/dismissing.h"

namespace nearkin {
namespace {

// How well `name` names the text: 2 by its id, 1 otherwise, and 0 not at all.
int Fit(const std::string& name, const std::string& folded, const CheckedText& text) {
  if (name == text.id) return 2;
  // A second download of the class has another name, and the same paths inside.
  const size_t zip = name.find(".zip/");
  const bool same_inside = zip != name.npos && text.id.ends_with(name.substr(zip));
  return same_inside || text.id.ends_with("/" + name) || name == text.file || name == text.sha256 ||
         (!folded.empty() && folded == FoldName(text.author));
}

// The one of `among` that has the name; nothing if none has.
absl::StatusOr<std::optional<uint32_t>> FindText(const std::string& name, bool by_id,
                                                 std::span<const uint32_t> among,
                                                 const CheckResult& result) {
  const std::string folded = FoldName(name);
  std::map<int, std::vector<uint32_t>> by_fit;
  for (const uint32_t text : among) by_fit[Fit(name, folded, result.texts[text])].push_back(text);
  by_fit.erase(0);
  if (by_id) by_fit.erase(1);
  if (by_fit.empty()) return std::nullopt;
  const std::vector<uint32_t>& best = by_fit.rbegin()->second;
  if (best.size() == 1) return best[0];
  const auto describe = [&](uint32_t text) {
    const CheckedText& one = result.texts[text];
    return one.label.empty() ? one.id : fmt::format("{} with the label {}", one.id, one.label);
  };
  return BadInput("\"{}\" could be {} or {}. Say which.", name, describe(best[0]),
                  describe(best[1]));
}

// A decision whose names have been looked up.
struct Resolved {
  const Decision* decision;
  std::optional<uint32_t> essay;
  std::optional<uint32_t> source;
  FoldedText passage;
  bool used = false;

  bool Concerns(uint32_t submission) const {
    // No text has the name, if nothing of that source is matched any more.
    return essay.value_or(submission) == submission && (source || decision->source.empty());
  }
};

absl::StatusOr<Resolved> Resolve(const Decision& decision, const CheckResult& result) {
  Resolved resolved = {.decision = &decision, .passage = {decision.passage, result.text_options}};
  const bool exact = decision.id != 0;
  std::vector<uint32_t> texts(result.texts.size());
  std::iota(texts.begin(), texts.end(), 0);
  if (!decision.essay.empty()) {
    const auto essays = std::span(texts).first(result.submissions.size());
    NK_ASSIGN_OR_RETURN(resolved.essay, FindText(decision.essay, exact, essays, result));
    if (!resolved.essay) return BadInput("no essay or author is called \"{}\".", decision.essay);
    texts.clear();
    for (const SourceMatch& match : result.submissions[*resolved.essay].sources)
      texts.push_back(match.text);
  }
  if (decision.source.empty()) return resolved;
  if (exact || !decision.label.empty())
    std::erase_if(texts, [&](uint32_t text) { return result.texts[text].label != decision.label; });
  NK_ASSIGN_OR_RETURN(resolved.source, FindText(decision.source, exact, texts, result));
  return resolved;
}

void Review(uint32_t number, std::span<Resolved> decisions, CheckResult& result) {
  Submission& submission = result.submissions[number];
  const FoldedText essay(result.texts[number].text, result.text_options);
  const Span whole = {0, essay.size()};
  // By source. All decisions meet the essay as it was checked, so their order does not matter.
  std::vector<WordFlags> dismissed(submission.sources.size());
  std::vector<MatchedLead*> dismissed_leads;
  for (Resolved& one : decisions) {
    if (!one.Concerns(number)) continue;
    const Decision& decision = *one.decision;
    const bool quotes = !decision.passage.empty();
    const std::vector<Span> places = quotes ? essay.Find(one.passage, whole) : std::vector{whole};
    if (places.empty()) continue;

    WordFlags counted(essay.size());
    for (size_t i = 0; i < submission.sources.size(); ++i) {
      SourceMatch& match = submission.sources[i];
      if (one.source.value_or(match.text) != match.text) continue;
      for (MatchedLead& lead : match.leads) {
        const auto holds = [&](Span place) { return IsLeadWithin(lead, essay, place); };
        if (std::ranges::none_of(places, holds)) continue;
        dismissed_leads.push_back(&lead);
        for (const SentencePair& pair : lead.sentences)
          FlagWords(essay.spans(), pair.a, 1, counted);
      }
      if (match.counted_words == 0) continue;
      FlagCounted(match, essay, counted);
      dismissed[i].resize(essay.size());
      for (const Span place : places)
        std::fill_n(dismissed[i].begin() + place.begin, place.size(), 1);
    }
    Dismissal dismissal = {one.source,    {},         0, decision.reason, decision.reviewer,
                           decision.date, decision.id};
    for (const Span place : places) {
      const auto words = std::count(&counted[place.begin], counted.data() + place.end, 1);
      dismissal.words += words;
      if (quotes && words > 0)
        dismissal.places.push_back(
            {essay.bytes(place.begin).begin, essay.bytes(place.end - 1).end});
    }
    if (dismissal.words == 0) continue;
    one.used = true;
    submission.dismissals.push_back(std::move(dismissal));
  }
  if (submission.dismissals.empty()) return;
  for (size_t i = 0; i < dismissed.size(); ++i) {
    if (!dismissed[i].empty()) DismissWords(dismissed[i], essay, result, submission.sources[i]);
  }
  for (MatchedLead* lead : dismissed_leads) lead->excuse = Standing::kDismissed;
  Recount(essay, submission);
}

}  // namespace

void ApplyReview(std::span<const Decision> decisions, Observer& observer, CheckResult& result) {
  std::vector<Resolved> resolved;
  for (const Decision& decision : decisions) {
    if (absl::StatusOr<Resolved> one = Resolve(decision, result); one.ok()) {
      resolved.push_back(*std::move(one));
    } else {
      observer.Problem(At(decision.origin, one.status()));
    }
  }
  for (uint32_t i = 0; i < result.submissions.size(); ++i) {
    const auto concerns = [&](const Resolved& one) { return one.Concerns(i); };
    if (!result.submissions[i].sources.empty() && std::ranges::any_of(resolved, concerns))
      Review(i, resolved, result);
  }
  for (const Resolved& one : resolved) {
    if (one.used) continue;
    const bool quotes = !one.decision->passage.empty();
    const bool by_meaning = std::ranges::any_of(
        result.submissions, [](auto& each) { return each.meaning.has_value(); });
    result.notes.push_back(
        fmt::format("{}: nothing was dismissed, since no counted words are from that {}.{}",
                    one.decision->origin, quotes ? "passage" : "source",
                    quotes && by_meaning ? " To dismiss a lead, quote half of it or more." : ""));
  }
  result.groups = FindGroups(result.submissions);
}

}  // namespace nearkin
