#include "query/corpus/dedup/given_texts.h"

#include "indexer/input/reader.h"
#include "indexer/input/streams/encoding.h"
#include "query/corpus/jobs/sources.h"

namespace nearkin {

absl::Status ReadGivenTexts(std::string_view field, const std::string& working_folder,
                            const std::vector<std::string>& paths, InputOptions input,
                            absl::FunctionRef<absl::Status(const Document&)> take) {
  input.vector_field.clear();
  for (const std::string& path : paths) {
    NK_ASSIGN_OR_RETURN(const std::vector<Input> inputs, ListInputsFrom(working_folder, {path}));
    bool any = false;
    NK_RETURN_IF_ERROR(ForEachDocument(inputs, input, [&](const Document& document) {
      any |= !document.text.empty();
      return document.problem.ok() ? take(document) : document.problem;
    }));
    if (!any)
      return BadRequest("{}: `{}` names this, but it holds no text.", EscapeName(path), field);
  }
  return absl::OkStatus();
}

}  // namespace nearkin
