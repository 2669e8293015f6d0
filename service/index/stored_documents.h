// Documents as an index gives them back.
#pragma once

#include <absl/functional/function_ref.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/json_writer.h"
#include "core/base/status.h"

namespace nearkin {

class Snapshot;

struct StoredDocument {
  std::string label;
  std::string id;
  std::string text;
  std::string fields;  // A JSON object, or nothing.
  // If the index takes the records' own vectors: their field, and a JSON array.
  std::string vector_field;
  std::string vector;
};

absl::StatusOr<std::optional<StoredDocument>> GetDocument(const Snapshot& index,
                                                          std::string_view label,
                                                          std::string_view id);
void WriteJson(const StoredDocument& document, JsonWriter& json);

struct ListedDocument {
  std::string label;
  std::string id;
  uint64_t bytes;
  std::string fields;
};

struct ListOptions {
  std::optional<std::string> label;
  std::vector<std::string> where;
  // Where the last page said to go on. That holds through all changes but a rebuild.
  uint64_t from = 0;
  uint64_t limit = 1000;
};

// In the order added. Gives where the next page begins, if there is one.
absl::StatusOr<std::optional<uint64_t>> ListDocuments(
    const Snapshot& index, const ListOptions& options,
    absl::FunctionRef<absl::Status(ListedDocument&&)> take);
void WriteJson(const ListedDocument& document, JsonWriter& json);

}  // namespace nearkin
