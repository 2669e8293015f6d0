#include "query/corpus/jobs/corpus.h"

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "core/base/bytes.h"
#include "core/base/hash.h"
#include "core/platform/files.h"
#include "indexer/input/streams/line_start.h"
#include "query/corpus/jobs/output_names.h"
#include "query/corpus/jobs/sources.h"

namespace nearkin {
namespace {

constexpr uint64_t kMiB = 1 << 20;
// Every later task opens a file of each earlier one, so there may not be too many.
constexpr uint64_t kMostPieces = 2048;
constexpr size_t kDocumentsPerPiece = 2048;
constexpr uint64_t kUsualCompression = 3;

// About every `step` bytes, but never twice in one long line. Whoever reads the file reports any
// failure.
std::vector<uint64_t> CutAtLines(const Input& input, uint64_t step) {
  std::vector<uint64_t> cuts;
  const absl::StatusOr<File> file = File::OpenToRead(input.path);
  for (uint64_t at = step; file.ok() && at + step <= input.size; at += step) {
    if (!cuts.empty() && at <= cuts.back()) continue;
    const uint64_t cut = NextLineStart(*file, at).value_or(input.size);
    if (cut >= input.size) break;
    cuts.push_back(cut);
  }
  return cuts;
}

// Where the pieces of a file after the first begin.
std::vector<uint64_t> FindCuts(const Piece& whole, uint64_t piece_bytes,
                               const ParquetCopier& parquet) {
  const Input& input = whole.inputs[0];
  const uint64_t parts = whole.bytes / piece_bytes;
  std::vector<uint64_t> cuts;
  if (parts < 2) return cuts;
  if (whole.shape.splittable) return CutAtLines(input, whole.bytes / parts);
  const bool is_parquet = whole.shape.kind == InputKind::kRows && !input.rows && parquet.row_groups;
  for (const uint64_t group : is_parquet ? parquet.row_groups(input) : input.batch_starts) {
    if (group >= (cuts.empty() ? 0 : cuts.back()) + piece_bytes && group < whole.bytes)
      cuts.push_back(group);
  }
  return cuts;
}

// `whole` is a piece of one whole input.
void AddPieces(Piece whole, uint64_t piece_bytes, const ParquetCopier& parquet,
               std::vector<Piece>& pieces) {
  if (whole.shape.kind == InputKind::kDocument && !pieces.empty()) {
    Piece& last = pieces.back();
    if (last.shape.kind == InputKind::kDocument && last.reference == whole.reference &&
        last.bytes + whole.bytes <= piece_bytes && last.inputs.size() < kDocumentsPerPiece) {
      last.inputs.push_back(std::move(whole.inputs[0]));
      last.bytes += whole.bytes;
      return;
    }
  }
  // A range of Parquet is decoded by its task alone, and so within that task's memory.
  if (whole.shape.kind == InputKind::kRows) whole.inputs[0].end = whole.bytes;
  for (const uint64_t cut : FindCuts(whole, piece_bytes, parquet)) {
    Piece& first = pieces.emplace_back(whole);
    first.bytes = cut - first.inputs[0].begin;
    first.inputs[0].end = whole.inputs[0].begin = cut;
    whole.bytes -= first.bytes;
  }
  pieces.push_back(std::move(whole));
}

}  // namespace

absl::StatusOr<Corpus> Corpus::Open(const JobOptions& options, std::vector<Input> inputs,
                                    const WorkPaths& paths, bool attach, Workers& workers,
                                    Observer& observer) {
  NK_ASSIGN_OR_RETURN(Sources sources,
                      PrepareSources(options, std::move(inputs), paths, attach, workers, observer));
  std::vector<Input>& all = sources.all;
  std::vector<InputShape> shapes(all.size());
  NK_RETURN_IF_ERROR(workers.ForEach(shapes.size(), [&](size_t i, int) {
    NK_ASSIGN_OR_RETURN(shapes[i], Probe(all[i], options.input));
    return absl::OkStatus();
  }));
  Corpus corpus = {.input = options.input, .reference_ends = sources.reference_ends};
  if (!options.output.empty()) {
    corpus.output_names = OutputNames(std::span(all).subspan(sources.references()),
                                      std::span(shapes).subspan(sources.references()));
    corpus.output_names.insert(corpus.output_names.begin(), sources.references(), "");
  }
  for (size_t i = 0; i < all.size(); ++i) {
    corpus.bytes +=
        all[i].size * (shapes[i].compression == Compression::kNone ? 1 : kUsualCompression);
  }
  const uint64_t piece_bytes =
      std::max(std::clamp(corpus.bytes / 32, 4 * kMiB, 128 * kMiB), corpus.bytes / kMostPieces);
  for (size_t i = 0; i < all.size(); ++i) {
    Piece whole = {{}, shapes[i], i < sources.references(), i, all[i].size};
    whole.inputs.push_back(std::move(all[i]));
    AddPieces(std::move(whole), piece_bytes, options.parquet, corpus.pieces);
  }
  return corpus;
}

uint64_t Corpus::Fingerprint() const {
  uint64_t hash = 0;
  for (const Piece& piece : pieces) {
    for (const Input& each : piece.inputs) {
      const std::array<uint64_t, 4> facts = {each.size, static_cast<uint64_t>(each.modified),
                                             each.begin, piece.reference};
      hash = HashBytes(each.name, HashBytes(each.relative, HashBytes(AsBytes(facts), hash)));
      if (each.bytes) hash = HashBytes(*each.bytes, hash);
    }
  }
  return hash;
}

absl::Status CheckUnchanged(const Input& input) {
  if (input.rows || input.bytes || !input.problem.ok()) return absl::OkStatus();
  struct stat now {};
  if (stat(input.path.c_str(), &now) != 0) return SystemError(input.name, "read", errno);
  if (static_cast<uint64_t>(now.st_size) == input.size &&
      ModifiedNanoseconds(now) == input.modified) {
    return absl::OkStatus();
  }
  return Busy("{}: the file changed during the run. Run the command again once it is complete.",
              input.name);
}

}  // namespace nearkin
