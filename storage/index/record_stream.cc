// Also Snapshot's passes over all its documents.
#include "storage/index/record_stream.h"

#include "core/base/bounded_pipeline.h"
#include "storage/index/keys.h"

namespace nearkin {

absl::StatusOr<bool> RecordStream::Advance() {
  const DocumentNumber committed = snapshot_.manifest().next_number();
  if (next_ < committed) {
    NK_ASSIGN_OR_RETURN(
        const bool found,
        cursor_ ? cursor_->Next()
                : cursor_.emplace(snapshot_.database()->NewCursor()).Seek(DocumentKey(next_)));
    const auto number = found ? NumberOfKey(cursor_->key()) : std::nullopt;
    if (number && *number < committed) {
      next_ = *number + 1;
      bytes_ = cursor_->value();
      return true;
    }
    next_ = committed;
  }
  if (next_ >= snapshot_.next_number()) return false;
  bytes_ = snapshot_.RecentRecord(next_++);
  return true;
}

absl::StatusOr<bool> RecordStream::Next() {
  while (true) {
    NK_ASSIGN_OR_RETURN(const bool more, Advance());
    if (!more) break;
    if (snapshot_.manifest().IsErasing(number()) || snapshot_.IsRecentlyRemoved(number())) continue;
    const std::optional<StoredRecord> parsed = StoredRecord::Parse(bytes_);
    if (!parsed) return BadRecord(snapshot_, number());
    record_ = *parsed;
    ++seen_;
    return true;
  }
  if (from_ == 0) NK_RETURN_IF_ERROR(snapshot_.CheckCount(seen_));
  return false;
}

absl::Status Snapshot::ForEachRecord(
    absl::FunctionRef<absl::Status(DocumentNumber, const StoredRecord&)> visit) const {
  for (RecordStream stream(*this);;) {
    NK_ASSIGN_OR_RETURN(const bool more, stream.Next());
    if (!more) return absl::OkStatus();
    NK_RETURN_IF_ERROR(visit(stream.number(), stream.record()));
  }
}

absl::Status Snapshot::ForEachDocument(
    Workers& workers, Observer& observer,
    absl::FunctionRef<absl::Status(DocumentNumber, const StoredRecord&, std::string_view, int)>
        work,
    absl::FunctionRef<absl::Status(int)> flush) const {
  constexpr uint64_t kRunBytes = 512 << 10;
  struct Run {
    std::string records;  // Each is its number as a varint, and then a string.
    uint64_t text_bytes = 0;
    RecordCodec codec;
  };
  std::vector<Run> runs(workers.slots());
  RecordStream stream(*this);
  return BoundedPipeline(
      workers,
      [&](int slot) -> absl::StatusOr<bool> {
        Run& run = runs[slot];
        run.records.clear();
        run.text_bytes = 0;
        while (run.records.size() + run.text_bytes < kRunBytes) {
          NK_ASSIGN_OR_RETURN(const bool more, stream.Next());
          if (!more) break;
          PutVarint(run.records, stream.number());
          PutString(run.records, stream.bytes());
          run.text_bytes += stream.record().text_bytes;
        }
        return !run.records.empty();
      },
      [&](int slot) { return runs[slot].text_bytes; },
      [&](int slot) {
        for (ByteReader reader(runs[slot].records); !reader.done();) {
          const auto number = static_cast<DocumentNumber>(reader.Varint());
          const StoredRecord record = *StoredRecord::Parse(reader.String());
          const std::optional<std::string_view> text = runs[slot].codec.Text(record);
          NK_RETURN_IF_ERROR(text ? work(number, record, *text, slot) : BadRecord(*this, number));
        }
        return absl::OkStatus();
      },
      [&](int slot) {
        observer.Advance(runs[slot].text_bytes);
        return flush(slot);
      },
      [&] { runs = std::vector<Run>(workers.slots()); });
}

}  // namespace nearkin
