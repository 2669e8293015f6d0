#include "service/jobs/index.h"

#include <algorithm>
#include <filesystem>

#include "core/base/bounded_pipeline.h"
#include "core/vectors/dense_vector.h"
#include "indexer/exchange.h"
#include "indexer/input/streams/source.h"
#include "indexer/vectors.h"
#include "service/field_groups.h"
#include "service/index/arrivals.h"
#include "service/jobs/model.h"
#include "service/jobs/query.h"

namespace nearkin {
namespace {

// Counts what a finished indexer did.
void Record(const Indexer& indexer, IndexResult& result) {
  result.counts += indexer.counts();
  result.documents = indexer.snapshot().documents();
  result.bytes = indexer.snapshot().folder().BytesOnDisk();
}

// Gives `indexer` blocks until there is a pause.
absl::Status AddUntilPause(Arrivals& arrivals, std::string_view label, Indexer& indexer,
                           Workers& workers, Observer& observer) {
  struct Slot {
    std::unique_ptr<Block> block;
    std::vector<absl::Status> problems;
  };
  std::vector<Slot> slots(workers.slots());
  return BoundedPipeline(
      workers, [&](int slot) { return arrivals.Next(slots[slot].block); },
      [&](int slot) { return slots[slot].block->held_bytes(); },
      [&](int slot) {
        auto& [block, problems] = slots[slot];
        for (size_t i = 0; i < block->size(); ++i) {
          const Document& document = block->Parse(i);
          if (!document.problem.ok()) problems.push_back(document.problem);
          if (document.readable()) indexer.Prepare(document, label, slot);
        }
        return absl::OkStatus();
      },
      [&](int slot) {
        for (const absl::Status& problem : std::exchange(slots[slot].problems, {}))
          observer.Problem(problem);
        observer.Advance(slots[slot].block->stored_bytes());
        return indexer.Flush(slot);
      },
      [&] { slots = std::vector<Slot>(workers.slots()); });
}

absl::StatusOr<IndexResult> AddAsTheyArrive(const IndexRequest& request, const IndexOptions& asked,
                                            std::vector<Input> inputs, const JobContext& context) {
  Workers workers(context.workers.threads());
  const auto open = [&] {
    workers.set_interrupt([&] { return !context.workers.CheckInterrupt().ok(); });
    auto indexer =
        Indexer::Open({request.folder}, asked, request.replace, workers, context.observer);
    workers.set_interrupt({});  // What has been read is committed, even after an interrupt.
    return indexer;
  };
  // A wrong option is refused before the first record arrives.
  NK_ASSIGN_OR_RETURN(auto first, open());
  NK_ASSIGN_OR_RETURN(
      InputOptions options,
      ReadingVectorsFor(first->snapshot().parameters(), request.documents.OptionsIn(context)));
  first.reset();
  options.extra_field = kExportField;
  Arrivals arrivals(std::move(inputs), std::move(options), context.workers);
  context.observer.Begin("indexing", 0, Observer::Unit::kBytes);
  IndexResult result;
  while (arrivals.Wait()) {
    NK_ASSIGN_OR_RETURN(const auto indexer, open());
    NK_RETURN_IF_ERROR(AddUntilPause(arrivals, request.label, *indexer, workers, context.observer));
    NK_RETURN_IF_ERROR(indexer->Finish());
    Record(*indexer, result);
  }
  NK_RETURN_IF_ERROR(context.workers.CheckInterrupt());
  return result;
}

void DeclareReplace(Fields& fields, bool* replace) {
  fields.Add("replace", replace, "Overwrite a document whose id has another text or other fields");
}

}  // namespace

void DeclareIndexOptions(Fields& fields, IndexOptions* options) {
  fields.Add("threshold", &options->threshold, "The least similarity that queries usually ask for")
      .Default(fmt::format("{}; for vectors {}", kDefaultIndexThreshold, kDefaultVectorThreshold));
  DeclareRecall(fields, &options->recall).Default(fmt::to_string(kDefaultRecall));
  DeclareMeasure(fields, options);
  fields
      .Choice<Families>("hash", &options->families,
                        {{"minhash", Families::kMinHash},
                         {"simhash", Families::kSimHash},
                         {"both", Families::kBoth}},
                        "The band tables to keep")
      .Default("minhash");
  DeclareBands(fields, options);
  DeclareShingles(fields, options);
  DeclareDimensions(fields, &options->dimensions);
  fields.Add("meaning", &options->meaning,
             "Also keep what the texts mean, to find rewritten and translated ones");
  DeclareModel(fields, &options->model.named);
}

void DeclareDimensions(Fields& fields, std::optional<int>* dimensions) {
  fields.Add("dimensions", dimensions, "Make an index of vectors of this length");
}

void DeclareNaming(Fields& fields, std::string* label, bool* replace) {
  fields.Add("label", label, "Keep these ids apart from those of other labels");
  DeclareReplace(fields, replace);
}

void DeclareKeptFields(Fields& fields, InputOptions* options) {
  fields.Add("field", &options->only_fields, "Of a record's other fields, keep only this one")
      .ValueName("NAME");
  Field& none = fields.Parsed(
      "no_fields",
      [options](const std::string& given) {
        options->other_fields = given != "true";
        return absl::OkStatus();
      },
      [options] { return options->other_fields ? "false" : "true"; },
      "Keep none of a record's other fields");
  none.Default("").Excludes("field").type = Field::Type::kSwitch;
}

Write WriteOptions::ToWrite() const {
  return {.replace = replace,
          .unless_near = unless_near ? std::optional(near) : std::nullopt,
          .erase_later = erase_later};
}

void DeclareWriteOptions(Fields& fields, WriteOptions* options) {
  DeclareReplace(fields, &options->replace);
  fields.Add("unless_near", &options->unless_near,
             "Leave out a document that has a near-duplicate, and give that");
  DeclareNearOptions(fields, &options->near);
  fields.Add("erase_later", &options->erase_later,
             "Do not wait until a replaced text is in no file");
}

void IndexRequest::Declare(Fields& fields) {
  DeclareIndexFolder(fields, &folder);
  DeclareNaming(fields, &label, &replace);
  DeclareIndexOptions(fields, &options);
  DeclareKeptFields(fields, &documents.options);
  DeclareVectorField(fields, &documents.options.vector_field);
  documents.Declare(fields).Required();
}

std::string_view IndexRequest::extra_field() const { return kExportField; }

bool IndexRequest::stops_in_order() const {
  return std::ranges::any_of(documents.inputs.paths, [](const std::string& path) {
    std::error_code ignored;
    return path == "-" || std::filesystem::is_fifo(path, ignored);
  });
}

Figures IndexResult::figures() const {
  Figures figures = {{"added", counts.added},         {"replaced", counts.replaced},
                     {"unchanged", counts.unchanged}, {"refused", counts.refused},
                     {"documents", documents},        {"bytes", Figure::Bytes{bytes}}};
  if (counts.updated > 0) figures.push_back({"updated", counts.updated});
  return figures;
}

absl::StatusOr<IndexResult> RunJob(const IndexRequest& request, const JobContext& context) {
  NK_RETURN_IF_ERROR(ValidateLabel(request.label));
  NK_ASSIGN_OR_RETURN(const std::vector<Input> inputs, request.documents.List(context));
  IndexOptions asked = request.options;
  if (IndexFolder{request.folder}.IsVacant()) {
    NK_ASSIGN_OR_RETURN(asked, WithVectorsOf(inputs, request.documents.OptionsIn(context), asked));
  }
  if (std::ranges::any_of(inputs, IsStream))
    return AddAsTheyArrive(request, asked, inputs, context);

  NK_ASSIGN_OR_RETURN(const auto indexer, Indexer::Open({request.folder}, asked, request.replace,
                                                        context.workers, context.observer));
  NK_RETURN_IF_ERROR(
      indexer->AddInputs(inputs, request.documents.OptionsIn(context), request.label));
  NK_RETURN_IF_ERROR(indexer->Finish());
  IndexResult result;
  Record(*indexer, result);
  return result;
}

}  // namespace nearkin
