#include "query/corpus/jobs/write_back.h"

#include <absl/strings/ascii.h>
#include <fcntl.h>

#include <algorithm>
#include <map>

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
  return RewriteBlocks(writing, [&](Block& block, const Rewritten& result) {
    if (block.records() == nullptr) return OtherRecords(writing.source().inputs[0].name);
    NK_RETURN_IF_ERROR(writing.print(View(result.lead)));
    NK_RETURN_IF_ERROR(writing.print(result.kept));
    const RecordFormat& format = block.records()->format();
    if (!block.records()->last() || result.kept.empty() ||
        format.kind == RecordFormat::Kind::kJsonArray) {
      return absl::OkStatus();
    }
    // What follows, from the next file or the next command, must not run on from the last record.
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

// A table or lines with no byte-order mark may be in UTF-8 or in Windows-1252, and only their bytes
// tell. One stream cannot hold both.
absl::Status CheckOneEncoding(const Corpus& corpus) {
  struct Seen {
    bool utf8 = false;  // More than ASCII.
    bool other = false;
  };
  std::map<std::string, Seen> files;
  Block block;
  for (const Piece& piece : corpus.pieces) {
    if (piece.reference) continue;
    Seen& seen = files[piece.inputs[0].name];
    BlockReader reader(piece.inputs, corpus.input);
    while (!seen.other && reader.Next(block).value_or(false) && block.records() != nullptr) {
      const std::string_view bytes = block.records()->bytes();
      if (std::ranges::all_of(bytes, absl::ascii_isascii)) continue;
      const bool declared = !block.records()->format().encoding.name.empty();
      (declared || IsUtf8(bytes) ? seen.utf8 : seen.other) = true;
    }
  }
  std::string_view utf8, other;
  for (const auto& [name, seen] : files) {
    if (seen.other || seen.utf8) (seen.other ? other : utf8) = name;
  }
  if (utf8.empty() || other.empty()) return absl::OkStatus();
  return BadRequest(
      "{}: it is not in UTF-8, as {} is, and `output=-` cannot print both in one stream. Convert "
      "it, or name a folder instead.",
      other, utf8);
}

}  // namespace

absl::Status CheckPrintable(const Corpus& corpus, bool annotate) {
  using Kind = RecordFormat::Kind;
  std::optional<RecordFormat> first;
  bool several = false;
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
    if (annotate && format.kind == Kind::kLines) {
      return BadRequest(
          "{}: plain lines have no fields for `annotate` to add to, and `output=-` writes no log. "
          "Name a folder instead.",
          input.name);
    }
    several = first.has_value();
    if (!first) first = format;
  }
  if (several && first->encoding.utf8() &&
      (first->kind == Kind::kTable || first->kind == Kind::kLines)) {
    return CheckOneEncoding(corpus);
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
