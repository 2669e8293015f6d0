#include "query/search/searcher.h"

#include <algorithm>
#include <limits>

#include "core/embed/whole_texts.h"
#include "indexer/meaning.h"
#include "query/search/candidates.h"
#include "query/search/ranking.h"
#include "query/search/scan.h"
#include "query/search/vector_search.h"
#include "query/search/verifier.h"

namespace nearkin {

struct Searcher::State {
  // A query that is left for the scan.
  struct Waiting {
    ShingleSet query;
    Ranking ranking;
  };

  // Offers the ranking the matches, unless the answer's route comes out as a scan.
  absl::Status Search(std::string_view text, Ranking& ranking, Answer& answer) {
    // A scan costs as much as fetching a quarter of the texts, but serves all the queries before
    // Finish() at once. So queries without a table fetch texts until they have cost that much.
    constexpr uint64_t kFew = 16;
    constexpr uint64_t kAll = std::numeric_limits<uint64_t>::max();
    const uint64_t scan = waiting.empty() ? index.documents() / 4 : 0;
    const uint64_t allowed = kFew + scan - std::min(scan, fetched_instead);
    // Many candidates are worth a short try, since a full top may rule out all the rest.
    const bool trying = plan.request().top > 0 && allowed > Ranking::kCounted;
    NK_ASSIGN_OR_RETURN(const std::span<const Candidate> candidates,
                        finder.Find(analyzer, query, trying ? kAll : allowed, answer));
    if (answer.route == Route::kScan) return absl::OkStatus();
    const bool tables = answer.lookups > 0;
    const uint64_t most =
        tables || candidates.size() <= allowed ? kAll : 2 * Ranking::kCounted + allowed / 8;

    NK_ASSIGN_OR_RETURN(const std::optional<uint64_t> compared,
                        verifier.Verify(text, query, candidates, most, ranking));
    if (!compared) answer = {.id = std::move(answer.id), .route = Route::kScan};
    answer.fetched = compared.value_or(0);
    if (!tables) fetched_instead += answer.fetched;
    return absl::OkStatus();
  }

  absl::Status AskByVector(std::string_view text, std::span<const float> vector, Answer& answer) {
    answer.route = Route::kSketches;
    if (!vectors) vectors.emplace(index, plan);
    if (!vector.empty()) return vectors->Ask(vector, answer);
    if (const LazyModel* model = plan.request().model; model && !index.parameters().model.empty()) {
      NK_ASSIGN_OR_RETURN(const Encoder encoder, EncoderFor(index.parameters(), *model));
      std::vector<float> made(encoder.dimensions());
      NK_RETURN_IF_ERROR(MakeEmbedder(encoder)->Embed({&text, 1}, made));
      return vectors->Ask(made, answer);
    }
    return BadRequest(
        "the index compares vectors. Query with one of {} numbers, or give `metric=jaccard` to "
        "compare texts.",
        index.parameters().dimensions);
  }

  const Snapshot& index;
  const SearchPlan plan;
  Analyzer analyzer{index.parameters().text};
  CandidateFinder finder{index, plan};
  Verifier verifier{index, plan};
  ShingleSet query;
  std::optional<VectorSearch> vectors;

  std::deque<Answer> answers;
  std::vector<Waiting> waiting;
  uint64_t fetched_instead = 0;  // Of a scan.
};

Searcher::Searcher(const Snapshot& index, SearchPlan plan)
    : state_(new State{index, std::move(plan)}) {}
Searcher::Searcher(Searcher&&) noexcept = default;
Searcher::~Searcher() = default;

absl::Status Searcher::Ask(std::string_view id, std::string_view text,
                           std::span<const float> vector) {
  State& state = *state_;
  Answer& answer = state.answers.emplace_back();
  answer.id = id;
  if (state.plan.by_vector()) return state.AskByVector(text, vector, answer);
  if (text.empty() && !vector.empty())
    return BadRequest("this search compares texts, and the query has only a vector.");
  state.analyzer.Analyze(text);
  state.query.Assign(state.analyzer.shingles(), state.plan.measure().weights);
  Ranking ranking(state.plan, answer);
  NK_RETURN_IF_ERROR(state.Search(text, ranking, answer));
  if (answer.route == Route::kScan) {
    answer.candidates = answer.fetched = state.index.documents();
    state.waiting.push_back({state.query, ranking});
  } else {
    ranking.Close();
  }
  return absl::OkStatus();
}

void Searcher::Refuse(std::string_view id, const absl::Status& why) {
  state_->answers.push_back({.id = std::string(id), .error = std::string(Message(why))});
}

absl::StatusOr<std::deque<Answer>> Searcher::Finish(Workers& workers) {
  State& state = *state_;
  if (state.vectors) NK_RETURN_IF_ERROR(state.vectors->Finish());
  std::deque<Answer> answers = std::exchange(state.answers, {});
  std::vector<State::Waiting> waiting = std::exchange(state.waiting, {});
  state.fetched_instead = 0;
  if (waiting.empty()) return answers;

  OverlapTable queries(state.plan.measure());
  for (const State::Waiting& each : waiting) queries.Add(each.query);
  NK_RETURN_IF_ERROR(
      Scan(state.index, state.plan, queries, workers, [&](uint32_t query, const Match& match) {
        waiting[query].ranking.Offer(match.number, match.label, match.id, match.fields,
                                     match.similarity);
      }));
  for (State::Waiting& each : waiting) each.ranking.Close();
  return answers;
}

}  // namespace nearkin
