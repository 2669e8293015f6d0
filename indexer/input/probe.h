// What kind of input a file is.
#pragma once

#include "core/base/status.h"
#include "indexer/input/streams/compression.h"
#include "indexer/input/streams/input.h"

namespace nearkin {

enum class InputKind {
  kJsonl,
  kLines,
  kTable,     // CSV or TSV.
  kRows,      // Rows in memory, or Parquet.
  kDocument,  // One document. Also any file that cannot be read at all.
  kArchive,
  kJsonArray,
  kWarc,
};

struct InputShape {
  InputKind kind = InputKind::kDocument;
  // Always kNone for a document, whose `raw` is the file as stored.
  Compression compression = Compression::kNone;
  bool splittable = false;  // Input::begin and Input::end work.
};

// Looks at the name and the first bytes. Fails where BlockReader::Next() would, and on standard
// input or a pipe, which looking would use up.
absl::StatusOr<InputShape> Probe(const Input& input, const InputOptions& options);

}  // namespace nearkin
