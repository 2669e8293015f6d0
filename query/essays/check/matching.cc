#include "query/essays/check/matching.h"

#include <algorithm>
#include <map>

#include "query/essays/align/aligner.h"
#include "query/essays/check/bibliography.h"
#include "query/essays/check/candidates.h"
#include "query/essays/check/submissions.h"
#include "storage/index/snapshot.h"

namespace nearkin {
namespace {

using MatchesOfText = std::map<uint32_t, PairMatch>;  // By submission.

// Takes one text at a time, so that it is read and indexed once for all its submissions.
class Matcher {
 public:
  Matcher(const ClassSearch& search, const AlignmentModel& model, const Candidates& candidates,
          std::span<OutsideText> outside, const Snapshot* index)
      : search_(search),
        candidates_(candidates),
        outside_(outside),
        reader_(search.text),
        aligner_(model) {
    if (index != nullptr) documents_.emplace(*index);
  }

  absl::Status MatchText(uint32_t number, MatchesOfText& matches) {
    if (number < search_.submissions.size()) {
      const PreparedSubmission& peer = search_.submissions[number];
      Find(number, peer.wording, matches);
      Describe(peer.shingles, peer.wording.spans, matches);
      return absl::OkStatus();
    }
    OutsideText& outside = outside_[number - search_.submissions.size()];
    std::string_view text = outside.text.text;
    const bool indexed = outside.text.origin == Origin::kIndex;
    if (indexed) {
      NK_RETURN_IF_ERROR(documents_->Read(outside.number));
      NK_ASSIGN_OR_RETURN(text, documents_->Text());
    }
    Wording wording = reader_.Read(text);
    const std::vector<uint8_t> in_template = search_.template_text.Cover(wording.words);
    const bool cut = std::ranges::count(in_template, 1) > 0;
    if (cut) wording.Remove(in_template);
    Find(number, wording, matches);
    if (matches.empty()) return absl::OkStatus();
    shingles_.Assign(reader_.analyzer().shingles());
    // Only now, since most candidates match nothing.
    std::vector<uint8_t> references(in_template.size());
    FlagReferences(text, cut ? reader_.Read(text) : wording, references);
    for (size_t word = 0; word < references.size(); ++word) {
      if (!in_template[word]) outside.references.push_back(references[word] != 0);
    }
    for (auto& [submission, match] : matches) match.source_references = outside.references;
    outside.word_spans = std::move(wording.spans);
    Describe(shingles_, outside.word_spans, matches);
    if (indexed) {
      outside.text.text = text;
      outside.text.sha256 = Sha256(text);
    }
    return absl::OkStatus();
  }

 private:
  void Find(uint32_t text, const Wording& source, MatchesOfText& matches) {
    aligner_.SetSource(source);
    for (const uint32_t submission : candidates_[text]) {
      const std::optional<Relation> relation = RelationOf(search_, outside_, submission, text);
      if (!relation) continue;
      const Wording& wording = search_.submissions[submission].wording;
      PairMatch match = {.text = text, .relation = *relation};
      for (const Passage& passage : aligner_.Align(wording))
        match.passages.push_back({passage, pairer_.Pair(wording, source, passage)});
      if (!match.passages.empty()) matches[submission] = std::move(match);
    }
  }

  void Describe(const ShingleSet& source, std::span<const Span> spans,
                MatchesOfText& matches) const {
    for (auto& [submission, match] : matches) {
      const ShingleSet& own = search_.submissions[submission].shingles;
      const uint64_t overlap = Overlap(own, source);
      match.jaccard = Similarity(Metric::kJaccard, overlap, own.mass(), source.mass());
      match.cosine = Similarity(Metric::kCosine, overlap, own.mass(), source.mass());
      match.source_spans = spans;
    }
  }

  const ClassSearch& search_;
  const Candidates& candidates_;
  std::span<OutsideText> outside_;
  std::optional<DocumentReader> documents_;
  WordingReader reader_;
  Aligner aligner_;
  WordPairer pairer_;
  ShingleSet shingles_;
};

}  // namespace

std::optional<Relation> RelationOf(const ClassSearch& search, std::span<const OutsideText> outside,
                                   uint32_t submission, uint32_t text) {
  const PreparedSubmission& ours = search.submissions[submission];
  if (text < search.submissions.size()) {
    if (search.submissions[text].party == ours.party) return {};
    return Relation::kPeer;
  }
  const OutsideText& other = outside[text - search.submissions.size()];
  if (other.party == ours.party || IsOwnWork(other.author, ours.author)) {
    if (other.same_assignment) return {};
    return search.own_work ? Relation::kPeer : Relation::kOwn;
  }
  if (other.text.origin == Origin::kReading) return Relation::kReading;
  if (other.text.origin == Origin::kSupplied) return Relation::kSupplied;
  return other.in_library ? Relation::kLibrary : Relation::kPeer;
}

absl::StatusOr<ClassMatches> MatchClass(const ClassSearch& search, const AlignmentModel& model,
                                        std::span<OutsideText> outside, const Snapshot* index) {
  NK_ASSIGN_OR_RETURN(const Candidates candidates, ChooseCandidates(search, outside));
  std::vector<MatchesOfText> found(search.submissions.size() + outside.size());
  search.observer.Begin("aligning", found.size(), Observer::Unit::kItems);
  std::vector<std::optional<Matcher>> matchers(search.workers.slots());
  NK_RETURN_IF_ERROR(search.workers.ForEach(found.size(), [&](size_t text, int slot) {
    search.observer.Advance(1);
    if (candidates[text].empty()) return absl::OkStatus();
    if (!matchers[slot]) matchers[slot].emplace(search, model, candidates, outside, index);
    return matchers[slot]->MatchText(static_cast<uint32_t>(text), found[text]);
  }));

  ClassMatches matches(search.submissions.size());
  for (MatchesOfText& of_text : found) {
    for (auto& [submission, match] : of_text) matches[submission].push_back(std::move(match));
  }
  return matches;
}

}  // namespace nearkin
