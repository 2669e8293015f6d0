// What to read, and how.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/status.h"
#include "indexer/input/streams/memory_budget.h"
#include "indexer/input/streams/text_part.h"

namespace nearkin {

class Recognizer;
struct FileChoice;

enum class InputFormat {
  kAuto,
  kText,   // The whole file is one document; a text file is its own text, markup included.
  kLines,  // A document a line.
  kJsonl,
  kCsv,
  kTsv,
};

// Rows that are in memory already, such as a Python list or an Arrow batch.
struct RowBatch {
  std::vector<std::optional<std::string_view>> texts;   // Nothing for a null.
  std::vector<std::optional<std::string_view>> ids;     // Empty if there are none.
  std::vector<std::optional<std::string_view>> extras;  // Likewise.
  std::shared_ptr<const void> owner;                    // Keeps the views alive.

  // These too are empty, or have an entry for each row. Document says what the first three are.
  std::vector<std::span<const TextPart>> parts;
  std::vector<std::span<const float>> vectors;  // An empty one for a null.
  std::vector<std::string_view> fields;
  std::vector<std::string_view> faults;  // Why the row cannot be read; empty if it can.

  uint64_t present = ~uint64_t{0};  // As Document::present, for all the rows together.
  uint64_t rows_skipped = 0;        // In the first batch of part of a file: the rows before it.
  // For a file's rows: where each part of a row's text is stored. A place is a column's name, or ""
  // for a number; then which of its leaves, and which of the row's strings in that leaf.
  using Place = std::pair<std::string, std::vector<int64_t>>;
  std::function<std::vector<Place>(size_t row)> locate;
};

// Gives the next batch, or nothing at the end.
using RowStream = std::function<absl::StatusOr<std::optional<RowBatch>>()>;

struct Input;
struct InputOptions;

// Opens a stream of the input's rows. May be called again for another pass, and from any thread.
using RowOpener = std::function<absl::StatusOr<RowStream>(const Input&, const InputOptions&)>;

struct InputOptions {
  InputFormat format = InputFormat::kAuto;
  // Each line of a pipe awaits an answer, so a first line `text` is no table's header.
  bool answers_lines = false;
  // Paths such as "meta.body", "choices[0]" or "messages[].content". What they lead to is joined.
  std::vector<std::string> text_fields = {"text"};
  std::string id_field = "id";
  std::string extra_field;    // One more field to read, if not empty.
  std::string vector_field;   // Fills in Document::vector. A record then needs no text.
  uint32_t dimensions = 0;    // If not 0, a record with a vector of another length is unread.
  bool other_fields = false;  // Fills in Document::fields.
  std::vector<std::string> only_fields;    // If not empty, Document::fields has just these.
  std::string encoding;                    // An ICU name; empty to recognise it.
  bool look_at_pictures = false;           // Fills in Layout::pictures.
  bool ocr = false;                        // Read scans and pictures of text.
  std::vector<std::string> ocr_languages;  // Tesseract's names; empty to recognise them.
  // Shared like the budget. Needed for `ocr` and `look_at_pictures`.
  std::shared_ptr<Recognizer> recognizer;
  // Opens a Parquet file. The Python package sets it.
  RowOpener open_parquet;
  // For parsing documents. Copies of these options share it, so it holds for the whole job.
  std::shared_ptr<MemoryBudget> budget = std::make_shared<MemoryBudget>();
};

// One file, standard input, or a file's bytes or rows in memory.
struct Input {
  static constexpr uint64_t kToEnd = ~uint64_t{0};

  std::string path;      // As the system knows it; "-" is standard input.
  std::string name;      // The path in valid UTF-8, for ids and messages.
  std::string relative;  // Its path from the folder that was named, or else its file name.
  uint64_t size = 0;     // 0 if not known.
  int64_t modified = 0;  // In nanoseconds.
  absl::Status problem;  // Why it could not be listed. It is read as one unread document.
  bool pipe = false;     // Not a regular file: it is read once, as standard input is.
  // Found among files of other kinds: if it lacks the text field it is unread, and no error.
  bool incidental = false;
  // If either is set, it is read in place of `path`, which is then empty.
  RowOpener rows;
  // Where each batch of `rows` begins, below `size`, if they can be read in part.
  std::vector<uint64_t> batch_starts;
  std::shared_ptr<const std::string> bytes;  // A whole file, such as an upload.
  std::shared_ptr<const FileChoice> choice;  // Which files of an archive to read; null for all.

  // For a splittable file: read just the lines, row groups or batches that begin in [begin, end),
  // and number the lines from `first_line`.
  uint64_t begin = 0;
  uint64_t end = kToEnd;
  uint64_t first_line = 1;
};

// What a request names to read, before folders are walked.
struct InputSet {
  bool empty() const { return paths.empty() && in_memory.empty(); }

  std::vector<std::string> paths;
  std::vector<Input> in_memory;  // See memory.h.
};

}  // namespace nearkin
