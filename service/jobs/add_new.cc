#include "service/jobs/add_new.h"

#include <utility>

#include "indexer/exchange.h"
#include "indexer/input/reader.h"
#include "indexer/input/records/system_prompt.h"
#include "indexer/vectors.h"
#include "service/field_groups.h"
#include "service/index/open_index.h"
#include "service/jobs/index.h"
#include "service/jobs/model.h"
#include "service/jobs/query.h"

namespace nearkin {

void AddNewRequest::Declare(Fields& fields) {
  DeclareIndexFolder(fields, &folder);
  DeclareNaming(fields, &label, &replace);
  DeclareNearOptions(fields, &near);
  DeclareDimensions(fields, &dimensions);
  DeclareModel(fields, &model);
  DeclareKeptFields(fields, &documents.options);
  DeclareVectorField(fields, &documents.options.vector_field);
  documents.Declare(fields).Required();
}

std::string_view AddNewRequest::extra_field() const { return kExportField; }

absl::Status RunJob(const AddNewRequest& request, const JobContext& context, Sink<Admitted> take) {
  // Bands cannot be tuned for containment, which every index answers.
  const SearchOptions& near = request.near;
  IndexOptions tuning = {.metric = near.metric,
                         .weights = near.weights,
                         .threshold = near.threshold,
                         .recall = near.recall};
  if (near.metric == Metric::kContainment) tuning = {};
  if (near.by_vector) tuning = {.meaning = true};
  tuning.model.named = request.model;
  tuning.dimensions = request.dimensions;
  NK_RETURN_IF_ERROR(ValidateLabel(request.label));
  NK_ASSIGN_OR_RETURN(const std::vector<Input> inputs, request.documents.List(context));
  InputOptions options = request.documents.OptionsIn(context);
  options.answers_lines = true;
  if (IndexFolder{request.folder}.IsVacant()) {
    NK_ASSIGN_OR_RETURN(tuning, WithVectorsOf(inputs, options, tuning));
  }
  NK_RETURN_IF_ERROR(
      OpenIndex::CreateIfVacant(request.folder, tuning, context.workers, context.observer));
  NK_ASSIGN_OR_RETURN(const auto index, OpenIndex::Open({request.folder}, {.model = tuning.model}));
  // A wrong option is refused before the first record arrives.
  NK_RETURN_IF_ERROR(index->Borrow(near).status());
  NK_ASSIGN_OR_RETURN(const IndexParameters parameters, index->Parameters());
  NK_ASSIGN_OR_RETURN(options, ReadingVectorsFor(parameters, options));
  options.extra_field = kExportField;
  // A block's documents last only until the next is parsed.
  std::vector<DocumentCopies> slots(context.workers.slots());
  return ReadDocuments(
      "adding", inputs, options, context.workers, context.observer,
      [&](const Document& document, int slot) {
        if (options.vector_field.empty()) NK_RETURN_IF_ERROR(CheckNoPrompt(document));
        slots[slot].Add(Import(document, request.label));
        return absl::OkStatus();
      },
      [&](int slot) {
        DocumentCopies copies = std::exchange(slots[slot], {});
        const std::vector<NewDocument> taken(copies.documents().begin(), copies.documents().end());
        if (taken.empty()) return absl::OkStatus();
        NK_ASSIGN_OR_RETURN(
            const Written written,
            index->Apply({.add = taken, .replace = request.replace, .unless_near = request.near},
                         context.workers, context.observer));
        for (size_t i = 0; i < written.outcomes.size(); ++i) {
          if (written.outcomes[i].effect == Effect::kRefused)
            context.observer.Problem(IdTaken(taken[i].id));
        }
        return take({taken, written.outcomes});
      });
}

void WriteJson(const Admitted& admitted, JsonWriter& json) {
  for (size_t i = 0; i < admitted.outcomes.size(); ++i) {
    const auto& [effect, match] = admitted.outcomes[i];
    json.BeginObject().Field("id", admitted.documents[i].id).Field("effect", Name(effect));
    if (match) WriteJson(*match, json.Key("match"));
    json.EndObject().EndLine();
  }
}

}  // namespace nearkin
