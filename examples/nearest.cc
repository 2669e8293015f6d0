// Adds files to an index, and prints the documents nearest to a text.
//
//   nearest INDEX INPUT TEXT
#include "indexer/indexer.h"
#include "indexer/input/reader.h"
#include "query/search/searcher.h"

namespace {

absl::Status Run(const nearkin::IndexFolder& folder, const std::string& input,
                 const std::string& text) {
  nearkin::Workers workers;
  nearkin::Observer quiet;
  NK_ASSIGN_OR_RETURN(const auto inputs, nearkin::ListInputs({input}));
  NK_ASSIGN_OR_RETURN(const auto indexer,
                      nearkin::Indexer::Open(folder, {}, /*replace=*/false, workers, quiet));
  NK_RETURN_IF_ERROR(indexer->AddInputs(inputs, {}, /*label=*/""));
  NK_RETURN_IF_ERROR(indexer->Finish());

  NK_ASSIGN_OR_RETURN(const auto index, nearkin::Snapshot::Open(folder));
  NK_ASSIGN_OR_RETURN(const auto plan, nearkin::SearchPlan::Make(index->parameters(), {.top = 3}));
  nearkin::Searcher searcher(*index, plan);
  NK_RETURN_IF_ERROR(searcher.Ask("query", text));
  NK_ASSIGN_OR_RETURN(const auto answers, searcher.Finish(workers));
  for (const nearkin::Match& match : answers[0].matches)
    fmt::print("{:.2f} {}\n", match.similarity, match.id);
  return absl::OkStatus();
}

}  // namespace

int main(int argc, char** argv) {
  const absl::Status status = argc == 4 ? Run({argv[1]}, argv[2], argv[3])
                                        : nearkin::BadRequest("usage: nearest INDEX INPUT TEXT");
  if (!status.ok()) fmt::print(stderr, "{}\n", nearkin::Message(status));
  return status.ok() ? 0 : 2;
}
