// The JSON Lines that `export` writes and `index` takes back.
//
//   {"id": ..., "text": ..., "nearkin": "<label>\t<author>", the record's other fields}
//
// "nearkin" is there only when the document has a label or an author. If one of the other fields
// has a name that is used here, they all stand in the object "nearkin_fields".
#pragma once

#include <absl/functional/function_ref.h>

#include <optional>
#include <string>
#include <string_view>

#include "core/base/observer.h"
#include "core/base/workers.h"
#include "indexer/input/formats/document.h"
#include "indexer/new_document.h"
#include "indexer/record_fields.h"
#include "storage/index/record_stream.h"

namespace nearkin {

inline constexpr std::string_view kExportField = "nearkin";

// Gives `write` the lines of every document, or of those with `label`, that passes `filter`, in the
// order added.
absl::Status Export(const Snapshot& index, const std::optional<std::string>& label,
                    const FieldFilter& filter, Workers& workers, Observer& observer,
                    absl::FunctionRef<absl::Status(std::string_view)> write);

// The same lines, for a caller that takes them at its own pace.
class Exporter {
 public:
  Exporter(Snapshot index, std::optional<std::string> label, FieldFilter filter)
      : index_(std::move(index)), label_(std::move(label)), filter_(std::move(filter)) {}
  Exporter(const Exporter&) = delete;

  // Those of the next few documents, of which none may pass. Nothing at the end.
  absl::StatusOr<std::optional<std::string>> Next();

 private:
  const Snapshot index_;
  const std::optional<std::string> label_;
  const FieldFilter filter_;
  RecordStream records_{index_};
  RecordCodec codec_;
  bool ended_ = false;
};

// A stored vector as a JSON array, which is read back to the same bits.
std::string VectorAsJson(std::string_view vector);

// A document that was read with kExportField as its extra field. A `label` that is not empty
// overrides the one it was exported with.
NewDocument Import(const Document& document, std::string_view label);

}  // namespace nearkin
