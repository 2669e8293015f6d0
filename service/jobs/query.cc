#include "service/jobs/query.h"

#include "core/embed/whole_texts.h"
#include "indexer/input/reader.h"
#include "indexer/input/streams/memory.h"
#include "indexer/vectors.h"
#include "service/field_groups.h"
#include "service/index/open_index.h"
#include "service/jobs/model.h"

namespace nearkin {
namespace {

void DeclareCloseness(Fields& fields, SearchOptions* options, std::string threshold) {
  fields.Add("threshold", &options->threshold, "The least similarity")
      .Default(std::move(threshold));
  DeclareRecall(fields, &options->recall);
  DeclareMeasure(fields, options, "the index's");
  fields.Add("meaning", &options->by_vector,
             "Compare what texts mean, in any words or language; the index must have `meaning`");
}

}  // namespace

void DeclareWhere(Fields& fields, std::vector<std::string>* where) {
  fields.Add("where", where, "Only documents whose fields meet this: lang=en,de or year>=2020")
      .ValueName("CONDITION");
}

void DeclareNearOptions(Fields& fields, SearchOptions* options) {
  DeclareCloseness(fields, options, "as in dedup, or the index's if that is higher");
  fields.Add("near_label", &options->label, "Match only documents with this label");
  DeclareWhere(fields, &options->where);
}

void DeclareSearchOptions(Fields& fields, SearchOptions* options) {
  DeclareCloseness(fields, options,
                   fmt::format("the index's; by meaning {}", kDefaultMeaningThreshold));
  fields.Add("top", &options->top, "Matches to show for each query; 0 is all").Range(0, 1e15);
  fields.Add("label", &options->label, "Match only documents with this label");
  DeclareWhere(fields, &options->where);
}

void QueryRequest::Declare(Fields& fields) {
  DeclareIndexFolder(fields, &folder);
  fields.Add("text", &texts, "Query with this text");
  DeclareSearchOptions(fields, &options);
  fields.Add("explain", &explain, "Show the route, the candidates and how many survived");
  DeclareVectorField(fields, &documents.options.vector_field);
  DeclareModel(fields, &model);
  documents.Declare(fields);
}

absl::Status RunJob(const QueryRequest& request, const JobContext& context, Sink<Answers> take) {
  if (request.documents.inputs.empty() && request.texts.empty())
    return BadRequest("nothing to query with. Name files, give `text`, or - for standard input.");
  IndexOptions wanted = {.meaning = request.options.by_vector};
  wanted.model.named = request.model;
  NK_ASSIGN_OR_RETURN(const auto index, OpenIndex::Open({request.folder}, wanted));
  return RunOn(*index, request, context, take);
}

absl::Status RunOn(OpenIndex& index, const QueryRequest& request, const JobContext& context,
                   Sink<Answers> take) {
  // A wrong option is refused before the first query arrives.
  NK_ASSIGN_OR_RETURN(BorrowedSearcher unused, index.Borrow(request.options));
  InputOptions options = request.documents.OptionsIn(context);
  options.answers_lines = true;
  if (unused.by_vector() || !options.vector_field.empty()) {
    NK_ASSIGN_OR_RETURN(const IndexParameters parameters, index.Parameters());
    NK_ASSIGN_OR_RETURN(options, ReadingVectorsFor(parameters, options));
  }
  if (!request.texts.empty() && !options.vector_field.empty()) {
    return BadRequest(
        "the index compares vectors, and a `text` has none. Give `metric=jaccard` to compare "
        "texts.");
  }
  NK_RETURN_IF_ERROR(std::move(unused).Finish(context.workers).status());
  NK_ASSIGN_OR_RETURN(std::vector<Input> inputs, request.documents.List(context));
  if (!request.texts.empty())
    inputs.insert(inputs.begin(),
                  TextsAsInput(SpellFields("`text`", context.spell), request.texts));

  struct Slot {
    BorrowedSearcher searcher;  // For one block of queries.
    absl::Status failure;
  };
  std::vector<Slot> slots(context.workers.slots());
  const auto borrow = [&](Slot& slot) {
    if (slot.searcher) return absl::OkStatus();
    NK_ASSIGN_OR_RETURN(slot.searcher, index.Borrow(request.options));
    return absl::OkStatus();
  };
  return ReadDocuments(
      "querying", inputs, options, context.workers, context.observer,
      [&](const Document& query, int slot) {
        NK_RETURN_IF_ERROR(borrow(slots[slot]));
        return slots[slot].searcher->Ask(query.id, query.text, query.vector);
      },
      [&](int slot) {
        auto [searcher, failure] = std::exchange(slots[slot], {});
        if (!searcher || !failure.ok()) return failure;
        NK_ASSIGN_OR_RETURN(const std::deque<Answer> answers,
                            std::move(searcher).Finish(context.workers));
        return take({answers, request.explain});
      },
      [&](const Document& query, int slot) {
        // Whoever writes to standard input may be waiting for an answer.
        if (query.file != "-" && !request.answers_unreadable) return;
        auto& [searcher, failure] = slots[slot];
        failure.Update(borrow(slots[slot]));
        if (!failure.ok()) return;
        searcher->Refuse(query.id,
                         BadInput("{}", SpellFields(Message(query.problem), context.spell)));
      });
}

void WriteJson(const Match& match, JsonWriter& json) {
  json.BeginObject().Field("id", match.id).Field("similarity", match.similarity);
  if (!match.label.empty()) json.Field("label", match.label);
  if (!match.fields.empty()) json.Key("fields").Raw(match.fields);
  json.EndObject();
}

void WriteJson(const Answers& answers, JsonWriter& json) {
  for (const Answer& answer : answers.answers) {
    json.BeginObject().Field("id", answer.id).Key("matches").BeginArray();
    for (const Match& match : answer.matches) WriteJson(match, json);
    json.EndArray();
    if (!answer.error.empty()) json.Field("error", answer.error);
    if (answers.explained) {
      json.Key("explain").BeginObject().Field("route", Name(answer.route));
      json.Field("lookups", answer.lookups).Field("candidates", answer.candidates);
      json.Field("fetched", answer.fetched).Field("survived", answer.survived);
      json.Field("more", answer.more).EndObject();
    }
    json.EndObject().EndLine();
  }
}

}  // namespace nearkin
