// An index as of one moment, whatever a writer does afterwards: a commit, and the recent changes
// that its journal holds.
#pragma once

#include <absl/functional/function_ref.h>

#include <algorithm>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/base/observer.h"
#include "core/base/workers.h"
#include "storage/index/database.h"
#include "storage/index/index_folder.h"
#include "storage/index/manifest.h"
#include "storage/index/record.h"
#include "storage/index/segment_reader.h"

namespace nearkin {

class Hyperplanes;
class Journal;
class RecentDocuments;
class ShingleCache;
struct Changes;
struct DocumentKeys;

// Cheap to copy. Its const methods are thread-safe.
class Snapshot {
 public:
  static constexpr size_t kDefaultPageMemory = size_t{1} << 30;

  // Up to `page_memory` bytes of tables and shingles are kept as they are read. `journal` is left
  // where this stopped reading it.
  static absl::StatusOr<std::unique_ptr<Snapshot>> Open(const IndexFolder& folder,
                                                        size_t page_memory = kDefaultPageMemory,
                                                        Journal* journal = nullptr);
  // A commit alone. `database` may be null if the manifest has no segments. `earlier` may be an
  // earlier commit to the same database, whose pages in memory are then shared.
  Snapshot(IndexFolder folder, std::shared_ptr<const Database> database, Manifest manifest,
           size_t page_memory, const Snapshot* earlier = nullptr);

  // These three count the recent changes, which the manifest's do not.
  uint64_t documents() const { return manifest().documents + added_ - removed_.size(); }
  uint64_t text_bytes() const { return text_bytes_; }
  DocumentNumber next_number() const { return manifest().next_number() + added_; }

  const IndexFolder& folder() const { return commit_->folder; }
  const Manifest& manifest() const { return commit_->manifest; }
  const IndexParameters& parameters() const { return manifest().parameters; }
  // Fails if this program splits words otherwise than the one that built the tables. Call it before
  // using any table but that of ids.
  absl::Status CheckAnalyzer() const;

  // Appends a hit for each key and each document that has it, and rarely for one that does not.
  // Within a segment, keys that more than `most` documents have are passed over. No more keys are
  // looked up once there are more than `enough` hits, which may then be of removed documents.
  absl::Status Lookup(Table table, std::span<const uint64_t> keys, std::vector<Hit>& hits,
                      size_t most = std::numeric_limits<size_t>::max(),
                      size_t enough = std::numeric_limits<size_t>::max()) const;
  PostingStream Postings(const Segment& segment, Table table) const;
  // The reader of the manifest's segment at that position.
  const SegmentReader& segment(size_t position) const { return commit_->segments[position]; }
  // Null if the index has no vectors.
  const Hyperplanes* planes() const { return commit_->planes.get(); }
  ShingleCache& shingle_cache() const { return *commit_->shingle_cache; }

  // Records in order of number. Their texts are still compressed.
  absl::Status ForEachRecord(
      absl::FunctionRef<absl::Status(DocumentNumber, const StoredRecord&)> visit) const;
  // Gives every document to `work`, several at once, and calls `flush` in order after each run of
  // them. Advances `observer` by bytes of text.
  absl::Status ForEachDocument(Workers& workers, Observer& observer,
                               absl::FunctionRef<absl::Status(DocumentNumber, const StoredRecord&,
                                                              std::string_view text, int slot)>
                                   work,
                               absl::FunctionRef<absl::Status(int slot)> flush) const;

  // Fails unless it counts so many documents.
  absl::Status CheckCount(uint64_t found) const;
  // Fails unless so many more documents can be numbered.
  absl::Status CheckRoomFor(uint64_t documents) const;
  // Reads every block of every file.
  absl::Status VerifyChecksums() const;
  // Null if nothing has been committed.
  const Database* database() const { return commit_->database.get(); }

  // Recent documents are numbered on from the manifest's, and keep their numbers when committed.
  bool has_recent_changes() const { return added_ > 0 || !removed_.empty(); }
  const RecentDocuments& recent() const { return *recent_; }
  size_t recently_added() const { return added_; }
  size_t recently_removed() const { return removed_.size(); }
  std::string_view RecentRecord(DocumentNumber number) const;
  absl::StatusOr<const DocumentKeys*> RecentKeys(DocumentNumber number) const;
  bool IsRecentlyRemoved(DocumentNumber number) const {
    return std::binary_search(removed_.begin(), removed_.end(), number);
  }
  // This without its recent changes.
  Snapshot Committed() const;
  // `earlier` has the same commit. The records last as long as this does.
  Changes ChangesSince(const Snapshot& earlier) const;

  // The rest change this object, in memory. Of its copies, only the latest may be changed.
  void Add(std::string_view record);
  void Remove(DocumentNumber number, uint64_t text_bytes);
  // False, with nothing changed, if they do not follow from what it holds.
  bool Apply(const Changes& changes);
  // Takes back what was changed since that copy was made. No other thread has seen it.
  void RollBack(const Snapshot& earlier);
  // Moves to `commit`, which was made of the recent changes of the copy `folded`.
  void Rebase(const Snapshot& folded, const Snapshot& commit);

 private:
  struct Commit {
    IndexFolder folder;
    std::shared_ptr<const Database> database;
    Manifest manifest;
    PageMemory::Budget budget;
    std::vector<SegmentReader> segments;
    std::shared_ptr<ShingleCache> shingle_cache;
    std::shared_ptr<const Hyperplanes> planes;
  };

  std::shared_ptr<const Commit> commit_;
  std::shared_ptr<RecentDocuments> recent_;  // It may hold later ones too.
  DocumentNumber added_ = 0;
  std::vector<DocumentNumber> removed_;  // Ascending.
  uint64_t text_bytes_;
};

absl::Status BadRecord(const Snapshot& snapshot, DocumentNumber number);

// Fetches documents. One for each thread; what it gives lasts until its next Read() or Find().
class DocumentReader {
 public:
  explicit DocumentReader(const Snapshot& snapshot) : snapshot_(snapshot) {}

  // `number` is that of a hit.
  absl::Status Read(DocumentNumber number);
  // Reads the document with that name, if there is one.
  absl::StatusOr<std::optional<DocumentNumber>> Find(std::string_view label, std::string_view id);

  DocumentNumber number() const { return number_; }
  const StoredRecord& record() const { return record_; }
  absl::StatusOr<std::string_view> Text();

 private:
  const Snapshot& snapshot_;
  DocumentNumber number_ = 0;
  std::string bytes_;
  StoredRecord record_;
  RecordCodec codec_;
  std::vector<Hit> hits_;
};

// Fetches signatures, fastest in ascending order. One for each thread.
class SignatureReader {
 public:
  explicit SignatureReader(const Snapshot& snapshot) : snapshot_(snapshot) {}

  // `number` is below the snapshot's next. The signature is zero if the document has been removed.
  absl::StatusOr<SizedSignature> Get(DocumentNumber number) {
    if (snapshot_.IsRecentlyRemoved(number)) return SizedSignature{};
    if (number - first_ >= page_.size()) {
      if (number >= snapshot_.manifest().next_number()) return GetRecent(number);
      NK_RETURN_IF_ERROR(Load(number));
    }
    return segment_->IsRemoved(number) ? SizedSignature{} : page_[number - first_];
  }

 private:
  absl::Status Load(DocumentNumber number);
  absl::StatusOr<SizedSignature> GetRecent(DocumentNumber number) const;

  const Snapshot& snapshot_;
  const Segment* segment_ = nullptr;
  DocumentNumber first_ = 0;
  std::span<const SizedSignature> page_;
  std::string scratch_;
};

}  // namespace nearkin
