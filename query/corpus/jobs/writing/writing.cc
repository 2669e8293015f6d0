#include "query/corpus/jobs/writing/writing.h"

#include <algorithm>
#include <deque>

#include "indexer/input/file_run.h"
#include "indexer/output/record_editor.h"

namespace nearkin {
namespace {

using Kind = RecordFormat::Kind;

// Whether the piece is printed after an earlier file like it.
bool FollowsAnother(const Writing& writing) {
  const Piece& own = writing.source();
  return writing.print && !own.continues() &&
         std::ranges::any_of(
             std::span(writing.job.corpus().pieces).first(writing.piece), [&](const Piece& piece) {
               return !piece.reference && piece.bytes > 0 && piece.shape.kind == own.shape.kind;
             });
}

// One slot's work on a block.
class BlockRewriter {
 public:
  BlockRewriter(const Writing& writing, int slot) : writing_(writing), slot_(slot) {}

  absl::Status TakeRulings(const Block& block, uint64_t first) {
    first_ = first;
    for (rulings_.clear();;) {
      NK_ASSIGN_OR_RETURN(auto ruling, writing_.rulings.NextBefore(first + block.size()));
      if (!ruling) return absl::OkStatus();
      rulings_.push_back(*std::move(ruling));
    }
  }

  absl::Status Rewrite(Block& block) {
    next_ = 0;
    result.files.clear();
    return block.records() != nullptr ? RewriteRecords(block) : RewriteFiles(block);
  }

  Rewritten result;  // But for `lead` and `set_aside`, which depend on the blocks before.
  std::string log;
  std::string_view joint;
  bool kept_any = false;
  Buffer<char> unread;

 private:
  absl::StatusOr<Fate> Judge(Block& block, size_t i, bool has_fields) {
    const bool ruled = next_ < rulings_.size() && rulings_[next_].record == first_ + i;
    return writing_.Judge(
        ruled ? &rulings_[next_++] : nullptr, has_fields,
        [&] { return document_ = &block.Parse(i); }, slot_, change_, log);
  }

  absl::Status RewriteFiles(Block& block) {
    for (size_t i = 0; i < block.size(); ++i) {
      NK_ASSIGN_OR_RETURN(const Fate fate, Judge(block, i, /*has_fields=*/false));
      Buffer<char>& changed = result.files.emplace_back(Rewritten::File{fate}).changed;
      if (fate != Fate::kChanged) continue;
      NK_RETURN_IF_ERROR(
          CutTextFile(document_->raw, writing_.job.corpus().input, change_.cuts, changed));
    }
    return absl::OkStatus();
  }

  absl::Status EditRecords(Block& block, bool follows) {
    const RecordRun& run = *block.records();
    const RecordFormat& format = run.format();
    const std::span<const AddedField> added = writing_.rulings.added_fields();
    edited_.clear();
    RecordEditor editor(run, writing_.job.corpus().input, added, follows, edited_);
    for (size_t i = 0; i < run.size(); ++i) {
      if (added.empty() && next_ == rulings_.size()) break;
      if (added.empty()) i = rulings_[next_].record - first_;
      NK_ASSIGN_OR_RETURN(const Fate fate, Judge(block, i, format.kind != Kind::kLines));
      if (fate == Fate::kChanged) editor.Change(i, *document_, change_);
      if (fate == Fate::kDropped || fate == Fate::kSetAside) editor.Drop(i);
      if (fate != Fate::kSetAside) continue;
      if (format.kind == Kind::kJsonArray && !run.is_fragment(i) && !run.raw(i).empty())
        Append(unread, Encode(",\n", format.encoding.name));
      Append(unread, run.raw(i));
    }
    editor.Finish();
    joint = editor.first_joint();
    kept_any = editor.kept_any();
    result.kept = View(edited_);
    return absl::OkStatus();
  }

  absl::Status RewriteRecords(Block& block) {
    const RecordFormat& format = block.records()->format();
    const bool follows = block.first_of_input() && FollowsAnother(writing_);
    unread.clear();
    result.kept = block.records()->bytes();
    if (follows || !rulings_.empty() || !writing_.rulings.added_fields().empty() ||
        format.kind == Kind::kJsonArray) {
      NK_RETURN_IF_ERROR(EditRecords(block, follows));
    }
    if (format.compression == Compression::kNone || writing_.print) return absl::OkStatus();
    compressed_.clear();
    CompressRecords(format, result.kept, compressor_, compressed_);
    result.kept = View(compressed_);
    return absl::OkStatus();
  }

  const Writing& writing_;
  int slot_;
  uint64_t first_ = 0;
  std::vector<Ruling> rulings_;
  size_t next_ = 0;
  const Document* document_ = nullptr;
  Change change_;
  Buffer<char> edited_, compressed_;
  Compressor compressor_;
};

// Adds to each run of a file what depends on the runs before it.
class RunJoiner {
 public:
  explicit RunJoiner(bool compress) : compress_(compress) {}

  void Join(const Block& block, BlockRewriter& run) {
    const RecordFormat& format = block.records()->format();
    const Compression compression = compress_ ? format.compression : Compression::kNone;
    Rewritten& result = run.result;
    if (block.first_of_input()) kept_any_ = wrote_any_ = unread_any_ = false;
    wrote_any_ |= !result.kept.empty();
    result.lead.clear();
    // A compressed file of no bytes at all is not valid.
    if (block.records()->last() && !wrote_any_) compressor_.Append(compression, "", result.lead);
    if (format.kind == Kind::kJsonArray) {
      if (kept_any_ && !run.joint.empty()) compressor_.Append(compression, run.joint, result.lead);
      kept_any_ |= run.kept_any;
      // What is set aside is an array too: a bracket takes the place of its first comma.
      if (!run.unread.empty() && !std::exchange(unread_any_, true))
        std::ranges::copy(Encode("[", format.encoding.name), run.unread.begin());
      if (block.records()->last() && unread_any_)
        Append(run.unread, Encode("\n]\n", format.encoding.name));
    }
    result.set_aside.clear();
    CompressRecords(format, View(run.unread), compressor_, result.set_aside);
  }

 private:
  bool compress_;
  bool kept_any_ = false;
  bool wrote_any_ = false;
  bool unread_any_ = false;
  Compressor compressor_;
};

}  // namespace

std::string PartPath(const Job& job, size_t piece, std::string_view folder) {
  return fmt::format("{}.{}", job.PathOf(kWriteStage, piece), folder);
}

absl::StatusOr<Fate> Writing::Judge(const Ruling* ruling, bool has_fields,
                                    absl::FunctionRef<absl::StatusOr<const Document*>()> parse,
                                    int slot, Change& change, std::string& log) const {
  const bool adds = has_fields && !rulings.added_fields().empty();
  if (ruling != nullptr) log += ruling->log;
  const Ruling::Kind kind = ruling != nullptr ? ruling->kind : Ruling::Kind::kAnnotate;
  if (kind == Ruling::Kind::kDrop) return Fate::kDropped;
  if (kind == Ruling::Kind::kSetAside) return Fate::kSetAside;
  if (kind == Ruling::Kind::kAnnotate && !adds) return Fate::kKept;
  NK_ASSIGN_OR_RETURN(const Document* document, parse());
  if (!document->readable()) return OtherRecords(document->file);
  change.values.clear();
  change.cuts.clear();
  change.log.clear();
  change.drop = false;
  NK_RETURN_IF_ERROR(rulings.Edit(ruling, *document, slot, change));
  log += change.log;
  if (change.drop) return Fate::kDropped;
  if (!change.cuts.empty() && !document->editable)
    return BadInput("{}: nothing can be cut out of a file of this kind.", document->file);
  return adds || !change.cuts.empty() ? Fate::kChanged : Fate::kKept;
}

absl::Status Writing::FileLog(std::string& log, bool all) const {
  constexpr size_t kSectionBytes = 256 << 10;
  if (!all && log.size() < kSectionBytes) return absl::OkStatus();
  return out.Add(kLogKey, std::exchange(log, {}));
}

absl::Status RewriteBlocks(const Writing& writing,
                           absl::FunctionRef<absl::Status(Block&, const Rewritten&)> take) {
  std::deque<BlockRewriter> slots;
  const auto renew = [&] {
    slots.clear();
    for (int slot = 0; slot < writing.resources.workers.slots(); ++slot)
      slots.emplace_back(writing, slot);
  };
  renew();
  RunJoiner joiner(/*compress=*/!writing.print);
  const auto assign = [&](Block& block, uint64_t first, int slot) {
    return slots[slot].TakeRulings(block, first);
  };
  const auto work = [&](Block& block, int slot) { return slots[slot].Rewrite(block); };
  const auto consume = [&](Block& block, int slot) {
    if (block.records() != nullptr) joiner.Join(block, slots[slot]);
    NK_RETURN_IF_ERROR(writing.FileLog(slots[slot].log, /*all=*/true));
    return take(block, slots[slot].result);
  };
  return ReadPiece(writing.job, writing.piece, &writing.extent, writing.resources,
                   {assign, work, consume, renew});
}

}  // namespace nearkin
