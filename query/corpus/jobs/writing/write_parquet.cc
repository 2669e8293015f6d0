#include "indexer/input/records/row_run.h"
#include "indexer/output/format_edits.h"
#include "query/corpus/jobs/writing/writing.h"

namespace nearkin {
namespace {

// Decides on each row in turn. The texts are read a second time only if some row needs its own.
class RowFates {
 public:
  explicit RowFates(const Writing& writing)
      : writing_(writing), reader_(writing.source().inputs, writing.job.corpus().input) {}

  absl::StatusOr<const RowFate*> Next() {
    if (row_ == writing_.extent.records) return OtherRecords(name());
    NK_ASSIGN_OR_RETURN(const std::optional<Ruling> ruling,
                        writing_.rulings.NextBefore(writing_.extent.first_number + row_ + 1));
    NK_ASSIGN_OR_RETURN(const Fate fate, writing_.Judge(
                                             ruling ? &*ruling : nullptr, /*has_fields=*/true,
                                             [&] { return Parse(); }, 0, change_, log_));
    fate_.kind = fate == Fate::kDropped    ? RowFate::Kind::kDropped
                 : fate == Fate::kSetAside ? RowFate::Kind::kUnread
                                           : RowFate::Kind::kKept;
    fate_.values.clear();
    fate_.texts.clear();
    if (fate == Fate::kChanged) fate_.values.swap(change_.values);
    if (fate == Fate::kChanged && !change_.cuts.empty()) CutTexts();
    ++row_;
    NK_RETURN_IF_ERROR(writing_.FileLog(log_, /*all=*/false));
    return &fate_;
  }

  // Logs the rows that nobody asked about.
  absl::Status Finish() {
    while (row_ < writing_.extent.records) NK_RETURN_IF_ERROR(Next().status());
    return writing_.FileLog(log_, /*all=*/true);
  }

 private:
  const std::string& name() const { return writing_.source().inputs[0].name; }

  absl::StatusOr<const Document*> Parse() {
    while (row_ >= block_begin_ + block_.size()) {
      block_begin_ += block_.size();
      NK_ASSIGN_OR_RETURN(const bool more, reader_.Next(block_));
      if (!more) return OtherRecords(name());
    }
    return document_ = &block_.Parse(row_ - block_begin_);
  }

  void CutTexts() {
    if (writing_.source().inputs[0].rows) return;
    const std::vector<RowBatch::Place> places = block_.rows()->Locate(row_ - block_begin_);
    for (size_t i = 0; i < places.size(); ++i) {
      const Span part = document_->parts.empty()
                            ? Span{0, static_cast<uint32_t>(document_->text.size())}
                            : document_->parts[i].span;
      const std::vector<Replacement> cuts = CutsWithin(change_.cuts, part);
      // As in JSON, a number is not cut.
      if (cuts.empty() || places[i].first.empty()) continue;
      fate_.texts.emplace_back(places[i],
                               Splice(document_->text.substr(part.begin, part.size()), cuts));
    }
  }

  const Writing& writing_;
  uint64_t row_ = 0;
  BlockReader reader_;
  Block block_;
  uint64_t block_begin_ = 0;
  const Document* document_ = nullptr;
  Change change_;
  RowFate fate_;
  std::string log_;
};

}  // namespace

absl::Status WriteParquet(const Writing& writing) {
  const Input& input = writing.source().inputs[0];
  writing.resources.observer.Advance(writing.source().bytes);
  RowFates fates(writing);
  if (input.rows) return fates.Finish();  // They are the caller's, who has the log.
  const ParquetCopy copy = {.source = input,
                            .kept = writing.Draft(),
                            .unreadable = writing.Draft(),
                            .rows = writing.extent.records,
                            .added = writing.rulings.added_fields(),
                            .next = [&] { return fates.Next(); }};
  // A program that reads no Parquet has named the whole file as unread.
  NK_ASSIGN_OR_RETURN(const bool whole, writing.parquet.copy ? writing.parquet.copy(copy) : false);
  if (!whole) NK_RETURN_IF_ERROR(writing.out.Add(kBrokenOffKey, "yes"));
  const bool split = input.begin > 0 || input.end < input.size;
  for (const auto& [draft, folder] :
       {std::pair(copy.kept, kKeptFolder), std::pair(copy.unreadable, kUnreadableFolder)}) {
    if (!Exists(draft)) continue;
    NK_RETURN_IF_ERROR(split ? Rename(draft, PartPath(writing.job, writing.piece, folder))
                             : writing.Place(draft, folder));
  }
  NK_RETURN_IF_ERROR(fates.Finish());
  return CheckUnchanged(input);
}

}  // namespace nearkin
