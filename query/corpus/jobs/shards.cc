#include "query/corpus/jobs/shards.h"

#include <optional>

#include "indexer/input/streams/encoding.h"
#include "query/corpus/jobs/result_folder.h"

namespace nearkin {

std::vector<ShardPieces> ListShards(const Corpus& corpus) {
  std::vector<ShardPieces> shards;
  std::optional<size_t> of_documents;
  for (size_t i = 0; i < corpus.pieces.size(); ++i) {
    const Piece& piece = corpus.pieces[i];
    if (piece.reference) continue;
    const bool single = piece.shape.kind == InputKind::kDocument;
    if (single ? !of_documents : !piece.continues()) {
      if (single) of_documents = shards.size();
      shards.push_back({single ? "(single documents)" : piece.inputs[0].name});
    }
    (single ? shards[*of_documents] : shards.back()).pieces.push_back(i);
  }
  return shards;
}

absl::Status CheckReadable(const Corpus& corpus, const std::vector<std::string>& references,
                           const std::string& output,
                           absl::FunctionRef<uint64_t(size_t piece)> readable) {
  const std::vector<Piece>& pieces = corpus.pieces;
  for (size_t named = 0, begin = 0; named < corpus.reference_ends.size(); ++named) {
    const size_t end = corpus.reference_ends[named];
    uint64_t documents = 0;
    for (size_t i = 0; i < pieces.size() && pieces[i].source < end; ++i) {
      // An empty file is one document, of no use.
      if (pieces[i].source + pieces[i].inputs.size() > begin && pieces[i].bytes > 0)
        documents += readable(i);
    }
    if (documents == 0) {
      return BadRequest(
          "{}: this `reference` holds no document that can be read. Name the earlier data, or "
          "leave it out.",
          EscapeName(references[named]));
    }
    begin = end;
  }
  for (size_t i = 0; i < pieces.size(); ++i) {
    if (!pieces[i].reference && readable(i) > 0) return absl::OkStatus();
  }
  if (output.empty() || !HoldsDocuments(output)) return absl::OkStatus();
  return BadRequest(
      "{}: the input holds no document that can be read, so the earlier result here stays. Check "
      "the input, or name another folder.",
      EscapeName(output));
}

}  // namespace nearkin
