#include <algorithm>
#include <utility>
#include <variant>

#include "indexer/input/archives/archive_walk.h"
#include "indexer/input/file_run.h"
#include "indexer/input/named_fields.h"
#include "indexer/input/opening.h"
#include "indexer/input/reader.h"
#include "indexer/input/records/record_cutter.h"
#include "indexer/input/records/row_run.h"
#include "indexer/input/streams/encoding.h"
#include "indexer/input/streams/limits.h"

namespace nearkin {
namespace {

// What opening a file costs, in bytes of text.
constexpr uint64_t kBytesForEachFile = 8 << 10;
// A block that held more gives its memory back.
constexpr uint64_t kKeptBytes = 4 << 20;

}  // namespace

struct Block::Content {
  std::variant<FileRun, RecordRun, RowRun> run;
  const InputOptions* options = nullptr;
  bool first_of_input = false;
  uint64_t stored_bytes = 0;
  Document document;
};

Block::Block() : content_(std::make_unique<Content>()) {}
Block::Block(Block&&) noexcept = default;
Block::~Block() = default;

size_t Block::size() const {
  return std::visit([](const auto& run) { return run.size(); }, content_->run);
}

uint64_t Block::held_bytes() const {
  return std::visit([](const auto& run) { return run.held_bytes(); }, content_->run);
}

const Document& Block::Parse(size_t i) {
  std::visit([&](auto& run) { run.Parse(i, *content_->options, content_->document); },
             content_->run);
  return content_->document;
}

bool Block::first_of_input() const { return content_->first_of_input; }
uint64_t Block::stored_bytes() const { return content_->stored_bytes; }
std::string_view Block::raw(size_t i) const { return records() ? records()->raw(i) : ""; }
const RecordRun* Block::records() const { return std::get_if<RecordRun>(&content_->run); }
const RowRun* Block::rows() const { return std::get_if<RowRun>(&content_->run); }
const FileRun* Block::files() const { return std::get_if<FileRun>(&content_->run); }

struct BlockReader::State {
  // Gathers whole files until they fill a block, or another kind of input comes up.
  absl::Status GatherFiles() {
    for (weight = 0; weight < kBlockBytes && !cutter && !rows && (walk || next < inputs.size());) {
      first = true;
      NK_RETURN_IF_ERROR(walk ? OpenNextEntry() : OpenNextInput());
    }
    return absl::OkStatus();
  }

  absl::Status OpenNextInput() {
    input = &inputs[next++];
    reported = 0;
    NK_RETURN_IF_ERROR(EndWatch());
    if (IsStream(*input)) watch.emplace(options);
    NK_ASSIGN_OR_RETURN(Opening opening, OpenInput(*input, options));
    if (opening.kind == InputKind::kArchive) {
      walk.emplace(*input, std::move(opening.source), DeclaredEncoding("", options.encoding)->name);
      return absl::OkStatus();
    }
    if (opening.kind == InputKind::kRows) {
      opening.refusal = OpenRows();
      if (opening.refusal.ok() || IsFatal(opening.refusal)) return opening.refusal;
    } else if (opening.kind != InputKind::kDocument) {
      if (input->begin > 0 || input->end != Input::kToEnd) {
        opening.source = Source::Open(*input, /*ranged=*/true);
        opening.records.encoding.mark = 0;  // The cutter skips a UTF-8 mark wherever it is.
      }
      OpenRecords(std::move(opening), input->first_line);
      return absl::OkStatus();
    }
    AddFile(input->name, input->size, opening, /*load=*/IsStream(*input));
    Report(input->size);
    return absl::OkStatus();
  }

  absl::Status OpenNextEntry() {
    std::optional<ArchiveWalk::Entry> entry = walk->Next();
    Report(entry ? walk->stored_bytes() : input->size);
    if (!entry) {
      walk.reset();
      return absl::OkStatus();
    }
    Opening opening = {.refusal = entry->refusal};
    if (entry->content) {
      NK_ASSIGN_OR_RETURN(opening, OpenEntry(entry->name, std::move(entry->content), options));
    }
    if (opening.kind == InputKind::kArchive) {
      opening = {.refusal = walk->Enter(*entry, *opening.source)};
      if (opening.refusal.ok()) return absl::OkStatus();
    } else if (opening.kind == InputKind::kRows) {
      opening.refusal = BadInput("Parquet is not read inside an archive. Unpack it.");
    } else if (opening.kind != InputKind::kDocument) {
      OpenRecords(std::move(opening), 1);
      return absl::OkStatus();
    }
    AddFile(entry->name, entry->size, opening, /*load=*/true);
    return absl::OkStatus();
  }

  void AddFile(const std::string& name, uint64_t size, const Opening& opening, bool load) {
    WholeFile& file = files.emplace_back(WholeFile{.input = input, .name = name, .loaded = load});
    absl::Status problem = opening.refusal;
    if (load && opening.source) {
      const absl::Status read = opening.source->ReadAll(file.bytes, size);
      file.intact = read.ok();
      file.compression = opening.source->compression();
      problem.Update(read);
    }
    file.problem = At(name, problem);
    weight += kBytesForEachFile + std::max<uint64_t>(size, file.bytes.size());
    // OCR takes so long that each such file is worth a thread.
    if (options.ocr && MayBeScan(name)) weight += kBlockBytes;
  }

  void OpenRecords(Opening opening, uint64_t first_line) {
    opening.records.piped = IsStream(*input);
    cutter.emplace(std::move(opening.records), std::move(opening.source), first_line);
  }

  absl::Status OpenRows() {
    if (!input->rows && !options.open_parquet) {
      return BadInput(
          "this nearkin does not read Parquet; the Python package nearkin[parquet] does. In the "
          "nearkin checkout, pip install \".[parquet]\" gives a nearkin command that reads and "
          "writes it.");
    }
    if (!input->rows && (IsStream(*input) || input->bytes))
      return BadInput("Parquet is read only from a file. Name the file.");
    NK_ASSIGN_OR_RETURN(rows, (input->rows ? input->rows : options.open_parquet)(*input, options));
    last_rows = {};
    return absl::OkStatus();
  }

  // Empty at the end. Where a file breaks off, the rest of it becomes one unread document.
  absl::StatusOr<RowRange> CutRows() {
    const auto range = NextRows(rows, std::exchange(last_rows, {}));
    if (range.ok() && *range) return last_rows = **range;
    if (!range.ok() && IsFatal(range.status())) return range.status();
    if (!range.ok()) {
      files.push_back(
          {.input = input, .name = input->name, .loaded = true, .problem = range.status()});
    }
    Report(std::min(input->size, input->end) - input->begin);
    rows = nullptr;
    return RowRange();
  }

  absl::Status EndWatch() {
    absl::Status verdict = watch ? watch->Verdict() : absl::OkStatus();
    watch.reset();
    return verdict;
  }

  bool IsFatal(const absl::Status& failure) const {
    return input->rows || absl::IsInvalidArgument(failure);
  }

  // Counts the input's stored bytes up to `total` towards the next block.
  void Report(uint64_t total) {
    total = std::max(total, reported);
    stored_bytes += total - std::exchange(reported, total);
  }

  std::span<const Input> inputs;
  const InputOptions& options;
  size_t next = 0;

  // For the next block.
  std::vector<WholeFile> files;
  uint64_t weight = 0;
  uint64_t stored_bytes = 0;

  // The input being read.
  const Input* input = nullptr;
  bool first = false;
  uint64_t reported = 0;
  std::optional<ArchiveWalk> walk;
  std::optional<RecordCutter> cutter;
  std::optional<FieldWatch> watch;  // Of a pipe.
  RowStream rows;
  RowRange last_rows;
};

BlockReader::BlockReader(std::span<const Input> inputs, const InputOptions& options)
    : state_(new State{inputs, options}) {}
BlockReader::~BlockReader() = default;

absl::StatusOr<bool> BlockReader::Next(Block& block) {
  State& state = *state_;
  Block::Content& content = *block.content_;
  // Records keep their buffers, which are warm in the cache.
  if (block.records() == nullptr || block.held_bytes() > kKeptBytes) content.run.emplace<FileRun>();
  content.options = &state.options;
  content.document = {};
  NK_RETURN_IF_ERROR(state.GatherFiles());
  content.first_of_input = state.files.empty() && std::exchange(state.first, false);
  if (state.files.empty() && state.cutter) {
    if (block.records() == nullptr) content.run.emplace<RecordRun>();
    state.cutter->Next(std::get<RecordRun>(content.run));
    if (!state.walk) state.Report(state.cutter->source().stored_bytes());
    if (state.cutter->done()) state.cutter.reset();
  } else if (state.files.empty() && state.rows) {
    NK_ASSIGN_OR_RETURN(RowRange range, state.CutRows());
    content.run.emplace<RowRun>(*state.input, std::move(range));
  } else if (state.files.empty()) {
    content.run.emplace<FileRun>();
    NK_RETURN_IF_ERROR(state.EndWatch());
    return false;
  }
  if (!state.files.empty()) content.run.emplace<FileRun>().files.swap(state.files);
  content.stored_bytes = std::exchange(state.stored_bytes, 0);
  if (state.watch) {
    state.watch->See(block);
    const bool ended = !state.cutter && !state.walk;
    if (ended || state.watch->satisfied() || state.watch->records() >= kRecordsToWatch)
      NK_RETURN_IF_ERROR(state.EndWatch());
  }
  return true;
}

}  // namespace nearkin
