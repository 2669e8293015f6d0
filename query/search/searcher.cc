#include "query/search/searcher.h"

#include <algorithm>

#include "core/base/sort.h"
#include "core/text/fingerprints.h"
#include "indexer/input/reader.h"
#include "indexer/key_maker.h"

namespace nearkin {

Searcher::Searcher(const Snapshot& index, SearchPlan plan)
    : index_(index),
      plan_(std::move(plan)),
      analyzer_(index.parameters().text),
      minhash_(MakeBander(index.parameters(), Family::kMinHash)),
      documents_(index),
      summaries_(index) {
  if (plan_.family() == Family::kSimHash)
    simhash_ = MakeBander(index.parameters(), Family::kSimHash);
}

absl::Status Searcher::Ask(std::string_view id, std::string_view text) {
  Answer& answer = answers_.emplace_back();
  answer.id = id;
  analyzer_.Analyze(text);
  query_.Assign(analyzer_.shingles(), plan_.measure().weights);
  NK_RETURN_IF_ERROR(FindCandidates(answer));
  if (answer.route != Route::kScan) return Verify(answer);
  answer.candidates = answer.fetched = index_.manifest().documents;
  waiting_.push_back({query_, &answer});
  return absl::OkStatus();
}

void Searcher::Refuse(std::string_view id, const absl::Status& why) {
  answers_.push_back({.id = std::string(id), .error = std::string(Message(why))});
}

absl::StatusOr<std::deque<Answer>> Searcher::Finish(Workers& workers) {
  std::deque<Answer> answers = std::exchange(answers_, {});
  const std::vector<ScanQuery> waiting = std::exchange(waiting_, {});
  if (!waiting.empty()) NK_RETURN_IF_ERROR(Scan(index_, plan_, waiting, workers));
  const uint64_t top = plan_.request().top;
  for (Answer& answer : answers) {
    std::ranges::stable_sort(answer.matches, std::greater(), &Match::similarity);
    answer.survived = answer.matches.size();
    if (top > 0 && answer.survived > top) answer.matches.resize(top);
  }
  return answers;
}

absl::Status Searcher::FindCandidates(Answer& answer) {
  candidates_.clear();
  const std::span<const uint64_t> minhash_keys = minhash_.Keys(query_.hashes());
  summary_ = {query_.size(), Signature::Of(minhash_.minima())};
  if (plan_.family() == Family::kMinHash) {
    answer.route = Route::kMinHash;
    return CollectHits(Table::kMinHash, minhash_keys, 1, answer);
  }
  if (plan_.family() == Family::kSimHash) {
    answer.route = Route::kSimHash;
    return CollectHits(Table::kSimHash, simhash_->Keys(analyzer_.shingles()), 1, answer);
  }
  if (const std::optional<SearchPlan::Sample> sample = plan_.SampleFor(query_.size())) {
    answer.route = Route::kPassages;
    keys_.clear();
    for (const uint64_t shingle : query_.hashes()) {
      if (!IsSampled(shingle, sample->rate)) break;
      keys_.push_back(PassageKey(shingle));
    }
    return CollectHits(Table::kPassages, keys_, sample->least_hits, answer);
  }
  return plan_.uses_summaries() ? CollectBySignature(answer) : absl::OkStatus();
}

absl::Status Searcher::CollectHits(Table table, std::span<const uint64_t> keys, uint64_t least_hits,
                                   Answer& answer) {
  answer.lookups = keys.size();
  hits_.clear();
  NK_RETURN_IF_ERROR(index_.Lookup(table, keys, hits_));
  for (const Hit& hit : hits_) candidates_.push_back(hit.number);
  SortKeys(candidates_);
  size_t kept = 0;
  for (size_t begin = 0, end = 0; begin < candidates_.size(); begin = end) {
    while (end < candidates_.size() && candidates_[end] == candidates_[begin]) ++end;
    if (end - begin < least_hits) continue;
    ++answer.candidates;
    NK_ASSIGN_OR_RETURN(const Summary summary, summaries_.Get(candidates_[begin]));
    if (plan_.MayMatch(summary_, summary)) candidates_[kept++] = candidates_[begin];
  }
  candidates_.resize(kept);
  return absl::OkStatus();
}

absl::Status Searcher::CollectBySignature(Answer& answer) {
  // With more left than this, a scan shared with other queries costs less than fetching them.
  const uint64_t most = 16 + index_.manifest().documents / 256;
  for (DocumentNumber number = 0; number < index_.manifest().next_number(); ++number) {
    NK_ASSIGN_OR_RETURN(const Summary summary, summaries_.Get(number));
    if (plan_.MayMatch(summary_, summary)) candidates_.push_back(number);
    if (candidates_.size() > most) return absl::OkStatus();
  }
  answer.route = Route::kSignatures;
  answer.candidates = index_.manifest().documents;
  return absl::OkStatus();
}

absl::Status Searcher::Verify(Answer& answer) {
  for (const DocumentNumber number : candidates_) {
    NK_RETURN_IF_ERROR(documents_.Read(number));
    const StoredRecord& record = documents_.record();
    if (plan_.request().label && record.label != *plan_.request().label) continue;
    ++answer.fetched;
    NK_ASSIGN_OR_RETURN(const std::string_view text, documents_.Text());
    analyzer_.Analyze(text);
    candidate_.Assign(analyzer_.shingles(), plan_.measure().weights);
    const double similarity = Similarity(plan_.measure().metric, query_, candidate_);
    if (similarity < plan_.threshold()) continue;
    answer.matches.push_back(
        {number, std::string(record.label), std::string(record.id), similarity});
  }
  return absl::OkStatus();
}

absl::Status SearchInputs(const Snapshot& index, const SearchPlan& plan,
                          std::span<const Input> inputs, const InputOptions& options,
                          Workers& workers, Observer& observer,
                          absl::FunctionRef<absl::Status(std::deque<Answer>&)> take) {
  std::deque<Searcher> searchers;
  for (int i = 0; i < workers.slots(); ++i) searchers.emplace_back(index, plan);
  return ReadDocuments(
      "querying", inputs, options, workers, observer,
      [&](const Document& query, int slot) { return searchers[slot].Ask(query.id, query.text); },
      [&](int slot) {
        NK_ASSIGN_OR_RETURN(std::deque<Answer> answers, searchers[slot].Finish(workers));
        return take(answers);
      },
      [&](const Document& query, int slot) {
        // Whoever writes to standard input may be waiting for an answer.
        if (query.file == "-") searchers[slot].Refuse(query.id, query.problem);
      });
}

}  // namespace nearkin
