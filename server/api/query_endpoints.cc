// Searching an index.
#include <algorithm>

#include "indexer/vectors.h"
#include "server/api/call.h"
#include "server/tasks/document_batch.h"
#include "service/index/open_index.h"
#include "service/jobs/query.h"
#include "service/request_json.h"

namespace nearkin::server {
namespace {

constexpr uint64_t kMostMatches = 100'000;  // Of one query.
constexpr size_t kMostAnswerBytes = 64 << 20;
// Band lookups are mostly a hundred times quicker, but not in a crowd of copies or on a cold disk.
constexpr std::chrono::milliseconds kSlowQuery(20);
constexpr std::chrono::seconds kStaysSlowFor(1);

struct OneOptions {
  void Declare(Fields& fields) {
    DeclareSearchOptions(fields, &search);
    fields.Add("explain", &explain, "Show the route, the candidates and how many survived");
  }

  SearchOptions search;
  bool explain = false;
};

struct ManyOptions : OneOptions {
  void Declare(Fields& fields) {
    OneOptions::Declare(fields);
    reading.Declare(fields);
  }

  ReadRequest reading;
};

// Answers queries as JSON Lines, within the limits of one request.
class Search {
 public:
  Search(Call& call, ServedIndex& served, SearchOptions options, bool explain)
      : call_(call), served_(served), options_(std::move(options)), explain_(explain) {
    if (options_.top == 0 || options_.top > kMostMatches) options_.top = kMostMatches + 1;
    workers_.set_interrupt([this] { return call_.app.out_of_time || Clock::now() > deadline_; });
  }

  absl::Status Ask(std::span<const NewDocument> queries) {
    deadline_ = Clock::now() + std::chrono::seconds(call_.app.settings.query_seconds);
    // Queries that need a scan share it. So many at a time keeps their matches within bounds.
    const size_t together = std::clamp<size_t>(kMostMatches / options_.top, 1, 1024);
    do {
      const size_t count = std::min(together, queries.size());
      const absl::Status status = AskTogether(queries.first(count));
      if (absl::IsCancelled(status) && !call_.app.out_of_time) {
        return absl::DeadlineExceededError(
            fmt::format("the search took longer than the limit of {} s. Raise `threshold`, or ask "
                        "less at once.",
                        call_.app.settings.query_seconds));
      }
      NK_RETURN_IF_ERROR(status);
      queries = queries.subspan(count);
    } while (!queries.empty());
    return absl::OkStatus();
  }

  std::string_view lines() const { return lines_.text(); }

 private:
  absl::Status AskTogether(std::span<const NewDocument> queries) {
    const Clock::time_point began = Clock::now();
    const bool slow = options_.by_vector || began < served_.slow_until.load();
    if (call_.on_event_loop() && slow) return Call::NeedsThread();
    OpenIndex& index = *served_.index;
    NK_ASSIGN_OR_RETURN(BorrowedSearcher searcher,
                        call_.on_event_loop() ? index.TryBorrow(options_) : index.Borrow(options_));
    if (!searcher) return Call::NeedsThread();
    const bool uses_bands = searcher.uses_bands();
    if (call_.on_event_loop() && !uses_bands) {
      NK_RETURN_IF_ERROR(std::move(searcher).Finish(workers_).status());
      return Call::NeedsThread();
    }
    for (const NewDocument& query : queries) {
      NK_RETURN_IF_ERROR(workers_.CheckInterrupt());
      NK_RETURN_IF_ERROR(searcher->Ask(query.id, query.text, BytesAs<float>(query.vector)));
    }
    NK_ASSIGN_OR_RETURN(const std::deque<Answer> answers, std::move(searcher).Finish(workers_));
    if (const auto now = Clock::now();
        uses_bands && queries.size() == 1 && now - began > kSlowQuery)
      served_.slow_until = now + kStaysSlowFor;

    for (const Answer& answer : answers) {
      if (answer.matches.size() <= kMostMatches) continue;
      return OverLimit("a query has more than {} matches. Give `top`, or raise `threshold`.",
                       kMostMatches);
    }
    WriteJson(Answers{answers, explain_}, lines_);
    if (lines().size() <= kMostAnswerBytes) return absl::OkStatus();
    return OverLimit("the answers are longer than {} bytes. Lower `top`, or ask less at once.",
                     kMostAnswerBytes);
  }

  Call& call_;
  ServedIndex& served_;
  SearchOptions options_;
  const bool explain_;
  Workers workers_{1};
  Clock::time_point deadline_;
  JsonWriter lines_;
};

absl::Status QueryOne(Call& call, OneOptions& options) {
  if (call.member("text").empty() && call.member("vector").empty())
    return BadRequest("`text` is required.");
  NK_ASSIGN_OR_RETURN(const auto served, call.Index());
  InputOptions reading;
  if (!call.member("vector").empty()) {
    NK_ASSIGN_OR_RETURN(reading, ReadingVectorsFor(served->parameters, {.vector_field = "vector"}));
  }
  NK_ASSIGN_OR_RETURN(NewDocument query, ReadQuery(call.request.body, reading));
  query.id = "0";
  Search search(call, *served, std::move(options.search), options.explain);
  NK_RETURN_IF_ERROR(search.Ask({&query, 1}));
  return call.Reply(search.lines());
}

absl::Status QueryMany(Call& call, ManyOptions& options) {
  NK_ASSIGN_OR_RETURN(const auto served, call.Index());
  InputOptions& reading = options.reading.documents.options;
  NK_ASSIGN_OR_RETURN(const BorrowedSearcher unused, served->index->Borrow(options.search));
  if (unused.by_vector() || !reading.vector_field.empty()) {
    NK_ASSIGN_OR_RETURN(reading, ReadingVectorsFor(served->parameters, reading));
  }
  Search search(call, *served, std::move(options.search), options.explain);
  TaskReport report;
  std::string batch;
  if (call.upload() == nullptr) {
    NK_ASSIGN_OR_RETURN(
        batch, ReadDocuments("documents", call.member("documents"), reading, /*numbered=*/true));
  } else {
    NK_RETURN_IF_ERROR(call.RunTask(Task::kRead, RequestAsJson(ReadOrder{options.reading}), report,
                                    [&](std::string_view more) {
                                      if (batch.append(more).size() < kMostJsonBytes / 4)
                                        return absl::OkStatus();
                                      return search.Ask(DocumentsOf(std::exchange(batch, {})));
                                    }));
  }
  NK_RETURN_IF_ERROR(search.Ask(DocumentsOf(batch)));
  return call.Reply(fmt::format("{{\"answers\":{},\"problems\":{}}}", LinesAsArray(search.lines()),
                                report.Problems()));
}

}  // namespace

std::vector<Endpoint> QueryEndpoints() {
  return {{.method = "POST",
           .path = "/v1/indexes/{index}/query",
           .name = "query",
           .summary = "The near-duplicates of one text or vector, best first",
           .access = Access::kReader,
           .action = Handler(QueryOne),
           .lane = Lane::kSearch,
           .quick = true,
           .body = Endpoint::Body::kJson,
           .members = {{"text", "Text", /*required=*/false}, {"vector", "Vector", false}},
           .result = "Answer"},
          {.method = "POST",
           .path = "/v1/indexes/{index}/queries",
           .name = "query_many",
           .summary = "The near-duplicates of each document, in order",
           .access = Access::kReader,
           .action = Handler(QueryMany),
           .lane = Lane::kSearch,
           .admit = RequireIndex,
           .body = Endpoint::Body::kJson,
           .members = {{"documents", "Queries"}},
           .files = {{"documents", /*required=*/true}},
           .result = "Answers"}};
}

}  // namespace nearkin::server
