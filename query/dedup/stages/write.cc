#include <fcntl.h>
#include <unistd.h>

#include "core/base/json_writer.h"
#include "query/dedup/stages/stages.h"

namespace nearkin {
namespace {

constexpr uint64_t kEveryRecord = ~uint64_t{0};

void WriteRow(const Verdict& verdict, JsonWriter& json) {
  const auto place = [&](const Provenance& origin, std::string_view file, std::string_view line) {
    json.Field(file, origin.file);
    if (origin.line > 0) json.Field(line, origin.line);
  };
  json.BeginObject().Field("id", verdict.document.id);
  if (verdict.kind == Verdict::Kind::kContaminated) {
    json.Key("kept").Null().Key("similarity").Null();
    place(verdict.document, "file", "line");
    json.Field("benchmark", verdict.other.id);
    place(verdict.other, "benchmark_file", "benchmark_line");
    json.Key("span").BeginArray().Value(verdict.span.begin).Value(verdict.span.end).EndArray();
  } else {
    json.Field("kept", verdict.other.id).Field("similarity", verdict.similarity);
    place(verdict.document, "file", "line");
    place(verdict.other, "kept_file", "kept_line");
  }
  json.EndObject().EndLine();
}

// Hands out a piece's verdicts in order, and files the row of each removal as it goes.
class Decisions {
 public:
  Decisions(PieceVerdicts verdicts, TaskWriter& out) : verdicts_(std::move(verdicts)), out_(out) {}

  // The next record before `end` that is not kept as it is, with its row counted from `first`.
  absl::StatusOr<std::optional<RowVerdict>> NextBefore(uint64_t end, uint64_t first) {
    while (true) {
      NK_ASSIGN_OR_RETURN(const std::string_view encoded, verdicts_.NextBefore(end));
      if (encoded.empty()) return std::nullopt;
      const Verdict verdict = Verdict::Decode(encoded);
      if (verdict.kind == Verdict::Kind::kPartial) continue;
      if (verdict.removes()) WriteRow(verdict, rows_);
      if (rows_.text().size() > 256 << 10) NK_RETURN_IF_ERROR(Flush());
      return RowVerdict{verdict.document.number - first, !verdict.removes(),
                        std::string(verdict.other.id)};
    }
  }

  absl::Status Flush() {
    absl::Status status = out_.Add(kRemovedKey, rows_.text());
    rows_.Clear();
    return status;
  }

 private:
  PieceVerdicts verdicts_;
  TaskWriter& out_;
  JsonWriter rows_;
};

struct Writing {
  absl::StatusOr<std::string> Target(std::string_view folder, size_t input = 0) const {
    return job.MakeOutputPath(folder, piece.source + input);
  }

  const Job& job;
  size_t index;
  const Piece& piece;
  const PieceCounts& counts;
  const TaskMeans& means;
  Decisions& decisions;
  TaskWriter& out;
};

// The output of a range of a plain file: its offset, after what the ranges before it keep, and its
// size.
absl::StatusOr<std::pair<uint64_t, uint64_t>> OutputRange(const Job& job, size_t piece) {
  NK_ASSIGN_OR_RETURN(const auto counts, job.Counts());
  NK_ASSIGN_OR_RETURN(const Tally* totals, job.Totals());
  const auto kept = [&](size_t i) {
    return counts[i].bytes - counts[i].dropped_bytes - totals->RemovedFrom(i).bytes;
  };
  uint64_t offset = 0;
  for (size_t i = piece; job.plan().pieces[i].continues(); --i) offset += kept(i - 1);
  return std::pair(offset, kept(piece));
}

// What becomes of one block of records.
struct Cut {
  void Make(Block& block, Compression compression) {
    kept = block.bytes();
    set_aside.clear();
    if (!verdicts.empty()) {
      joined.clear();
      const char* from = kept.data();
      for (const RowVerdict& verdict : verdicts) {
        const std::string_view raw = block.raw(verdict.row);
        Append(joined, std::string_view(from, raw.data()));
        if (verdict.unread) Append(set_aside, raw);
        from = raw.data() + raw.size();
      }
      Append(joined, std::string_view(from, kept.data() + kept.size()));
      kept = View(joined);
    }
    if (compression == Compression::kNone) return;
    compressed.clear();
    compressor.Append(compression, kept, compressed);
    kept = View(compressed);
  }

  std::vector<RowVerdict> verdicts;
  std::string_view kept;
  Buffer<char> set_aside;
  Buffer<char> joined;
  Buffer<char> compressed;
  Compressor compressor;
};

absl::Status WriteRecords(const Writing& writing) {
  NK_ASSIGN_OR_RETURN(const std::string path, writing.Target(kKeptFolder));
  // Other tasks write other ranges of it, and a task that runs again writes the same bytes.
  NK_ASSIGN_OR_RETURN(const File file, File::Open(path, O_WRONLY | O_CREAT));
  NK_ASSIGN_OR_RETURN(const auto range, OutputRange(writing.job, writing.index));
  const auto [begin, size] = range;
  if (writing.piece.shape.compression == Compression::kNone) file.Reserve(begin, size);
  uint64_t offset = begin;
  std::vector<Cut> cuts(writing.means.workers.slots());
  const auto assign = [&](Block& block, uint64_t first, int slot) {
    cuts[slot].verdicts.clear();
    while (true) {
      NK_ASSIGN_OR_RETURN(auto verdict, writing.decisions.NextBefore(first + block.size(), first));
      if (!verdict) return absl::OkStatus();
      cuts[slot].verdicts.push_back(*std::move(verdict));
    }
  };
  const auto work = [&](Block& block, int slot) {
    cuts[slot].Make(block, writing.piece.shape.compression);
    return absl::OkStatus();
  };
  const auto consume = [&](Block&, int slot) {
    const Cut& cut = cuts[slot];
    NK_RETURN_IF_ERROR(file.WriteAt(offset, cut.kept));
    offset += cut.kept.size();
    return writing.out.Add(kSetAsideKey, View(cut.set_aside));
  };
  NK_RETURN_IF_ERROR(ReadPiece(writing.job, writing.index, &writing.counts, writing.means,
                               {assign, work, consume}));
  file.StartWriteback(begin, offset - begin);
  return absl::OkStatus();
}

absl::Status CopyDocuments(const Writing& writing) {
  const uint64_t first = writing.counts.first_number;
  for (size_t i = 0; i < writing.piece.inputs.size(); ++i) {
    const Input& input = writing.piece.inputs[i];
    writing.means.observer.Advance(input.size);
    NK_ASSIGN_OR_RETURN(const auto verdict, writing.decisions.NextBefore(first + i + 1, first));
    const bool unread = verdict && verdict->unread;
    if (verdict && !unread && !writing.job.plan().options.annotate) continue;
    // What cannot even be opened has been named as a problem, and there is nothing to copy.
    if (unread && (!input.problem.ok() || access(input.path.c_str(), R_OK) != 0)) continue;
    NK_ASSIGN_OR_RETURN(const std::string path,
                        writing.Target(unread ? kUnreadableFolder : kKeptFolder, i));
    NK_RETURN_IF_ERROR(CopyFile(input.path, path));
    NK_RETURN_IF_ERROR(CheckUnchanged(input));
  }
  return absl::OkStatus();
}

absl::Status CopyRows(const Writing& writing) {
  const DedupOptions& options = writing.job.plan().options;
  const Input& input = writing.piece.inputs[0];
  writing.means.observer.Advance(input.size);
  if (input.rows) return absl::OkStatus();  // They are the caller's, who has removed.jsonl.
  NK_ASSIGN_OR_RETURN(const std::string kept, writing.Target(kKeptFolder));
  NK_ASSIGN_OR_RETURN(const std::string unreadable,
                      writing.counts.unread > 0 ? writing.Target(kUnreadableFolder) : "");
  NK_RETURN_IF_ERROR(options.copy_parquet(input.path, kept, unreadable, options.annotate, [&] {
    return writing.decisions.NextBefore(kEveryRecord, writing.counts.first_number);
  }));
  return CheckUnchanged(input);
}

absl::Status WriteKept(const Writing& writing) {
  switch (writing.piece.shape.kind) {
    case InputKind::kDocument:
      return CopyDocuments(writing);
    case InputKind::kRows:
      return CopyRows(writing);
    default:
      return WriteRecords(writing);
  }
}

}  // namespace

absl::Status WritePiece(const Job& job, size_t piece, const TaskMeans& means) {
  NK_ASSIGN_OR_RETURN(TaskWriter out, TaskWriter::Create(job.PathOf(Stage::kWrite, piece), 2));
  if (job.plan().pieces[piece].reference) {
    means.observer.Advance(job.plan().pieces[piece].bytes);
    return out.Commit();
  }
  NK_ASSIGN_OR_RETURN(const auto counts, job.Counts());
  NK_ASSIGN_OR_RETURN(PieceVerdicts verdicts, PieceVerdicts::Open(job, piece, means.memory / 2));
  Decisions decisions(std::move(verdicts), out);
  NK_RETURN_IF_ERROR(
      WriteKept({job, piece, job.plan().pieces[piece], counts[piece], means, decisions, out}));
  for (bool more = true; more;) {
    NK_ASSIGN_OR_RETURN(const auto verdict, decisions.NextBefore(kEveryRecord, 0));
    more = verdict.has_value();
  }
  NK_RETURN_IF_ERROR(decisions.Flush());
  return out.Commit();
}

}  // namespace nearkin
