// Deduplicates a corpus, lists its pairs, checks a class, and keeps an index open.
//
//   jobs CORPUS CLASS FOLDER
#include "service/catalogue.h"
#include "service/index/open_index.h"
#include "service/request_json.h"

namespace {

// A job goes on past a file that it cannot read, and tells only its observer.
class Complainer : public nearkin::Observer {
 public:
  void Problem(const absl::Status& problem) override {
    fmt::print(stderr, "{}\n", nearkin::Message(problem));
  }
};

absl::Status Deduplicate(const std::string& corpus, const std::string& output,
                         const nearkin::JobContext& context) {
  nearkin::JsonWriter json;
  json.BeginObject().Field("inputs", corpus).Field("output", output);
  json.Field("threshold", 0.7).Field("keep", "longest").Field("overwrite", true).EndObject();
  NK_ASSIGN_OR_RETURN(const auto request,
                      nearkin::RequestFromJson<nearkin::DedupRequest>(json.text()));
  NK_ASSIGN_OR_RETURN(const nearkin::DedupSummary summary, RunJob(request, context));
  fmt::print("kept {} of {}\n", summary.total.kept(), summary.total.documents);
  return absl::OkStatus();
}

// A job that streams its results, as structs and then as the lines that --json prints.
absl::Status ListPairs(const std::string& corpus, const nearkin::JobContext& context) {
  nearkin::PairsRequest request;
  request.documents.inputs.paths = {corpus};
  NK_RETURN_IF_ERROR(RunJob(request, context, [](const nearkin::SimilarPair& pair) {
    fmt::print("{} is like {}\n", pair.verdict.document.id, pair.verdict.other.id);
    return absl::OkStatus();
  }));
  return RunAsJson(request, context, [](std::string_view lines) {
    fmt::print("{}", lines);
    return absl::OkStatus();
  });
}

absl::Status CheckClass(const std::string& essays, const nearkin::JobContext& context) {
  nearkin::CheckRequest request;
  request.documents.inputs.paths = {essays};
  NK_ASSIGN_OR_RETURN(const nearkin::CheckResult result, RunJob(request, context));
  for (size_t i = 0; i < result.submissions.size(); ++i) {
    // A file that could not be read has no score.
    if (const std::optional<double> score = result.submissions[i].score)
      fmt::print("{:.2f} {}\n", *score, result.texts[i].id);
  }
  return absl::OkStatus();
}

absl::Status AddAndAsk(const std::string& folder, const nearkin::JobContext& context) {
  using nearkin::OpenIndex;
  NK_RETURN_IF_ERROR(OpenIndex::CreateIfVacant(folder, {}, context.workers, context.observer));
  NK_ASSIGN_OR_RETURN(const auto index, OpenIndex::Open({folder}));

  // A write only views its strings, so those made on the way need a home until it is done.
  nearkin::DocumentCopies copies;
  for (const char* subject : {"tide", "wind"})
    copies.Add({.id = subject, .text = fmt::format("The {} turns twice a day.", subject)});
  const nearkin::Write write = {.add = {copies.documents().begin(), copies.documents().end()}};
  NK_RETURN_IF_ERROR(index->Apply(write, context.workers, context.observer).status());

  NK_ASSIGN_OR_RETURN(auto searcher, index->Borrow({.top = 3}));
  NK_RETURN_IF_ERROR(searcher->Ask("query", "the tide turns twice a day here"));
  NK_ASSIGN_OR_RETURN(const auto answers, std::move(searcher).Finish(context.workers));
  for (const nearkin::Match& match : answers[0].matches)
    fmt::print("{:.2f} {}\n", match.similarity, match.id);
  return index->Close(context.workers, context.observer);
}

absl::Status Run(const std::string& corpus, const std::string& essays, const std::string& folder) {
  nearkin::Workers workers;
  Complainer complainer;
  const nearkin::JobContext context = {workers, complainer};
  NK_RETURN_IF_ERROR(Deduplicate(corpus, folder + "/clean", context));
  NK_RETURN_IF_ERROR(ListPairs(corpus, context));
  NK_RETURN_IF_ERROR(CheckClass(essays, context));
  return AddAndAsk(folder + "/index", context);
}

}  // namespace

int main(int argc, char** argv) {
  const absl::Status status = argc == 4 ? Run(argv[1], argv[2], argv[3])
                                        : nearkin::BadRequest("usage: jobs CORPUS CLASS FOLDER");
  if (!status.ok()) fmt::print(stderr, "{}\n", nearkin::Message(status));
  return status.ok() ? 0 : 2;
}
