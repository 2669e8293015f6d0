#include "storage/index/journal.h"

#include <rocksdb/env.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <optional>

#include "core/base/bytes.h"
#include "core/base/hash.h"
#include "storage/index/disk.h"

namespace nearkin {
namespace {

constexpr std::string_view kPrefix = "journal-";

struct FrameHead {
  uint64_t checksum;
  uint64_t offset;
  uint64_t synced;
  uint64_t bytes;
};

// The head of the frame that `bytes` begin with, if it is whole and belongs at that offset.
std::optional<FrameHead> WholeFrame(std::string_view bytes, uint64_t offset, uint64_t file) {
  if (bytes.size() < sizeof(FrameHead)) return std::nullopt;
  const auto head = LoadFixed<FrameHead>(bytes.data());
  if (head.offset != offset || head.bytes > bytes.size() - sizeof head) return std::nullopt;
  const std::string_view checked =
      bytes.substr(0, sizeof head + head.bytes).substr(sizeof head.checksum);
  return HashBytes(checked, file) == head.checksum ? std::optional(head) : std::nullopt;
}

std::string EncodeFrame(const Changes& changes, uint64_t offset, uint64_t synced, uint64_t file) {
  std::string frame(sizeof(FrameHead), 0);
  PutVarint(frame, changes.first);
  PutVarint(frame, changes.text_bytes);
  PutVarint(frame, changes.added.size());
  for (const std::string_view record : changes.added) PutString(frame, record);
  for (const DocumentNumber number : changes.removed) PutVarint(frame, number);
  FrameHead head = {0, offset, synced, frame.size() - sizeof head};
  std::memcpy(frame.data(), &head, sizeof head);
  head.checksum = HashBytes(std::string_view(frame).substr(sizeof head.checksum), file);
  std::memcpy(frame.data(), &head, sizeof head);
  return frame;
}

std::optional<Changes> DecodeChanges(std::string_view bytes) {
  ByteReader reader(bytes);
  Changes changes = {static_cast<DocumentNumber>(reader.Varint()), reader.Varint()};
  for (uint64_t left = reader.Varint(); left > 0 && reader.ok(); --left) {
    changes.added.push_back(reader.String());
  }
  while (!reader.done()) changes.removed.push_back(static_cast<DocumentNumber>(reader.Varint()));
  return reader.ok() ? std::optional(std::move(changes)) : std::nullopt;
}

// What follows changes, if nothing more has happened.
Changes NoneAfter(const Changes& changes) {
  return {static_cast<DocumentNumber>(changes.first + changes.added.size()), changes.text_bytes};
}

}  // namespace

std::string Journal::PathOf(const IndexFolder& folder, uint64_t number) {
  return fmt::format("{}/{}{}", folder.path, kPrefix, number);
}

std::vector<uint64_t> Journal::Numbers(const IndexFolder& folder) {
  std::vector<uint64_t> numbers;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder.path, error)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with(kPrefix)) continue;
    uint64_t number = 0;
    std::from_chars(name.data() + kPrefix.size(), name.data() + name.size(), number);
    if (name == fmt::format("{}{}", kPrefix, number)) numbers.push_back(number);
  }
  std::ranges::sort(numbers);
  return numbers;
}

absl::Status Journal::DeleteBefore(const IndexFolder& folder, uint64_t number) {
  std::vector<uint64_t> numbers = Numbers(folder);
  std::erase_if(numbers, [&](uint64_t each) { return each >= number; });
  for (const uint64_t each : numbers) {
    NK_RETURN_IF_ERROR(DeleteFile(PathOf(folder, each), folder.env));
  }
  return numbers.empty() ? absl::OkStatus() : SyncFolder(folder.path, folder.env);
}

Journal::Journal(IndexFolder folder, uint64_t number)
    : folder_(std::move(folder)), number_(number) {}
Journal::Journal(Journal&&) noexcept = default;
Journal& Journal::operator=(Journal&&) noexcept = default;
Journal::~Journal() = default;

absl::Status Journal::Read(Apply apply, bool past_damage) {
  absl::Status status;
  while (true) {
    // In this order, since a file is complete once the next is there.
    const bool sealed = Exists(PathOf(folder_, number_ + 1));
    const absl::Status read = ReadFrames(apply, past_damage);
    if (absl::IsNotFound(read)) return status;
    status.Update(read);
    if (!sealed || (!status.ok() && !past_damage)) return status;
    *this = Journal(folder_, number_ + 1);
  }
}

absl::Status Journal::ReadFrames(Apply apply, bool past_damage) {
  NK_ASSIGN_OR_RETURN(const File file, File::OpenToRead(PathOf(folder_, number_)));
  NK_ASSIGN_OR_RETURN(size_, file.Size());
  if (size_ < end_) return DamagedIndex(file.path() + ": the file has been cut short");
  const uint64_t start = end_;
  std::string bytes(size_ - start, 0);
  NK_RETURN_IF_ERROR(file.ReadAt(start, bytes));
  bool damaged = false;
  for (uint64_t at = start; at < size_ && (!damaged || past_damage);) {
    const std::string_view rest = std::string_view(bytes).substr(at - start);
    const std::optional<FrameHead> head = WholeFrame(rest, at, number_);
    if (!head) {
      ++at;
      continue;
    }
    at += sizeof *head + head->bytes;
    if (head->offset != end_) {
      if (head->synced <= end_) continue;  // A power cut may keep any part of what was not synced.
      damaged = true;
      if (!past_damage) break;
    }
    const std::optional<Changes> changes = DecodeChanges(rest.substr(sizeof *head, head->bytes));
    damaged |= !changes || !apply(*changes);
    end_ = at;
    synced_ = std::max(synced_, head->synced);
    if (changes && !changes->empty()) changed_ = end_;
    if (changes) last_ = NoneAfter(*changes);
  }
  return damaged ? DamagedIndex(file.path() + ": some changes cannot be read") : absl::OkStatus();
}

absl::Status Journal::OpenToAppend() {
  if (out_) return absl::OkStatus();
  std::unique_ptr<rocksdb::WritableFile> out;
  NK_RETURN_IF_ERROR(
      FromRocksDb(OrDefault(folder_.env).ReopenWritableFile(PathOf(folder_, number_), &out, {})));
  NK_RETURN_IF_ERROR(SyncFolder(folder_.path, folder_.env));
  out_ = std::move(out);
  return absl::OkStatus();
}

absl::Status Journal::Append(const Changes& changes) {
  NK_RETURN_IF_ERROR(OpenToAppend());
  const auto cut_unfinished = [&] {
    const std::string path = PathOf(folder_, number_);
    if (truncate(path.c_str(), static_cast<off_t>(end_)) != 0)
      return SystemError(path, "shorten", errno);
    size_ = end_;
    return absl::OkStatus();
  };
  if (size_ > end_) NK_RETURN_IF_ERROR(cut_unfinished());
  const std::string frame = EncodeFrame(changes, end_, synced_, number_);
  size_ += frame.size();
  if (absl::Status written = FromRocksDb(out_->Append(frame)); !written.ok()) {
    cut_unfinished().IgnoreError();  // It gives a full disk its room back. The next call retries.
    return written;
  }
  end_ = size_;
  if (!changes.empty()) changed_ = end_;
  last_ = NoneAfter(changes);
  return absl::OkStatus();
}

absl::Status Journal::Sync() {
  if (synced_ >= changed_) return absl::OkStatus();
  NK_RETURN_IF_ERROR(OpenToAppend());
  NK_RETURN_IF_ERROR(FromRocksDb(out_->Sync()));
  synced_ = end_;
  Append(Changes(last_)).IgnoreError();  // Nothing is lost without it.
  return absl::OkStatus();
}

void Journal::Seal() { *this = Journal(folder_, next_file()); }

}  // namespace nearkin
