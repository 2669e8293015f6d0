#include "query/essays/check/scoring.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "query/essays/check/counting.h"
#include "query/essays/check/standings.h"

namespace nearkin {
namespace {

constexpr size_t kUncountedPeersShown = 3;
// A set text that asks for less further evidence than this, such as a prompt, is not worth a note.
constexpr float kNotableEvidence = 3;

// `scored` has the words that are not left out.
void Tally(const PreparedSubmission& prepared, const Standings& scored, Submission& submission) {
  Standings all(prepared.marks.begin(), prepared.marks.end());
  for (size_t i = 0; i < scored.size(); ++i) all[prepared.places[i]] = scored[i];
  TallyStandings(prepared.spans, all, submission);
}

// The weight of a submission's best pair, but for those that count whatever the bar is.
float BestDoubtfulPair(const ClassFacts& facts, size_t number, std::span<const PairMatch> matches) {
  float best = 0;
  for (const PairMatch& match : matches) {
    const CloseMatch close(facts.submissions[number].wording, match, facts.model);
    const PairEvidence pair(facts, number, close);
    if (pair.heeds_class() && pair.excess() < facts.model.most_evidence)
      best = std::max(best, pair.weight());
  }
  return best;
}

// The evidence from which two students' shared words count.
float NeededEvidence(float set_text, std::vector<float> best_pairs, const ScoringModel& model) {
  const auto usual = best_pairs.begin() + std::ssize(best_pairs) / 3;
  std::ranges::nth_element(best_pairs, usual, std::greater());
  // Any two essays on one subject share a few words.
  const float unusual = std::max(*usual - model.by_chance / 2, 0.0F);
  const float seen = model.per_set_text * set_text;
  // Pairs may all have copied, so they only add to what the lines of three or more show.
  const float unseen = std::min(model.per_usual_pair * unusual, model.most_by_pairs * seen);
  return std::min(model.least_evidence + seen + unseen, model.most_evidence);
}

void Score(const ClassFacts& facts, size_t number, std::span<const PairMatch> matches, float needed,
           Submission& submission) {
  const PreparedSubmission& prepared = facts.submissions[number];
  std::vector<Finding> findings;
  for (const PairMatch& match : matches) {
    const CloseMatch close(prepared.wording, match, facts.model);
    const PairEvidence pair(facts, number, close);
    const float least = facts.model.least_evidence;
    const bool clears_set_text = !pair.heeds_class() || least + pair.excess_by_length() >= needed;
    findings.push_back(CountWords(pair, pair.excess() >= least && clears_set_text));
  }
  std::ranges::stable_sort(findings, std::greater(),
                           [](const Finding& finding) { return finding.match.rank(); });
  Standings standings(prepared.wording.size());
  size_t uncounted = 0;
  for (Finding& finding : findings) {
    if (finding.match.passages.empty()) continue;
    bool adds = false;
    for (const auto& [words, standing] : finding.shared) {
      for (uint32_t word = words.begin; word < words.end; ++word) {
        if (Precedence(standing) <= Precedence(standings[word])) continue;
        standings[word] = standing;
        adds = true;
      }
    }
    if (finding.match.text < facts.submissions.size() && finding.match.counted_words == 0 &&
        ++uncounted > kUncountedPeersShown && !adds) {
      continue;
    }
    submission.sources.push_back(std::move(finding.match));
  }
  Tally(prepared, standings, submission);
  submission.score = submission.ShareOf(submission.words.counted);
  for (SourceMatch& match : submission.sources)
    match.score = submission.ShareOf(match.counted_words);
}

}  // namespace

absl::StatusOr<bool> ScoreClass(std::span<const PreparedSubmission> submissions,
                                const PhraseTables& tables, const ClassMatches& matches,
                                uint64_t indexed, const ScoringModel& model, Workers& workers,
                                std::span<Submission> scored) {
  const auto for_each = [&](auto step) {
    return workers.ForEach(submissions.size(), [&](size_t i, int) {
      step(i);
      return absl::OkStatus();
    });
  };
  // Each step makes a CloseMatch anew: those of a large ring would fill the memory.
  std::vector<Trace> traces(submissions.size());
  NK_RETURN_IF_ERROR(for_each([&](size_t i) {
    std::vector<uint8_t> in_reading;
    for (const uint32_t phrase : tables[kFiveWords].phrases(i)) {
      in_reading.push_back(tables[kFiveWords].in_reading(phrase));
    }
    traces[i] =
        TraceOrigins(submissions[i].wording, matches[i], submissions.size(), in_reading, model);
  }));

  const Commonness commonness(submissions, tables, traces, indexed, model);
  std::vector<WordFacts> words(submissions.size());
  NK_RETURN_IF_ERROR(for_each([&](size_t i) {
    words[i] = {traces[i].origins,
                commonness.RarityIn(i, Crowd::kEveryone),
                commonness.RarityIn(i, Crowd::kQuoters),
                {}};
    if (std::ranges::count(matches[i], Relation::kLibrary, &PairMatch::relation) > 0) {
      words[i].in_index = commonness.RarityIn(i, Crowd::kIndexed);
    }
  }));
  const ClassFacts facts = {submissions, words, commonness.set_text() > 0, model};
  float needed = model.least_evidence;
  if (facts.has_set_text) {
    std::vector<float> best(submissions.size());
    NK_RETURN_IF_ERROR(
        for_each([&](size_t i) { best[i] = BestDoubtfulPair(facts, i, matches[i]); }));
    needed = NeededEvidence(commonness.set_text(), std::move(best), model);
  }
  NK_RETURN_IF_ERROR(for_each([&](size_t i) {
    if (scored[i].status != ReadStatus::kUnread) Score(facts, i, matches[i], needed, scored[i]);
  }));
  return needed >= model.least_evidence + kNotableEvidence;
}

}  // namespace nearkin
