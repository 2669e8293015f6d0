#include "storage/index/salvage.h"

#include <algorithm>
#include <filesystem>
#include <map>

#include "storage/index/journal.h"
#include "storage/index/keys.h"
#include "storage/index/snapshot.h"

namespace nearkin {
namespace {

// What the sorted files of a database say, each on its own.
struct Survey {
  std::vector<std::string> record_files;  // And any whose end cannot be read.
  std::vector<std::string> segment_files;
  std::map<uint64_t, Manifest> manifests;  // By generation.
};

Survey SurveyFiles(const IndexFolder& folder) {
  Survey survey;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder.database(), error)) {
    if (entry.path().extension() != ".sst") continue;
    absl::StatusOr<Cursor> cursor = Database::OpenFile(entry.path());
    if (!cursor.ok()) continue;
    const bool ends = cursor->SeekToLast().value_or(false);
    const std::optional<uint64_t> segment = ends ? SegmentOfKey(cursor->key()) : std::nullopt;
    (segment ? survey.segment_files : survey.record_files).push_back(entry.path());
    if (!segment || cursor->key() != SegmentKey(*segment, kManifestPart)) continue;
    if (auto found = DecodeManifest(cursor->value()))
      survey.manifests[*segment] = *std::move(found);
  }
  return survey;
}

}  // namespace

absl::StatusOr<Salvage> Salvage::Open(const IndexFolder& folder) {
  const absl::StatusOr<Manifest> marker = folder.ReadMarker();
  if (!marker.ok() && !absl::IsDataLoss(marker.status())) return marker.status();
  const Survey survey = SurveyFiles(folder);
  const Manifest* newest = survey.manifests.empty() ? nullptr : &survey.manifests.rbegin()->second;
  // While the marker's own commit is there, a later one is one that nobody was told of.
  const bool overtaken = newest != nullptr && marker.ok() &&
                         marker->generation < newest->generation &&
                         !survey.manifests.contains(marker->generation);
  Salvage salvage;
  if (const auto snapshot = Snapshot::Open(folder, 0); snapshot.ok()) {
    salvage.manifest_ = (*snapshot)->manifest();
  } else if (marker.ok() && !overtaken) {
    salvage.manifest_ = *marker;
  } else if (newest != nullptr) {
    salvage.manifest_ = *newest;
    salvage.counted_ = false;
  } else {
    return Damaged("{}: no copy of the index's settings is left. Restore a backup.", folder.path);
  }

  salvage.SkipRemoved(survey.segment_files);
  NK_RETURN_IF_ERROR(salvage.ReadJournal(folder));
  for (const std::string& path : survey.record_files) {
    NK_ASSIGN_OR_RETURN(Cursor cursor, Database::OpenFile(path));
    if (const auto first = salvage.SeekRecord(cursor, 0)) salvage.files_.push_back({path, *first});
  }
  std::ranges::sort(salvage.files_, std::greater(), &RecordFile::first);
  return salvage;
}

// The manifest lists a removed document until its segment is merged. Then its signature is zero.
void Salvage::SkipRemoved(const std::vector<std::string>& segment_files) {
  skipped_.resize(manifest_.next_number());
  for (const Segment& segment : manifest_.segments) {
    for (const DocumentNumber number : segment.removed) skipped_[number] = true;
  }
  for (const std::string& path : segment_files) {
    absl::StatusOr<Cursor> cursor = Database::OpenFile(path);
    if (!cursor.ok() || !cursor->SeekToLast().value_or(false)) continue;
    const auto segment =
        std::ranges::find(manifest_.segments, SegmentOfKey(cursor->key()), &Segment::id);
    if (segment == manifest_.segments.end()) continue;
    for (uint64_t first = segment->first; first < segment->end; first += kSignaturesPerPage) {
      const std::string key =
          SegmentKey(segment->id, kSignaturePart, (first - segment->first) / kSignaturesPerPage);
      if (!cursor->Seek(key).value_or(false) || cursor->key() != key) continue;
      ByteReader page(cursor->value());
      for (uint64_t i = 0; i < kSignaturesPerPage && first + i < segment->end; ++i) {
        if (page.Fixed<SizedSignature>().shingles == 0) skipped_[first + i] = true;
      }
    }
  }
}

absl::Status Salvage::ReadJournal(const IndexFolder& folder) {
  uint64_t next = manifest_.next_number();
  const auto take = [&](const Changes& changes) {
    // Numbers that were passed over are those of lost documents.
    const uint64_t end = std::max<uint64_t>(next, changes.first + changes.added.size());
    manifest_.documents += end - std::exchange(next, end);
    manifest_.documents -= std::min<uint64_t>(manifest_.documents, changes.removed.size());
    manifest_.text_bytes = changes.text_bytes;
    skipped_.resize(next);
    for (DocumentNumber i = 0; i < changes.added.size(); ++i) {
      recent_.emplace_back(changes.first + i, changes.added[i]);
    }
    for (const DocumentNumber number : changes.removed) {
      if (number < next) skipped_[number] = true;
    }
    return true;
  };
  for (const uint64_t number : Journal::Numbers(folder)) {
    if (number < manifest_.journal) continue;
    Journal journal(folder, number);
    const absl::Status read = journal.Read(take, /*past_damage=*/true);
    if (!absl::IsDataLoss(read)) NK_RETURN_IF_ERROR(read);
    if (!read.ok() || number > manifest_.journal) ++uncounted_;
    manifest_.journal = journal.number() + 1;
  }
  return absl::OkStatus();
}

std::optional<DocumentNumber> Salvage::SeekRecord(Cursor& cursor, DocumentNumber number) const {
  do {
    const absl::StatusOr<bool> found = cursor.Seek(DocumentKey(number));
    if (found.ok()) return *found ? NumberOfKey(cursor.key()) : std::nullopt;
  } while (++number < manifest_.next_number());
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
    if (!number || (counted_ && *number >= manifest_.next_number())) {
      cursor_.reset();
      files_.pop_back();
      continue;
    }
    cursor_number_ = *number;
    if (*number >= skipped_.size()) skipped_.resize(size_t{*number} + 1);
    if (skipped_[*number]) continue;
    skipped_[*number] = true;
    uncounted_ += *number >= manifest_.next_number();
    return cursor_->value();
  }
  while (next_recent_ < recent_.size()) {
    const auto& [number, record] = recent_[next_recent_++];
    if (!skipped_[number]) return record;
  }
  return std::nullopt;
}

}  // namespace nearkin
