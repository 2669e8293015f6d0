#include "service/jobs/remove.h"

#include <set>

#include "indexer/upkeep.h"
#include "query/essays/erasure/archived_work.h"
#include "service/field_groups.h"
#include "service/index/open_index.h"
#include "service/jobs/index.h"
#include "storage/models/meaning_cache.h"

namespace nearkin {
namespace {

constexpr size_t kMostNotes = 20;

absl::StatusOr<RemoveResult> ListDoomed(const RemoveRequest& request, Observer& observer) {
  NK_ASSIGN_OR_RETURN(const auto index, Snapshot::Open({request.folder}));
  std::set<std::string> absent(request.ids.begin(), request.ids.end());
  std::vector<RemoveResult::Document> documents;
  NK_RETURN_IF_ERROR(index->ForEachRecord([&](DocumentNumber, const StoredRecord& record) {
    if (record.label == request.label.value_or("") &&
        (request.all || absent.erase(std::string(record.id)) > 0))
      documents.push_back(
          {std::string(record.id), std::string(record.label), DecodeAuthor(record.author).name});
    return absl::OkStatus();
  }));
  for (const std::string& id : absent)
    observer.Problem(
        Missing("{}: not in the index {}.", id, UnderLabel(request.label.value_or(""))));
  return RemoveResult{.documents = std::move(documents)};
}

// In one commit, with the authors of those who stay.
absl::StatusOr<uint64_t> Erase(std::span<const ArchivedEssay> essays, const ArchivedWork& work,
                               const Snapshot& before, OpenIndex& index,
                               const JobContext& context) {
  Write write;
  DocumentCopies renewed;
  DocumentReader reader(before);
  const auto take = [&](size_t place) {
    write.remove.push_back({essays[place].label, essays[place].id});
    const absl::Status found = reader.Find(essays[place].label, essays[place].id).status();
    return found.ok() ? reader.Text() : found;
  };
  for (const size_t place : work.theirs) {
    NK_ASSIGN_OR_RETURN(const std::string_view text, take(place));
    NK_RETURN_IF_ERROR(MeaningCache::OfUser().Erase(text));
  }
  for (const auto& [place, author] : work.cleared) {
    NK_ASSIGN_OR_RETURN(const std::string_view text, take(place));
    const StoredRecord& record = reader.record();
    renewed.Add({.label = record.label,
                 .id = record.id,
                 .author = EncodeAuthor(author),
                 .text = text,
                 .fields = UnpackFields(record.fields),
                 .vector = record.vector,
                 .file_hash = record.file_hash,
                 .sentences = record.sentences});
  }
  write.add.assign(renewed.documents().begin(), renewed.documents().end());
  NK_RETURN_IF_ERROR(index.Apply(std::move(write), context.workers, context.observer).status());
  return work.theirs.size();
}

absl::StatusOr<RemoveResult> RemoveStudent(const RemoveRequest& request,
                                           const JobContext& context) {
  NK_ASSIGN_OR_RETURN(const auto index, OpenIndex::Open({request.folder}));
  NK_ASSIGN_OR_RETURN(const Snapshot before, index->Latest());
  std::vector<ArchivedEssay> essays;
  NK_RETURN_IF_ERROR(before.ForEachRecord([&](DocumentNumber, const StoredRecord& record) {
    // `check` adds nothing without a label, and a corpus beside it may be huge.
    if (!record.label.empty())
      essays.push_back(
          {std::string(record.label), std::string(record.id), DecodeAuthor(record.author)});
    return absl::OkStatus();
  }));
  NK_ASSIGN_OR_RETURN(const ArchivedWork work,
                      FindArchivedWork(essays, *request.student, request.label));
  RemoveResult result;
  result.documents.emplace();
  for (const size_t place : work.theirs)
    result.documents->push_back({essays[place].id, essays[place].label, essays[place].author.name});
  if (!request.dry_run) {
    NK_ASSIGN_OR_RETURN(result.removed, Erase(essays, work, before, *index, context));
    NK_RETURN_IF_ERROR(index->Close(context.workers, context.observer));
    NK_RETURN_IF_ERROR(Compact({request.folder}, context.workers, context.observer));
  }
  for (const size_t place :
       std::span(work.doubtful).first(std::min(work.doubtful.size(), kMostNotes))) {
    const auto& [label, id, author] = essays[place];
    context.observer.Note(fmt::format(
        "{} {} stays, though it bears the name. If it is to go too, remove it by its id.", id,
        UnderLabel(label)));
  }
  if (work.doubtful.size() > kMostNotes)
    context.observer.Note(fmt::format("so do {} more.", work.doubtful.size() - kMostNotes));
  return result;
}

}  // namespace

void RemoveRequest::Declare(Fields& fields) {
  DeclareIndexFolder(fields, &folder);
  fields.Add("ids", &ids, "Ids, as `list` shows them").Argument("ID");
  fields.Add("label", &label, "The documents' label");
  fields.Add("all", &all, "Remove every document with that label").Excludes("ids");
  fields
      .Add("student", &student,
           "Remove the work that `check` added for this student, under any label or the one given")
      .ValueName("NAME_OR_ID")
      .Excludes("ids");
  fields.Add("dry_run", &dry_run, "List what would go, and remove nothing");
}

absl::StatusOr<RemoveResult> RunJob(const RemoveRequest& request, const JobContext& context) {
  const auto& [folder, ids, label, all, student, dry_run] = request;
  if (student && all) return BadRequest("give `student` or `all`, and not both.");
  if (student) return RemoveStudent(request, context);
  // A list of ids that came out empty in a script must not erase a whole label.
  if (all ? !label : ids.empty())
    return BadRequest(
        "name the ids to remove or a `student`, or give `label` and `all` for a whole label.");
  if (dry_run) return ListDoomed(request, context.observer);
  NK_ASSIGN_OR_RETURN(
      const uint64_t removed,
      all ? RemoveLabel({folder}, *label, context.workers, context.observer)
          : RemoveDocuments({folder}, label.value_or(""), ids, context.workers, context.observer));
  return RemoveResult{removed};
}

void WriteRemovalFields(const RemoveResult& result, JsonWriter& json) {
  json.Field("removed", result.removed);
  if (!result.documents) return;
  json.Key("documents").BeginArray();
  for (const auto& [id, label, author] : *result.documents)
    json.BeginObject().Field("id", id).Field("label", label).Field("author", author).EndObject();
  json.EndArray();
}

void WriteJson(const RemoveResult& result, JsonWriter& json) {
  WriteRemovalFields(result, json.BeginObject());
  json.EndObject();
}

}  // namespace nearkin
