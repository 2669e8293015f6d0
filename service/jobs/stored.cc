#include "service/jobs/stored.h"

#include "indexer/exchange.h"
#include "indexer/upkeep.h"
#include "service/field_groups.h"
#include "service/jobs/query.h"
#include "storage/index/copy.h"
#include "storage/index/snapshot.h"

namespace nearkin {

void ListRequest::Declare(Fields& fields) {
  DeclareIndexFolder(fields, &folder);
  fields.Add("label", &label, "List only documents with this label");
  DeclareWhere(fields, &where);
}

absl::Status RunJob(const ListRequest& request, const JobContext& context,
                    Sink<ListedDocument> take) {
  NK_ASSIGN_OR_RETURN(const auto index, Snapshot::Open({request.folder}));
  const ListOptions all = {request.label, request.where, 0, index->documents()};
  return ListDocuments(*index, all,
                       [&](const ListedDocument& document) {
                         NK_RETURN_IF_ERROR(context.workers.CheckInterrupt());
                         return take(document);
                       })
      .status();
}

void ShowRequest::Declare(Fields& fields) {
  DeclareIndexFolder(fields, &folder);
  fields.Add("ids", &ids, "Ids, as `list` shows them").Argument("ID").Required();
  fields.Add("label", &label, "The documents' label");
}

absl::Status RunJob(const ShowRequest& request, const JobContext& context,
                    Sink<StoredDocument> take) {
  NK_ASSIGN_OR_RETURN(const auto index, Snapshot::Open({request.folder}));
  for (const std::string& id : request.ids) {
    NK_ASSIGN_OR_RETURN(const auto document, GetDocument(*index, request.label, id));
    if (!document) context.observer.Problem(NoSuchDocument(*index, request.label, id));
    if (document) NK_RETURN_IF_ERROR(take(*document));
  }
  return absl::OkStatus();
}

void InfoRequest::Declare(Fields& fields) { DeclareIndexFolder(fields, &folder); }

IndexInfo IndexInfo::Of(const Snapshot& index) {
  IndexInfo info = {index.manifest(), index.folder().BytesOnDisk()};
  info.manifest.documents = index.documents();
  info.manifest.text_bytes = index.text_bytes();
  if (index.has_recent_changes()) info.manifest.format = kIndexFormat;
  return info;
}

Figures IndexInfo::figures() const {
  const auto count = [](auto number) { return static_cast<uint64_t>(number); };
  const IndexParameters& parameters = manifest.parameters;
  Figures figures = {{"documents", manifest.documents},
                     {"text_bytes", Figure::Bytes{manifest.text_bytes}},
                     {"bytes", Figure::Bytes{bytes}},
                     {"segments", count(manifest.segments.size())},
                     {"metric", std::string(Name(parameters.measure.metric))},
                     {"weights", std::string(Name(parameters.measure.weights))},
                     {"threshold", parameters.threshold},
                     {"recall", parameters.recall}};
  if (parameters.dimensions > 0) figures.push_back({"dimensions", count(parameters.dimensions)});
  if (!parameters.model.empty()) figures.push_back({"model", parameters.model});
  if (!parameters.vector_field.empty())
    figures.push_back({"vector_field", parameters.vector_field});
  for (const Family family : {Family::kMinHash, Family::kSimHash}) {
    const Bands bands = parameters.bands(family);
    if (bands.empty()) continue;
    figures.push_back({fmt::format("{}_r", Name(family)), count(bands.r)});
    figures.push_back({fmt::format("{}_t", Name(family)), count(bands.t)});
  }
  const TextOptions& text = parameters.text;
  figures.insert(figures.end(), {text.chars > 0 ? Figure{"chars", count(text.chars)}
                                                : Figure{"shingle", count(text.shingle)},
                                 {"symbols", text.symbols},
                                 {"seed", parameters.seed},
                                 {"unicode", parameters.unicode_version},
                                 {"format", count(manifest.format)}});
  return figures;
}

absl::StatusOr<IndexInfo> RunJob(const InfoRequest& request, const JobContext&) {
  NK_ASSIGN_OR_RETURN(const auto index, Snapshot::Open({request.folder}));
  return IndexInfo::Of(*index);
}

void ExportRequest::Declare(Fields& fields) {
  DeclareIndexFolder(fields, &folder);
  fields.Add("label", &label, "Export only documents with this label");
  DeclareWhere(fields, &where);
}

absl::Status RunJob(const ExportRequest& request, const JobContext& context,
                    Sink<ExportedLines> take) {
  NK_ASSIGN_OR_RETURN(const auto index, Snapshot::Open({request.folder}));
  NK_ASSIGN_OR_RETURN(const FieldFilter filter, FieldFilter::Parse(request.where));
  return Export(*index, request.label, filter, context.workers, context.observer,
                [&](std::string_view lines) { return take({lines}); });
}

void WriteJson(const ExportedLines& lines, JsonWriter& json) { AppendLines(lines.text, json); }

void BackupRequest::Declare(Fields& fields) {
  DeclareIndexFolder(fields, &folder);
  fields.Path("copy", &copy, "A new or empty folder").Argument("COPY").Required();
}

absl::StatusOr<IndexSize> RunJob(const BackupRequest& request, const JobContext& context) {
  NK_ASSIGN_OR_RETURN(const auto index, Snapshot::Open({request.folder}));
  const IndexFolder copy = {request.copy};
  NK_RETURN_IF_ERROR(Backup(*index, copy, context.observer));
  return IndexSize{index->documents(), copy.BytesOnDisk()};
}

}  // namespace nearkin
