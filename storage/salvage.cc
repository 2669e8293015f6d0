#include "storage/salvage.h"

#include <algorithm>
#include <filesystem>

#include "storage/keys.h"
#include "storage/snapshot.h"

namespace nearkin {

absl::StatusOr<Salvage> Salvage::Open(const IndexFolder& folder) {
  const absl::StatusOr<Manifest> marker = folder.ReadMarker();
  if (!marker.ok() && !absl::IsDataLoss(marker.status())) return marker.status();
  std::optional<Manifest> latest = marker.ok() ? std::optional(*marker) : std::nullopt;
  std::vector<std::string> paths;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder.database(), error)) {
    if (entry.path().extension() != ".sst") continue;
    absl::StatusOr<Cursor> cursor = Database::OpenFile(entry.path());
    if (!cursor.ok()) continue;
    const bool ends = cursor->SeekToLast().value_or(false);
    const std::optional<uint64_t> segment = ends ? SegmentOfKey(cursor->key()) : std::nullopt;
    if (!segment) paths.push_back(entry.path());
    // The marker's is the last commit that anyone was told of; a later one may be half done.
    if (marker.ok() || !segment || cursor->key() != SegmentKey(*segment, kManifestPart)) continue;
    std::optional<Manifest> found = DecodeManifest(cursor->value());
    if (found && (!latest || found->generation > latest->generation)) latest = std::move(found);
  }
  // If the database still opens, it knows best.
  if (auto snapshot = Snapshot::Open(folder, 0); snapshot.ok()) latest = (*snapshot)->manifest();
  if (!latest) {
    return Damaged("{}: no copy of the index's settings is left. Restore a backup.", folder.path);
  }

  Salvage salvage;
  salvage.manifest_ = *std::move(latest);
  salvage.given_.resize(salvage.manifest_.next_number());
  for (const std::string& path : paths) {
    NK_ASSIGN_OR_RETURN(Cursor cursor, Database::OpenFile(path));
    if (const auto first = salvage.SeekRecord(cursor, 0)) salvage.files_.push_back({path, *first});
  }
  std::ranges::sort(salvage.files_, std::greater(), &RecordFile::first);
  return salvage;
}

std::optional<DocumentNumber> Salvage::SeekRecord(Cursor& cursor, DocumentNumber number) const {
  for (; number < manifest_.next_number(); ++number) {
    const absl::StatusOr<bool> found = cursor.Seek(DocumentKey(number));
    if (found.ok()) return *found ? NumberOfKey(cursor.key()) : std::nullopt;
  }
  return std::nullopt;
}

std::optional<std::string_view> Salvage::Next() {
  while (cursor_ || !files_.empty()) {
    std::optional<DocumentNumber> number;
    if (cursor_) {
      const absl::StatusOr<bool> more = cursor_->Next();
      if (!more.ok()) number = SeekRecord(*cursor_, cursor_number_ + 1);
      if (more.value_or(false)) number = NumberOfKey(cursor_->key());
    } else if (auto opened = Database::OpenFile(files_.back().path); opened.ok()) {
      number = SeekRecord(cursor_.emplace(*std::move(opened)), files_.back().first);
    }
    if (!number || *number >= manifest_.next_number()) {
      cursor_.reset();
      files_.pop_back();
      continue;
    }
    cursor_number_ = *number;
    if (given_[*number] || manifest_.IsErasing(*number)) continue;
    given_[*number] = true;
    return cursor_->value();
  }
  return std::nullopt;
}

}  // namespace nearkin
