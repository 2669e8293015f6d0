#include "storage/index/snapshot.h"

#include <sys/stat.h>

#include <filesystem>
#include <iterator>

#include "core/vectors/hyperplanes.h"
#include "storage/index/disk.h"
#include "storage/index/journal.h"
#include "storage/index/keys.h"
#include "storage/index/recent_documents.h"
#include "storage/index/shingle_cache.h"

namespace nearkin {
namespace {

// More than a journal usually adds.
constexpr size_t kRecentDocumentsCached = 64 << 10;

// Changes when a rebuild puts another database in place.
ino_t DatabaseIdentity(const IndexFolder& folder) {
  struct stat info {};
  return stat(folder.database().c_str(), &info) == 0 ? info.st_ino : 0;
}

// Changes with every write and every file that comes or goes.
std::string DatabaseState(const IndexFolder& folder) {
  std::string state = folder.database() + ReadFile(folder.marker()).value_or("");
  state += ReadFile(folder.database() + "/CURRENT").value_or("");
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder.database(), error)) {
    const std::string name = entry.path().filename();
    state += fmt::format("{} {};", name, name.starts_with("MANIFEST") ? entry.file_size(error) : 0);
  }
  for (const uint64_t number : Journal::Numbers(folder)) {
    state += fmt::format("{};", std::filesystem::file_size(Journal::PathOf(folder, number), error));
  }
  return state;
}

absl::StatusOr<std::unique_ptr<Snapshot>> OpenOnce(const IndexFolder& folder, size_t page_memory,
                                                   Journal& journal) {
  const std::vector<uint64_t> journals = Journal::Numbers(folder);
  NK_ASSIGN_OR_RETURN(Manifest marker, folder.ReadMarker());
  std::shared_ptr<const Database> database;
  std::optional<Manifest> manifest;
  // The first writer makes the marker and then the database.
  if (marker.generation > 0 || Exists(folder.database() + "/CURRENT")) {
    NK_ASSIGN_OR_RETURN(database, Database::OpenToRead(folder.database(), folder.env));
    Cursor cursor = database->NewCursor();
    NK_ASSIGN_OR_RETURN(const bool found, cursor.SeekToLast());
    if (found) manifest = DecodeManifest(cursor.value());
  }
  if (!manifest && marker.generation == 0 && marker.segments.empty()) manifest = marker;
  if (!manifest || manifest->generation < marker.generation) {
    return Damaged(
        "{}/MANIFEST-*: the database has lost its latest commit. Run `nearkin verify "
        "--repair`.",
        folder.database());
  }
  journal = Journal(folder, manifest->journal);
  auto snapshot = std::make_unique<Snapshot>(folder, database, *std::move(manifest), page_memory);
  NK_RETURN_IF_ERROR(
      journal.Read([&](const Changes& changes) { return snapshot->Apply(changes); }));
  // A writer may have committed and deleted them since the database was opened.
  const bool reached_last = journals.empty() || journals.back() < journal.next_file() ||
                            Exists(Journal::PathOf(folder, journal.number()));
  if (!reached_last) {
    return DamagedIndex(Journal::PathOf(folder, journal.number()) + ": the file is missing");
  }
  return snapshot;
}

}  // namespace

absl::Status BadRecord(const Snapshot& snapshot, DocumentNumber number) {
  return Damaged("{}: document number {} is missing or damaged. Run `nearkin verify --repair`.",
                 snapshot.folder().path, number);
}

absl::StatusOr<std::unique_ptr<Snapshot>> Snapshot::Open(const IndexFolder& folder,
                                                         size_t page_memory, Journal* journal) {
  // Opening is not atomic, so beside a writer it can fail as if files were missing. A failure
  // counts only if nothing changed meanwhile, and a success only if all came from one database.
  for (Journal own(folder, 0);;) {
    const ino_t identity = DatabaseIdentity(folder);
    const std::string before = DatabaseState(folder);
    auto snapshot = OpenOnce(folder, page_memory, journal != nullptr ? *journal : own);
    if (DatabaseIdentity(folder) != identity) continue;
    if (snapshot.ok() || DatabaseState(folder) == before) return snapshot;
  }
}

Snapshot::Snapshot(IndexFolder folder, std::shared_ptr<const Database> database, Manifest manifest,
                   size_t page_memory, const Snapshot* earlier)
    : recent_(std::make_shared<RecentDocuments>(manifest.parameters)),
      text_bytes_(manifest.text_bytes) {
  const auto commit =
      std::make_shared<Commit>(Commit{std::move(folder), std::move(database), std::move(manifest)});
  commit->budget = earlier != nullptr ? earlier->commit_->budget
                                      : PageMemory::BudgetOf(page_memory - page_memory / 4);
  commit->shingle_cache = std::make_shared<ShingleCache>(
      commit->manifest.next_number() + kRecentDocumentsCached, page_memory / 4);
  if (const IndexParameters& parameters = commit->manifest.parameters; parameters.dimensions > 0) {
    commit->planes = earlier != nullptr
                         ? earlier->commit_->planes
                         : std::make_shared<Hyperplanes>(parameters.dimensions, parameters.seed);
  }
  for (const Segment& segment : commit->manifest.segments) {
    // A merge replaces only the last segments, so the others keep their positions.
    const size_t position = commit->segments.size();
    const bool kept = earlier != nullptr && position < earlier->manifest().segments.size() &&
                      earlier->manifest().segments[position].id == segment.id;
    commit->segments.emplace_back(*commit->database, segment, commit->budget,
                                  kept ? &earlier->segment(position) : nullptr);
  }
  commit_ = commit;
}

absl::Status Snapshot::CheckAnalyzer() const {
  if (parameters().unicode_version == UnicodeVersion() && parameters().canary == AnalyzerCanary()) {
    return absl::OkStatus();
  }
  return BadInput(
      "{}: the index was built with other rules for words (Unicode {}; this nearkin has {}), so "
      "matches could be missed. Run `nearkin verify --repair` to rebuild its tables.",
      folder().path, parameters().unicode_version, UnicodeVersion());
}

absl::Status Snapshot::Lookup(Table table, std::span<const uint64_t> keys, std::vector<Hit>& hits,
                              size_t most, size_t enough) const {
  const auto before = std::ssize(hits);
  for (const SegmentReader& segment : commit_->segments) {
    NK_RETURN_IF_ERROR(segment.Lookup(table, keys, most, enough, hits));
  }
  NK_RETURN_IF_ERROR(recent_->Lookup(table, keys, most, added_, manifest().next_number(), hits));
  if (removed_.empty() || hits.size() > enough) return absl::OkStatus();
  hits.erase(std::remove_if(hits.begin() + before, hits.end(),
                            [&](const Hit& hit) { return IsRecentlyRemoved(hit.number); }),
             hits.end());
  return absl::OkStatus();
}

PostingStream Snapshot::Postings(const Segment& segment, Table table) const {
  return {*database(), segment, table};
}

absl::Status Snapshot::CheckCount(uint64_t found) const {
  if (found == documents()) return absl::OkStatus();
  return Damaged("{}: found {} of its {} documents. Run `nearkin verify --repair`.", folder().path,
                 found, documents());
}

absl::Status Snapshot::CheckRoomFor(uint64_t documents) const {
  constexpr uint64_t kMost = std::numeric_limits<DocumentNumber>::max();
  if (next_number() + documents <= kMost) return absl::OkStatus();
  return OverLimit(
      "{}: an index takes {} additions. `nearkin verify --repair` starts the count again from the "
      "documents it holds.",
      folder().path, kMost);
}

absl::Status Snapshot::VerifyChecksums() const {
  return database() != nullptr ? database()->VerifyChecksums() : absl::OkStatus();
}

std::string_view Snapshot::RecentRecord(DocumentNumber number) const {
  return recent_->Record(number - manifest().next_number());
}

absl::StatusOr<const DocumentKeys*> Snapshot::RecentKeys(DocumentNumber number) const {
  return recent_->Keys(number - manifest().next_number());
}

Snapshot Snapshot::Committed() const {
  Snapshot committed = *this;
  committed.added_ = 0;
  committed.removed_.clear();
  committed.text_bytes_ = manifest().text_bytes;
  return committed;
}

Changes Snapshot::ChangesSince(const Snapshot& earlier) const {
  Changes changes = {earlier.next_number(), text_bytes_};
  for (size_t i = earlier.added_; i < added_; ++i) changes.added.push_back(recent_->Record(i));
  std::ranges::set_difference(removed_, earlier.removed_, std::back_inserter(changes.removed));
  return changes;
}

void Snapshot::Add(std::string_view record) {
  recent_->Add(record);
  ++added_;
  text_bytes_ += StoredRecord::Parse(record)->text_bytes;
}

void Snapshot::Remove(DocumentNumber number, uint64_t text_bytes) {
  removed_.insert(std::ranges::upper_bound(removed_, number), number);
  text_bytes_ -= text_bytes;
}

bool Snapshot::Apply(const Changes& changes) {
  const auto is_record = [](std::string_view bytes) { return !!StoredRecord::Parse(bytes); };
  const auto can_go = [&](DocumentNumber number) {
    return number < changes.first + changes.added.size() && !IsRecentlyRemoved(number);
  };
  if (changes.first != next_number() || !std::ranges::all_of(changes.added, is_record) ||
      !std::ranges::all_of(changes.removed, can_go)) {
    return false;
  }
  for (const std::string_view record : changes.added) Add(record);
  for (const DocumentNumber number : changes.removed) Remove(number, 0);
  text_bytes_ = changes.text_bytes;
  return true;
}

void Snapshot::RollBack(const Snapshot& earlier) {
  for (DocumentNumber number = earlier.next_number(); number < next_number(); ++number) {
    shingle_cache().Forget(number);
  }
  recent_->Truncate(earlier.added_);
  *this = earlier;
}

void Snapshot::Rebase(const Snapshot& folded, const Snapshot& commit) {
  std::erase_if(removed_, [&](DocumentNumber number) { return folded.IsRecentlyRemoved(number); });
  recent_ = recent_->From(folded.added_);
  added_ -= folded.added_;
  commit_ = commit.commit_;
}

absl::Status DocumentReader::Read(DocumentNumber number) {
  number_ = number;
  bool found = true;
  if (number < snapshot_.manifest().next_number()) {
    NK_ASSIGN_OR_RETURN(found, snapshot_.database()->Get(DocumentKey(number), bytes_));
  } else {
    bytes_ = snapshot_.RecentRecord(number);
  }
  const std::optional<StoredRecord> record = found ? StoredRecord::Parse(bytes_) : std::nullopt;
  if (!record) return BadRecord(snapshot_, number);
  record_ = *record;
  return absl::OkStatus();
}

absl::StatusOr<std::optional<DocumentNumber>> DocumentReader::Find(std::string_view label,
                                                                   std::string_view id) {
  const uint64_t key = IdKey(label, id);
  hits_.clear();
  NK_RETURN_IF_ERROR(snapshot_.Lookup(Table::kIds, {&key, 1}, hits_));
  for (const Hit& hit : hits_) {
    NK_RETURN_IF_ERROR(Read(hit.number));
    if (record_.label == label && record_.id == id) return hit.number;
  }
  return std::nullopt;
}

absl::StatusOr<std::string_view> DocumentReader::Text() {
  const std::optional<std::string_view> text = codec_.Text(record_);
  if (!text) return BadRecord(snapshot_, number_);
  return *text;
}

absl::Status SignatureReader::Load(DocumentNumber number) {
  const size_t position = snapshot_.manifest().SegmentOf(number);
  page_ = {};
  NK_ASSIGN_OR_RETURN(page_, snapshot_.segment(position).Signatures(number, scratch_));
  segment_ = &snapshot_.manifest().segments[position];
  first_ = number;
  return absl::OkStatus();
}

absl::StatusOr<SizedSignature> SignatureReader::GetRecent(DocumentNumber number) const {
  NK_ASSIGN_OR_RETURN(const DocumentKeys* keys, snapshot_.RecentKeys(number));
  return keys->signature;
}

}  // namespace nearkin
