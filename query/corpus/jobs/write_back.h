// Writes a job's corpus again, each input in its own format, with every byte as it was but those
// that the rulings change.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "query/corpus/jobs/parquet_copy.h"
#include "query/corpus/jobs/piece_reader.h"
#include "query/corpus/jobs/rulings.h"
#include "storage/scratch/task_file.h"

namespace nearkin {

// The keys of a write task's file below this are WriteBack()'s. A job may use further ones.
inline constexpr size_t kWriteKeys = 4;

struct OutputRange {
  uint64_t begin = 0;
  uint64_t size = 0;
};

struct WriteTask {
  const Job& job;
  size_t piece;               // Not a reference.
  const PieceExtent& extent;  // As the first pass found it.
  Rulings& rulings;
  TaskWriter& out;  // The caller commits it.
  const TaskResources& resources;
  const ParquetCopier& parquet;
  // Where the piece's records go in their file, if the job knows that beforehand. Otherwise the
  // later pieces of a file are written aside, and CollectWritten() copies them once more.
  std::optional<OutputRange> range;
  // If set, the kept records go here, uncompressed, and no file is written. The stage must then be
  // `in_order`.
  std::function<absl::Status(std::string_view)> print;
};

absl::Status WriteBack(const WriteTask& task);

// Fails unless the records of all the inputs can follow one another in one stream, and with
// `annotate` can take fields.
absl::Status CheckPrintable(const Corpus& corpus, bool annotate);

// After the write stage: joins the pieces of each file, and makes unreadable/ and the file `log`.
absl::Status CollectWritten(const Job& job, std::string_view log, const ParquetCopier& parquet);

}  // namespace nearkin
