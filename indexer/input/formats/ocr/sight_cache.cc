// A file is a fixed checksum and then an encoded sight.
#include "indexer/input/formats/ocr/sight_cache.h"

#include <utility>

#include "core/base/bytes.h"
#include "core/base/hash.h"
#include "indexer/input/streams/limits.h"
#include "storage/files/file.h"

namespace nearkin {

void SightCache::KeepIn(std::string folder) {
  const std::lock_guard lock(mutex_);
  folder_ = std::move(folder);
}

std::optional<Sight> SightCache::Find(const std::string& key) {
  std::unique_lock lock(mutex_);
  if (const auto found = in_memory_.find(key); found != in_memory_.end()) {
    return DecodeSight(found->second);
  }
  if (folder_.empty()) return std::nullopt;
  const std::string path = folder_ + "/" + key;
  lock.unlock();
  const std::string file = ReadFile(path).value_or("");
  ByteReader in(file);
  const auto checksum = in.Fixed<uint64_t>();
  return checksum == HashBytes(in.rest()) ? DecodeSight(in.rest()) : std::nullopt;
}

void SightCache::Keep(const std::string& key, const Sight& sight) {
  constexpr size_t kBytesOfEntry = 160;
  std::string encoded = EncodeSight(sight);
  std::unique_lock lock(mutex_);
  if (folder_.empty()) {
    memory_bytes_ += kBytesOfEntry + encoded.size();
    if (memory_bytes_ <= kOcrCacheBytes) in_memory_.emplace(key, std::move(encoded));
    return;
  }
  const std::string folder = folder_;
  lock.unlock();
  std::string file;
  PutFixed(file, HashBytes(encoded));
  // What could not be kept is only read again.
  MakeFolder(folder).IgnoreError();
  WriteFileAtomically(folder + "/" + key, file + encoded).IgnoreError();
}

absl::StatusOr<Sight> SightCache::FindOrMake(const std::string& key,
                                             absl::FunctionRef<absl::StatusOr<Sight>()> make) {
  std::unique_lock lock(mutex_);
  made_.wait(lock, [&] { return being_made_.insert(key).second; });
  lock.unlock();
  std::optional<Sight> known = Find(key);
  absl::StatusOr<Sight> sight = known ? std::move(*known) : make();
  if (!known && sight.ok()) Keep(key, *sight);
  lock.lock();
  being_made_.erase(key);
  made_.notify_all();
  return sight;
}

}  // namespace nearkin
