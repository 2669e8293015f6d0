// Plain values of one type, packed into the sections of a task's file. Both classes keep the first
// error for later, so that loops over millions of items need not test for one.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "core/base/bytes.h"
#include "storage/scratch/task_file.h"

namespace nearkin {

// Files items under `keys` keys, from `first_key` on.
template <typename Item>
class ItemWriter {
 public:
  ItemWriter(TaskWriter& out, size_t first_key, size_t keys, size_t memory)
      : out_(out),
        first_key_(first_key),
        // A vector may have twice the memory that it uses.
        section_items_(std::clamp(memory / 2 / std::max<size_t>(keys, 1), kLeastBytes, kMostBytes) /
                       sizeof(Item)),
        held_(keys) {}

  // `key` counts from the first.
  void Add(size_t key, const Item& item) {
    held_[key].push_back(item);
    if (held_[key].size() == section_items_) Write(key);
  }

  absl::Status Finish() {
    for (size_t key = 0; key < held_.size(); ++key) Write(key);
    return status_;
  }

 private:
  static constexpr size_t kLeastBytes = 2 << 10;
  static constexpr size_t kMostBytes = 128 << 10;

  void Write(size_t key) {
    if (status_.ok()) status_ = out_.Add(first_key_ + key, AsBytes(held_[key]));
    held_[key].clear();
  }

  TaskWriter& out_;
  size_t first_key_;
  size_t section_items_;
  std::vector<std::vector<Item>> held_;
  absl::Status status_;
};

// The items under one key, in the order added.
template <typename Item>
class ItemReader {
 public:
  ItemReader(const std::string& path, size_t key) : sections_(SectionReader::Open(path, key)) {}

  // The next item, until the call after Pop(). Null at the end, and after an error.
  const Item* Peek() {
    if (items_.empty() && sections_.ok()) {
      const absl::StatusOr<std::string_view> section = sections_->Next();
      if (section.ok()) items_ = BytesAs<Item>(*section);
      if (!section.ok()) sections_ = section.status();
    }
    return items_.empty() ? nullptr : items_.data();
  }
  void Pop() { items_ = items_.subspan(1); }

  const absl::Status& status() const { return sections_.status(); }

 private:
  absl::StatusOr<SectionReader> sections_;
  std::span<const Item> items_;
};

// For a key that holds a single item.
template <typename Item>
absl::Status WriteOne(TaskWriter& out, size_t key, const Item& item) {
  return out.Add(key, AsBytes(std::span(&item, 1)));
}

template <typename Item>
absl::StatusOr<Item> ReadOne(const std::string& path, size_t key) {
  ItemReader<Item> items(path, key);
  const Item* const item = items.Peek();
  NK_RETURN_IF_ERROR(items.status());
  return item == nullptr ? Item() : *item;
}

}  // namespace nearkin
