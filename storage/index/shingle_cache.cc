#include "storage/index/shingle_cache.h"

#include <atomic>
#include <new>
#include <string>

#include "core/base/bytes.h"

namespace nearkin {
namespace {

// Followed by the shingles, the label, the id and the fields.
struct alignas(uint64_t) Head {
  uint32_t shingles;
  uint32_t label_bytes;
  uint32_t id_bytes;
  uint32_t fields_bytes;
};

}  // namespace

ShingleCache::ShingleCache(size_t end, size_t budget)
    : end_(end),
      memory_(PageMemory::BudgetOf(budget)),
      entries_(static_cast<const char**>(std::calloc(end, sizeof(const char*))), std::free) {
  if (!entries_) throw std::bad_alloc();
}

std::optional<ShingleCache::Entry> ShingleCache::Find(DocumentNumber number) const {
  if (number >= end_) return std::nullopt;
  const char* const bytes = std::atomic_ref(entries_[number]).load(std::memory_order_acquire);
  if (bytes == nullptr) return std::nullopt;
  const auto head = LoadFixed<Head>(bytes);
  const std::span shingles(reinterpret_cast<const uint64_t*>(bytes + sizeof head), head.shingles);
  const char* const label = bytes + sizeof head + shingles.size_bytes();
  const char* const id = label + head.label_bytes;
  return Entry{{label, head.label_bytes},
               {id, head.id_bytes},
               {id + head.id_bytes, head.fields_bytes},
               shingles};
}

void ShingleCache::Keep(DocumentNumber number, const Entry& entry) {
  if (number >= end_) return;
  const Head head = {
      static_cast<uint32_t>(entry.shingles.size()), static_cast<uint32_t>(entry.label.size()),
      static_cast<uint32_t>(entry.id.size()), static_cast<uint32_t>(entry.fields.size())};
  // Two threads may both get here; either copy is right.
  const char* const copy = memory_.Keep(
      {AsBytes(std::span(&head, 1)), AsBytes(entry.shingles), entry.label, entry.id, entry.fields});
  if (copy != nullptr) std::atomic_ref(entries_[number]).store(copy, std::memory_order_release);
}

void ShingleCache::Forget(DocumentNumber number) {
  if (number < end_) std::atomic_ref(entries_[number]).store(nullptr, std::memory_order_release);
}

}  // namespace nearkin
