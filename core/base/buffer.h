// A vector for hot paths: resize() leaves new elements uninitialised, and large blocks use huge
// pages, since page faults would otherwise cost more than the work done in the memory.
#pragma once

#include <cstddef>
#include <new>
#include <string_view>
#include <utility>
#include <vector>

namespace nearkin {

void* AllocateBlock(size_t bytes);
void FreeBlock(void* block, size_t bytes);

template <typename T>
struct BufferAllocator {
  using value_type = T;

  BufferAllocator() = default;
  template <typename U>
  explicit BufferAllocator(const BufferAllocator<U>&) {}

  T* allocate(size_t count) { return static_cast<T*>(AllocateBlock(count * sizeof(T))); }
  void deallocate(T* block, size_t count) { FreeBlock(block, count * sizeof(T)); }
  template <typename U>
  void construct(U* place) {
    ::new (static_cast<void*>(place)) U;
  }
  bool operator==(const BufferAllocator&) const = default;
};

// insert() copies one element at a time under any custom allocator: use Append().
template <typename T>
using Buffer = std::vector<T, BufferAllocator<T>>;

template <typename T, typename Range>
void Append(Buffer<T>& buffer, const Range& items) {
  static_assert(sizeof(*items.data()) == sizeof(T));
  const size_t size = buffer.size();
  buffer.resize(size + items.size());
  if (!items.empty()) __builtin_memcpy(&buffer[size], items.data(), items.size() * sizeof(T));
}

inline std::string_view View(const Buffer<char>& buffer) { return {buffer.data(), buffer.size()}; }

}  // namespace nearkin
