#include "storage/index/store.h"

#include <unistd.h>

#include <algorithm>
#include <numeric>

#include "storage/index/disk.h"
#include "storage/index/journal.h"
#include "storage/index/keys.h"

namespace nearkin {
namespace {

constexpr uint32_t kBatchDocuments = 1 << 19;
// A writer looks up ids and nothing else.
constexpr size_t kWriterPageMemory = 64 << 20;
// During a long run, so many segments are merged at once.
constexpr size_t kMergeWidth = 16;
// At rest, each segment or file is this many times larger than all later ones together. Their
// number, and the times that a posting is rewritten, then grow as the logarithm of the size.
constexpr uint64_t kRestingRatio = 4;
// A merge of a few documents costs as much as adding them, nearly all of it in syncs. So small
// segments and files wait until there are this many.
constexpr size_t kLeastSmallMerge = 6;
constexpr uint64_t kSmallPostings = 64 << 10;
constexpr uint64_t kSmallFileBytes = 256 << 10;

// Where the last few sizes begin that break the ratio, or the last one's place if none do.
size_t CrowdedTail(const std::vector<uint64_t>& sizes, uint64_t ratio) {
  size_t from = sizes.empty() ? 0 : sizes.size() - 1;
  for (uint64_t later = 0; from > 0; --from) {
    later += sizes[from];
    if (sizes[from - 1] > ratio * later) break;
  }
  return from;
}

// Where the sizes begin that should be merged before a writer leaves.
size_t RestingTail(const std::vector<uint64_t>& sizes, uint64_t small) {
  const size_t from = CrowdedTail(sizes, kRestingRatio);
  const bool waits = !sizes.empty() && sizes.size() - from < kLeastSmallMerge &&
                     std::accumulate(sizes.begin() + from, sizes.end(), uint64_t{0}) < small;
  return waits ? sizes.size() - 1 : from;
}

std::vector<uint64_t> SegmentSizes(const Manifest& manifest) {
  std::vector<uint64_t> sizes;
  for (const Segment& segment : manifest.segments) sizes.push_back(segment.total_postings());
  return sizes;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Store>> Store::Open(const IndexFolder& folder, Workers& workers,
                                                   const Manifest* first) {
  const bool creating = first != nullptr && folder.IsVacant();
  if (!creating) NK_RETURN_IF_ERROR(folder.ReadMarker().status());
  NK_ASSIGN_OR_RETURN(File lock, creating ? folder.Create() : folder.Lock());
  // Another writer may have come and gone before the lock was taken.
  const bool created = creating && folder.IsVacant();
  if (created) NK_RETURN_IF_ERROR(folder.WriteMarker({.parameters = first->parameters}));
  // Read first: opened to write, a damaged database would delete the files that it has lost track
  // of.
  Journal journal(folder, 0);
  NK_ASSIGN_OR_RETURN(auto snapshot, Snapshot::Open(folder, kWriterPageMemory, &journal));
  std::unique_ptr<Store> store(new Store(std::move(lock), std::move(snapshot), workers));
  store->provisional_ = created;
  if (created) {
    store->next_.generation = first->generation;
    store->next_.journal = first->journal;
  }
  // Files without a change get no commit of their own, and the next one must still leave them
  // behind.
  if (!created && !store->snapshot_->has_recent_changes()) store->next_.journal = journal.number();
  NK_RETURN_IF_ERROR(store->CommitRecentChanges(journal.next_file()));
  return store;
}

absl::StatusOr<Manifest> Store::Fold(const Snapshot& snapshot, uint64_t next_journal,
                                     Workers& workers) {
  Store store(File(), std::make_unique<Snapshot>(snapshot), workers);
  NK_RETURN_IF_ERROR(store.CommitRecentChanges(next_journal));
  Observer quiet;
  NK_RETURN_IF_ERROR(store.Finish(quiet));
  return store.snapshot().manifest();
}

absl::Status Store::Settle(const Snapshot& snapshot) {
  Workers alone(1);
  return Store(File(), std::make_unique<Snapshot>(snapshot), alone).OpenDatabase();
}

Store::Store(File lock, std::unique_ptr<Snapshot> snapshot, Workers& workers)
    : lock_(std::move(lock)),
      folder_(snapshot->folder()),
      workers_(workers),
      snapshot_(std::move(snapshot)),
      next_(snapshot_->manifest()) {
  next_.erasing.clear();
  next_.format = kIndexFormat;
}

Store::~Store() {
  records_.reset();
  if (staging_) folder_.ClearLeftovers().IgnoreError();  // The next writer tries again.
  if (provisional_ && RemoveAll(folder_.marker()).ok()) rmdir(folder_.path.c_str());
}

absl::Status Store::Change(absl::FunctionRef<absl::Status()> change) {
  if (failure_.ok()) failure_ = change();
  return failure_;
}

absl::Status Store::StartStaging() {
  if (std::exchange(staging_, true)) return absl::OkStatus();
  NK_RETURN_IF_ERROR(folder_.ClearLeftovers());
  return MakeFolder(folder_.staging());
}

absl::Status Store::OpenDatabase() {
  if (database_) return absl::OkStatus();
  NK_RETURN_IF_ERROR(StartStaging());
  NK_ASSIGN_OR_RETURN(database_, Database::OpenToWrite(folder_.database(), folder_.env));
  const Manifest& manifest = snapshot_->manifest();
  if (manifest.generation == 0) NK_RETURN_IF_ERROR(SyncFolder(folder_.path, folder_.env));
  // Once this writer returns, the last commit counts as acknowledged, and a repair must know it.
  NK_ASSIGN_OR_RETURN(const Manifest marker, folder_.ReadMarker());
  if (marker.generation < manifest.generation) NK_RETURN_IF_ERROR(folder_.WriteMarker(manifest));
  return DropGarbage();
}

absl::StatusOr<DocumentNumber> Store::Add(std::string_view record, const DocumentKeys& keys) {
  const DocumentNumber number = next_.next_number() + builder_.documents();
  if (number >= snapshot_->next_number())
    NK_RETURN_IF_ERROR(snapshot_->CheckRoomFor(builder_.documents() + 1));
  NK_RETURN_IF_ERROR(Change([&] {
    NK_RETURN_IF_ERROR(StartStaging());
    if (!records_)
      records_.emplace(folder_.staging() + "/records", folder_.env, snapshot_->database());
    return records_->Put(number, record);
  }));
  builder_.Add(keys);
  ++next_.documents;
  next_.text_bytes += StoredRecord::Parse(record)->text_bytes;
  return number;
}

void Store::Remove(DocumentNumber number, uint64_t text_bytes) {
  next_.erasing.push_back(number);
  --next_.documents;
  next_.text_bytes -= text_bytes;
}

bool Store::full() const {
  return builder_.keys() >= SegmentBuilder::kBatchKeys || builder_.documents() >= kBatchDocuments;
}

absl::Status Store::CommitRecentChanges(uint64_t next_journal) {
  if (!snapshot_->has_recent_changes()) return absl::OkStatus();
  const Changes changes = snapshot_->ChangesSince(snapshot_->Committed());
  for (DocumentNumber i = 0; i < changes.added.size(); ++i) {
    NK_ASSIGN_OR_RETURN(const DocumentKeys* keys, snapshot_->RecentKeys(changes.first + i));
    NK_RETURN_IF_ERROR(Add(changes.added[i], *keys).status());
  }
  for (const DocumentNumber number : changes.removed) Remove(number, 0);
  next_.text_bytes = changes.text_bytes;
  // Tables that mix two sets of rules for words suit neither.
  if (!snapshot_->CheckAnalyzer().ok()) next_.parameters.canary = 0;
  return Change([&] { return WriteBatch(next_journal); });
}

absl::Status Store::Commit() {
  // A reader that has missed this commit finds no journal to go on with, and so misreads none.
  return Change([&] { return WriteBatch(next_.journal + 2); });
}

absl::Status Store::WriteBatch(uint64_t next_journal) {
  provisional_ = false;
  NK_RETURN_IF_ERROR(OpenDatabase());
  if (builder_.documents() == 0 && next_.erasing.empty() &&
      next_.generation == snapshot_->manifest().generation) {
    return absl::OkStatus();
  }
  next_.journal = next_journal;
  std::vector<std::string> files;
  SortedWriter out(folder_.staging() + "/segment", folder_.env);
  if (builder_.documents() > 0) {
    NK_ASSIGN_OR_RETURN(files, records_->Finish());
    NK_ASSIGN_OR_RETURN(Segment segment, builder_.Write(next_, *records_, out, workers_));
    records_.reset();
    next_.segments.push_back(std::move(segment));
  }
  std::ranges::sort(next_.erasing);
  for (const DocumentNumber number : next_.erasing) {
    next_.segments[next_.SegmentOf(number)].removed.push_back(number);
  }
  for (Segment& segment : next_.segments) std::ranges::sort(segment.removed);
  NK_RETURN_IF_ERROR(Publish(out, std::move(files)));

  const size_t from = CrowdedTail(SegmentSizes(next_), 1);
  return next_.segments.size() - from >= kMergeWidth ? Merge(from) : absl::OkStatus();
}

absl::Status Store::Finish(Observer& observer, bool thorough) {
  NK_RETURN_IF_ERROR(Commit());
  observer.Begin("merging", 0, Observer::Unit::kBytes);
  return Change([&] { return Tidy(thorough); });
}

absl::Status Store::Tidy(bool thorough) {
  const std::vector<Segment>& segments = next_.segments;
  size_t from = thorough ? 0 : RestingTail(SegmentSizes(next_), kSmallPostings);
  // Removed documents take space and slow lookups, so a segment may not have many.
  const auto stale = std::ranges::find_if(segments, [&](const Segment& segment) {
    return segment.removed.size() > (thorough ? 0 : segment.postings[Table::kIds] / 4);
  });
  from = std::min<size_t>(from, stale - segments.begin());
  if (from + 1 < segments.size() || stale != segments.end()) NK_RETURN_IF_ERROR(Merge(from));
  return JoinRecordFiles(thorough);
}

absl::Status Store::Merge(size_t from) {
  SortedWriter out(folder_.staging() + "/segment", folder_.env);
  NK_ASSIGN_OR_RETURN(Segment merged,
                      MergeSegments(*snapshot_, from, next_.generation + 1, out, workers_));
  next_.segments.resize(from);
  next_.segments.push_back(std::move(merged));
  return Publish(out, {});
}

absl::Status Store::Publish(SortedWriter& out, std::vector<std::string> files) {
  ++next_.generation;
  NK_RETURN_IF_ERROR(out.Put(SegmentKey(next_.generation, kManifestPart), EncodeManifest(next_)));
  NK_RETURN_IF_ERROR(out.Finish(files));
  // An earlier version must refuse the index before it can take a newer commit for damage.
  if (snapshot_->manifest().format < kIndexFormat)
    NK_RETURN_IF_ERROR(folder_.WriteMarker(snapshot_->manifest()));
  NK_RETURN_IF_ERROR(database_->Ingest(files));
  snapshot_ = std::make_unique<Snapshot>(folder_, database_, next_, kWriterPageMemory);
  next_.erasing.clear();
  NK_RETURN_IF_ERROR(folder_.WriteMarker(snapshot_->manifest()));
  return DropGarbage();
}

// Drops the files of merged segments, old manifests and old journals, and erases removed documents'
// records.
absl::Status Store::DropGarbage() {
  const Manifest& manifest = snapshot_->manifest();
  NK_RETURN_IF_ERROR(Journal::DeleteBefore(folder_, manifest.journal));
  std::vector<Database::FileInfo> unused;
  for (const Database::FileInfo& file : database_->Files()) {
    if (const std::optional<uint64_t> id = SegmentOfKey(file.first_key)) {
      if (!manifest.Uses(*id)) unused.push_back(file);
      continue;
    }
    // A file is rewritten whole or not at all, so its first such record speaks for the rest.
    const auto doomed = std::ranges::lower_bound(manifest.erasing, NumberOfKey(file.first_key));
    if (doomed == manifest.erasing.end() || *doomed > NumberOfKey(file.last_key)) continue;
    std::string record;
    NK_ASSIGN_OR_RETURN(const bool present, database_->Get(DocumentKey(*doomed), record));
    if (!present) continue;
    NK_RETURN_IF_ERROR(database_->Rewrite(file.first_key, file.last_key, [&](std::string_view key) {
      const std::optional<DocumentNumber> number = NumberOfKey(key);
      return number && manifest.IsErasing(*number);
    }));
  }
  NK_RETURN_IF_ERROR(database_->Drop(unused));
  NK_RETURN_IF_ERROR(database_->DeleteUnusedFiles());
  // Or a power cut could bring the erased files back.
  return manifest.erasing.empty() ? absl::OkStatus() : SyncFolder(folder_.database(), folder_.env);
}

// Neighbours that fit one file become one. The last of them will be followed by more, and so are
// joined only as segments are.
absl::Status Store::JoinRecordFiles(bool thorough) {
  const std::vector<Database::FileInfo> files = RecordFiles(*database_);
  uint64_t bytes_before = 0;
  for (size_t begin = 0, end = 0; begin < files.size(); begin = end) {
    const uint64_t limit = bytes_before + RecordFileBytes(bytes_before);
    std::vector<uint64_t> sizes;
    do {
      bytes_before += sizes.emplace_back(files[end++].bytes);
    } while (end < files.size() && bytes_before + files[end].bytes <= limit);
    if (end == files.size() && !thorough) begin += RestingTail(sizes, kSmallFileBytes);
    if (begin + 1 == end) continue;
    NK_RETURN_IF_ERROR(database_->Rewrite(files[begin].first_key, files[end - 1].last_key,
                                          [](std::string_view) { return false; }));
  }
  return absl::OkStatus();
}

}  // namespace nearkin
