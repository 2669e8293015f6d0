#include "service/job.h"

#include "indexer/input/formats/ocr/recognizer.h"
#include "indexer/input/named_fields.h"
#include "indexer/input/reader.h"
#include "query/corpus/jobs/sources.h"
#include "service/field_groups.h"
#include "service/host.h"

namespace nearkin {

void AppendLines(std::string_view lines, JsonWriter& json) {
  if (!lines.empty()) json.Raw(lines.substr(0, lines.size() - 1)).EndLine();
}

Field& DocumentSource::Declare(Fields& fields) {
  DeclareReading(fields, &options);
  fields.Add("include", &choice.include, "Read only such files of folders and archives: '*.py'")
      .ValueName("GLOB");
  fields.Add("exclude", &choice.exclude, "Leave out such files and folders: 'vendor/'")
      .ValueName("GLOB");
  return fields
      .Path("inputs", &inputs.paths,
            "Files, folders, archives, JSONL, CSV or TSV; - is standard input")
      .Argument("INPUT");
}

absl::StatusOr<std::vector<Input>> DocumentSource::List(const JobContext& context) const {
  NK_ASSIGN_OR_RETURN(std::vector<Input> listed, ListAll(context));
  NK_RETURN_IF_ERROR(KeepOnlyKept(listed, context.observer));
  return listed;
}

absl::StatusOr<std::vector<Input>> DocumentSource::ListAll(const JobContext& context) const {
  NK_ASSIGN_OR_RETURN(std::vector<Input> listed, ListInputSet(inputs, choice));
  NK_RETURN_IF_ERROR(CheckNamedFields(listed, OptionsIn(context)));
  return listed;
}

InputOptions DocumentSource::OptionsIn(const JobContext& context) const {
  InputOptions all = options;
  if (context.host != nullptr && context.host->open_parquet)
    all.open_parquet = std::bind_front(context.host->open_parquet, context.workers.threads());
  return WithRecognizer(std::move(all), context.workers, context.observer);
}

}  // namespace nearkin
