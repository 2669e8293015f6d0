// Times single queries through the C++ interface, on one thread.
//
//   query_latency INDEX QUERIES [containment]
//
// Prints microseconds of processor time a query for a first pass, which reads the tables' pages as
// it needs them, and for a second, which has them in memory.
#include <ctime>

#include "bench/harness.h"
#include "query/search/searcher.h"

namespace nearkin {
namespace {

absl::Status Run(const std::string& folder, const std::string& queries,
                 const SearchOptions& request) {
  Workers workers(1);
  NK_ASSIGN_OR_RETURN(const std::vector<std::string> texts, ReadTexts(queries));
  NK_ASSIGN_OR_RETURN(const auto index, Snapshot::Open({folder}));
  NK_ASSIGN_OR_RETURN(const SearchPlan plan, SearchPlan::Make(index->parameters(), request));
  Searcher searcher(*index, plan);
  const auto count = static_cast<double>(texts.size());
  for (const char* pass : {"first", "second"}) {
    double candidates = 0;
    double fetched = 0;
    const std::clock_t started = std::clock();
    for (const std::string& text : texts) {
      NK_RETURN_IF_ERROR(searcher.Ask("", text));
      NK_ASSIGN_OR_RETURN(const auto answers, searcher.Finish(workers));
      candidates += static_cast<double>(answers[0].candidates);
      fetched += static_cast<double>(answers[0].fetched);
    }
    const double took = 1e6 * static_cast<double>(std::clock() - started) / CLOCKS_PER_SEC;
    fmt::print(
        "{{\"pass\": \"{}\", \"microseconds\": {:.1f}, \"candidates\": {:.2f}, \"fetched\": "
        "{:.2f}}}\n",
        pass, took / count, candidates / count, fetched / count);
  }
  return absl::OkStatus();
}

}  // namespace
}  // namespace nearkin

int main(int argc, char** argv) {
  nearkin::SearchOptions request;
  if (argc == 4 && argv[3] == Name(nearkin::Metric::kContainment))
    request.metric = nearkin::Metric::kContainment;
  const absl::Status status =
      argc == 3 || request.metric
          ? nearkin::Run(argv[1], argv[2], request)
          : nearkin::BadRequest("usage: query_latency INDEX QUERIES [containment]");
  if (!status.ok()) fmt::print(stderr, "{}\n", nearkin::Message(status));
  return status.ok() ? 0 : 2;
}
