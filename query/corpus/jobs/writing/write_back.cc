#include "query/corpus/jobs/write_back.h"

#include <fcntl.h>

#include "core/base/bytes.h"
#include "core/platform/files.h"
#include "indexer/input/records/record_run.h"
#include "indexer/input/streams/names.h"
#include "query/corpus/jobs/writing/writing.h"

namespace nearkin {
namespace {

// Lets the disk begin, so that the sync at the end has less to wait for. The output of a large
// corpus then leaves the page cache, where it would push out the input that is still to be read.
absl::Status StartSync(const File& file, uint64_t offset, uint64_t size) {
  constexpr uint64_t kLargeRange = 48 << 20;
  const int error =
      nearkin::WriteBack(file.descriptor(), offset, size, /*evict=*/size >= kLargeRange);
  return error == 0 ? absl::OkStatus() : SystemError(file.path(), "write", error);
}

absl::Status WriteRecords(const Writing& writing) {
  const bool aside = !writing.range && writing.source().continues();
  NK_ASSIGN_OR_RETURN(
      const std::string path,
      aside ? PartPath(writing.job, writing.piece, kKeptFolder) : writing.Target(kKeptFolder));
  const auto [begin, size] = writing.range.value_or(OutputRange{});
  // Other tasks write other ranges of it, and a task that runs again writes the same bytes.
  NK_ASSIGN_OR_RETURN(const File file, File::Open(path, O_WRONLY | O_CREAT));
  // Writing takes the file's lock, for less long if the space is there. If there is no room, the
  // write will say so.
  if (size > 0) ReserveSpace(file.descriptor(), begin, size);
  uint64_t offset = begin;
  NK_RETURN_IF_ERROR(RewriteBlocks(writing, [&](Block& block, const Rewritten& result) {
    if (block.records() == nullptr) return OtherRecords(writing.source().inputs[0].name);
    if (block.records()->broken_off()) NK_RETURN_IF_ERROR(writing.out.Add(kBrokenOffKey, "yes"));
    for (const std::string_view bytes : {View(result.lead), result.kept})
      NK_RETURN_IF_ERROR(file.WriteAt(std::exchange(offset, offset + bytes.size()), bytes));
    return writing.out.Add(kSetAsideKey, View(result.set_aside));
  }));
  if (!writing.range) NK_RETURN_IF_ERROR(writing.out.Add(kSizeKey, AsBytes(std::span(&offset, 1))));
  return aside ? absl::OkStatus() : StartSync(file, begin, offset - begin);
}

absl::Status PrintRecords(const Writing& writing) {
  if (writing.source().shape.kind == InputKind::kDocument) return absl::OkStatus();  // All empty.
  const bool more = writing.piece + 1 < writing.job.corpus().pieces.size();
  return RewriteBlocks(writing, [&](Block& block, const Rewritten& result) {
    if (block.records() == nullptr) return OtherRecords(writing.source().inputs[0].name);
    NK_RETURN_IF_ERROR(writing.print(View(result.lead)));
    NK_RETURN_IF_ERROR(writing.print(result.kept));
    if (!more || !block.records()->last() || result.kept.empty()) return absl::OkStatus();
    // The next file's first record must not run on from this one's last.
    const RecordFormat& format = block.records()->format();
    const std::string line_end = Encode({&format.line_end, 1}, format.encoding.name);
    return result.kept.ends_with(line_end) ? absl::OkStatus() : writing.print(line_end);
  });
}

// Whether a reader would take the records of one for more records of the other.
bool CanJoin(const RecordFormat& a, const RecordFormat& b) {
  return a.kind == b.kind && a.kind != RecordFormat::Kind::kJsonArray &&
         (a.encoding.name == b.encoding.name || (a.encoding.utf8() && b.encoding.utf8())) &&
         a.line_end == b.line_end && a.table.header == b.table.header &&
         a.table.dialect == b.table.dialect;
}

}  // namespace

absl::Status CheckPrintable(const Corpus& corpus) {
  std::optional<RecordFormat> first;
  for (const Piece& piece : corpus.pieces) {
    const Input& input = piece.inputs[0];
    if (piece.reference || piece.continues()) continue;
    if (piece.bytes == 0 && !input.rows && input.problem.ok()) continue;
    BlockReader reader(piece.inputs, corpus.input);
    Block block;
    const bool stored_whole =
        piece.shape.kind == InputKind::kArchive || piece.shape.kind == InputKind::kRows;
    if (!stored_whole) NK_RETURN_IF_ERROR(reader.Next(block).status());
    if (block.records() == nullptr) {
      if (block.size() > 0 && !block.Parse(0).readable()) return block.Parse(0).problem;
      return BadRequest(
          "{}: `output=-` prints JSON, tables, lines and WARC, and this is none of them. Name a "
          "folder instead.",
          input.name);
    }
    if (Trim(block.records()->bytes()).empty() && block.records()->last()) continue;
    const RecordFormat& format = block.records()->format();
    if (first && !CanJoin(*first, format)) {
      return BadRequest(
          "{}: its records cannot follow those of {} in one stream, as `output=-` needs. Name a "
          "folder instead.",
          input.name, first->name);
    }
    if (!first) first = format;
  }
  return absl::OkStatus();
}

absl::Status WriteBack(const WriteTask& task) {
  const Writing writing{task};
  if (task.print) return PrintRecords(writing);
  switch (writing.source().shape.kind) {
    case InputKind::kDocument:
      return WriteFiles(writing);
    case InputKind::kRows:
      return WriteParquet(writing);
    case InputKind::kArchive:
      return WriteArchive(writing);
    default:
      return WriteRecords(writing);
  }
}

}  // namespace nearkin
