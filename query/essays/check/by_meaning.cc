#include "query/essays/check/by_meaning.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <array>
#include <initializer_list>
#include <optional>
#include <set>
#include <utility>

#include "indexer/meaning.h"
#include "query/essays/align/pairing.h"
#include "query/essays/check/leads.h"
#include "query/essays/check/matching.h"
#include "query/essays/check/meaning_texts.h"
#include "query/essays/check/submissions.h"
#include "query/essays/meaning/finder.h"
#include "query/essays/meaning/neighbours.h"
#include "storage/index/snapshot.h"

namespace nearkin {
namespace {

// Two texts with so many counted words are kin, as in MeaningModel::kin_bar.
constexpr uint32_t kKinWords = 30;
// A sentence is not a lead to one text if another's counterpart is this much nearer.
constexpr float kOutdoneBy = 0.12F;

struct Candidate {
  uint32_t text;
  Relation relation;
  LeadFinder finder;
  bool kin = false;
  std::vector<Lead> leads;
};

// Whether most of a lead has far better counterparts among `all`.
bool IsOutdone(const Lead& lead, std::span<const Candidate> all) {
  const auto is_outdone = [&](const SentencePair& pair) {
    for (const Candidate& other : all) {
      if (other.relation == Relation::kOwn) continue;
      for (const Lead& rival : other.leads) {
        for (const SentencePair& theirs : rival.sentences) {
          if (Common(pair.a, theirs.a) > 0 && theirs.cosine >= pair.cosine + kOutdoneBy)
            return true;
        }
      }
    }
    return false;
  };
  return 2 * std::ranges::count_if(lead.sentences, is_outdone) > std::ssize(lead.sentences);
}

std::optional<Standing> ExcuseOf(Relation relation) {
  if (relation == Relation::kReading) return Standing::kReading;
  if (relation == Relation::kOwn) return Standing::kOwn;
  return {};
}

// The steps of the search, in the order that Run() takes them. Texts are numbered as in PairMatch.
class LeadSearch {
 public:
  LeadSearch(const ClassSearch& search, ClassMeanings meanings, const MeaningModel& model,
             std::span<OutsideText> outside, const Snapshot* index, CheckResult& result)
      : search_(search),
        meanings_(std::move(meanings)),
        model_(model),
        outside_(outside),
        index_(index),
        result_(result),
        essays_(search.submissions.size()),
        texts_(essays_ + outside.size()),
        kin_(texts_.size()),
        shingles_(outside.size()),
        neighbours_(essays_),
        candidates_(essays_) {
    while (std::ssize(readers_) < search.workers.slots()) readers_.emplace_back(search.text);
  }

  absl::Status Run() {
    NK_RETURN_IF_ERROR(ForEachEssay([&](uint32_t i, int slot) { ReadEssay(i, slot); }));
    for (uint32_t i = 0; i < essays_ && !search_.no_peers; ++i) weights_.Add(texts_[i]);
    for (uint32_t i = 0; i < outside_.size(); ++i) {
      if (outside_[i].text.origin == Origin::kIndex) indexed_[outside_[i].number] = essays_ + i;
    }
    search_.observer.Begin("comparing by meaning", essays_, Observer::Unit::kItems);
    NK_RETURN_IF_ERROR(ForEachEssay([&](uint32_t i, int) { FindNeighbours(i); }));
    const std::vector<std::set<uint32_t>> chosen = ChooseCandidates();
    NK_RETURN_IF_ERROR(ReadOutside(chosen));
    NK_RETURN_IF_ERROR(ForEachEssay([&](uint32_t i, int) { Link(i, chosen[i]); }));
    FindKin();

    // What is from a reading or a supplied source links nobody.
    NK_RETURN_IF_ERROR(FindLeads({Relation::kReading}));
    NK_RETURN_IF_ERROR(ForEachEssay([&](uint32_t i, int) { SetApartHandedOut(i); }));
    NK_RETURN_IF_ERROR(FindLeads({Relation::kSupplied}));
    NK_RETURN_IF_ERROR(ForEachEssay([&](uint32_t i, int) { SetApart(i, Relation::kSupplied); }));
    NK_RETURN_IF_ERROR(FindLeads({Relation::kPeer, Relation::kLibrary, Relation::kOwn}));
    return ForEachEssay([&](uint32_t i, int) {
      Submission& submission = result_.submissions[i];
      if (!submission.score) return;
      ExcuseQuotedLeads(search_.submissions[i].spans, submission);
      TallyLeads(search_.submissions[i].spans, submission);
    });
  }

 private:
  template <typename Step>
  absl::Status ForEachEssay(Step step) {
    return search_.workers.ForEach(essays_, [&](size_t i, int slot) {
      step(static_cast<uint32_t>(i), slot);
      return absl::OkStatus();
    });
  }

  std::optional<Relation> RelationTo(uint32_t essay, uint32_t text) const {
    if (search_.no_peers && text < essays_) return {};
    return RelationOf(search_, outside_, essay, text);
  }
  uint32_t PartyOf(uint32_t text) const {
    return text < essays_ ? search_.submissions[text].party : outside_[text - essays_].party;
  }

  void ReadEssay(uint32_t i, int slot) {
    if (meanings_.submissions[i].empty()) return;
    const std::string& text = result_.texts[i].text;
    texts_[i] =
        SubmissionSentences(std::move(meanings_.submissions[i]), text, readers_[slot].Read(text),
                            search_.submissions[i], result_.submissions[i]);
  }

  void FindNeighbours(uint32_t i) {
    Neighbours& neighbours = neighbours_[i] = Neighbours(texts_[i]);
    for (uint32_t text = 0; text < essays_ + meanings_.given.size(); ++text) {
      if (!RelationTo(i, text)) continue;
      neighbours.Offer(text,
                       text < essays_ ? texts_[text].meaning : meanings_.given[text - essays_]);
    }
    for (uint32_t sentence = 0; index_ != nullptr && sentence < texts_[i].size(); ++sentence) {
      for (const NearSentence& near : meanings_.in_index[i][sentence]) {
        // The class's own copies in the index are not among the outside texts.
        const auto found = indexed_.find(near.document);
        if (found != indexed_.end() && RelationTo(i, found->second))
          neighbours.Offer(sentence, {found->second, near.cosine});
      }
    }
    search_.observer.Advance(1);
  }

  // By submission. Classmates that one side chooses are compared both ways.
  std::vector<std::set<uint32_t>> ChooseCandidates() const {
    std::vector<std::set<uint32_t>> chosen(essays_);
    for (uint32_t i = 0; i < essays_; ++i) {
      for (const uint32_t text : neighbours_[i].ChooseCandidates()) {
        chosen[i].insert(text);
        if (text < essays_) chosen[text].insert(i);
      }
    }
    return chosen;
  }

  absl::Status ReadOutside(std::span<const std::set<uint32_t>> chosen) {
    std::set<uint32_t> wanted;
    for (const std::set<uint32_t>& of_essay : chosen)
      wanted.insert(of_essay.lower_bound(essays_), of_essay.end());
    const std::vector<uint32_t> texts(wanted.begin(), wanted.end());
    return search_.workers.ForEach(texts.size(), [&](size_t i, int slot) -> absl::Status {
      const size_t place = texts[i] - essays_;
      CheckedText& text = outside_[place].text;
      TextMeaning meaning;
      if (text.origin == Origin::kIndex) {
        DocumentReader reader(*index_);
        NK_RETURN_IF_ERROR(reader.Read(outside_[place].number));
        NK_ASSIGN_OR_RETURN(meaning, StoredMeaning(*index_, reader));
        NK_ASSIGN_OR_RETURN(text.text, reader.Text());
        text.sha256 = Sha256(text.text);
      } else {
        meaning = meanings_.given[place];
      }
      if (text.text.size() > kMostMeaningBytes) return absl::OkStatus();
      texts_[texts[i]] = OutsideSentences(std::move(meaning), text.text,
                                          readers_[slot].Read(text.text), search_.template_text);
      shingles_[place].Assign(readers_[slot].analyzer().shingles());
      return absl::OkStatus();
    });
  }

  void Link(uint32_t i, const std::set<uint32_t>& chosen) {
    for (const uint32_t text : chosen) {
      const std::optional<Relation> relation = RelationTo(i, text);
      if (!relation) continue;
      Candidate& one = candidates_[i].emplace_back(
          Candidate{text, *relation, {i, texts_[i], text, texts_[text], weights_, model_}});
      one.kin = one.finder.AreKin();
    }
  }

  void FindKin() {
    const auto join = [&](uint32_t a, uint32_t b) {
      kin_[a].insert(b);
      kin_[b].insert(a);
    };
    for (uint32_t i = 0; i < essays_; ++i) {
      for (const Candidate& one : candidates_[i]) {
        if (one.kin) join(i, one.text);
      }
      for (const SourceMatch& match : result_.submissions[i].sources) {
        // Whoever quotes a given text has that sentence from there too.
        const bool given = match.text >= essays_ && RelationTo(i, match.text) != Relation::kPeer;
        if (given || match.counted_words >= kKinWords) join(i, match.text);
      }
    }
  }

  std::vector<Lead> LeadsBetween(uint32_t essay, const Candidate& candidate) const {
    const uint32_t text = candidate.text;
    // Whether another text is no independent witness of what anyone might write.
    const auto is_involved = [&](uint32_t other) {
      return std::ranges::any_of(std::array{essay, text}, [&](uint32_t one) {
        return PartyOf(other) == PartyOf(one) || kin_[one].contains(other);
      });
    };
    const std::vector<float> a = neighbours_[essay].BackgroundWithout(is_involved, model_);
    std::vector<float> b;
    if (text < essays_) b = neighbours_[text].BackgroundWithout(is_involved, model_);
    return candidate.finder.Find({a, b});
  }

  absl::Status FindLeads(std::initializer_list<Relation> relations) {
    return ForEachEssay([&](uint32_t i, int) {
      std::vector<Candidate*> tried;
      for (Candidate& one : candidates_[i]) {
        if (std::ranges::count(relations, one.relation) == 0) continue;
        one.leads = LeadsBetween(i, one);
        tried.push_back(&one);
      }
      for (const Candidate* one : tried) {
        for (const Lead& lead : one->leads) {
          if (IsOutdone(lead, candidates_[i])) continue;
          MatchWith(i, one->text).leads.push_back({lead, ExcuseOf(one->relation)});
        }
      }
    });
  }

  SourceMatch& MatchWith(uint32_t essay, uint32_t text) {
    std::vector<SourceMatch>& sources = result_.submissions[essay].sources;
    const auto found = std::ranges::find(sources, text, &SourceMatch::text);
    if (found != sources.end()) return *found;
    const ShingleSet& theirs =
        text < essays_ ? search_.submissions[text].shingles : shingles_[text - essays_];
    const ShingleSet& ours = search_.submissions[essay].shingles;
    return sources.emplace_back(SourceMatch{.text = text,
                                            .jaccard = Similarity(Metric::kJaccard, ours, theirs),
                                            .cosine = Similarity(Metric::kCosine, ours, theirs)});
  }

  void SetApart(uint32_t i, Relation relation) {
    for (const SourceMatch& match : result_.submissions[i].sources) {
      if (RelationTo(i, match.text) == relation)
        SetApartTaken(match, search_.submissions[i], texts_[i]);
    }
  }

  void SetApartHandedOut(uint32_t i) {
    SetApart(i, Relation::kReading);
    for (const TextMeaning& handed_out : meanings_.templates)
      SetApartRestated(handed_out, model_.restates, texts_[i]);
    for (size_t text = 0; text < meanings_.given.size(); ++text) {
      if (outside_[text].text.origin == Origin::kReading)
        SetApartRestated(meanings_.given[text], model_.restates, texts_[i]);
    }
  }

  const ClassSearch& search_;
  ClassMeanings meanings_;
  const MeaningModel& model_;
  std::span<OutsideText> outside_;
  const Snapshot* index_;
  CheckResult& result_;
  const uint32_t essays_;

  std::vector<WordingReader> readers_;  // By slot.
  StemWeights weights_;
  absl::flat_hash_map<uint32_t, uint32_t> indexed_;  // Texts, by their numbers in the index.
  // By text. An outside text is read only if it is a candidate.
  std::vector<SentenceText> texts_;
  std::vector<std::set<uint32_t>> kin_;
  std::vector<ShingleSet> shingles_;  // By outside text.
  // By submission.
  std::vector<Neighbours> neighbours_;
  std::vector<std::vector<Candidate>> candidates_;
};

}  // namespace

absl::Status AddLeads(const ClassSearch& search, ClassMeanings meanings, const MeaningModel& model,
                      std::span<OutsideText> outside, const Snapshot* index, CheckResult& result) {
  return LeadSearch(search, std::move(meanings), model, outside, index, result).Run();
}

}  // namespace nearkin
