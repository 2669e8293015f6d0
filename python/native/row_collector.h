// Makes a RowBatch of nested records in memory, reading them as those of a JSON file are read.
#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "indexer/input/records/value_reader.h"

namespace nearkin {

class RowCollector {
 public:
  // `options` must outlive it.
  explicit RowCollector(const InputOptions& options);

  // field_path.h says what a Value is. A record that cannot be read becomes a row with a fault.
  template <typename Value>
  void Add(const Value& value) {
    Record record;
    const absl::Status status = ReadRecord(value, value, options_, storage_->builder, record);
    AddRow(status, record);
  }

  // A value that is itself the text, or null.
  template <typename Value>
  void AddText(const Value& value) {
    batch_.texts.emplace_back();
    batch_.present |= ~kIdPresent;
    if (value.kind() != ValueKind::kNull)
      batch_.texts.back() = value.Text(storage_->builder.scratch);
  }

  size_t size() const { return batch_.texts.size(); }
  size_t bytes() const { return bytes_; }
  // Fails if there are rows, and each suggests that a field is misnamed.
  absl::Status Verdict() const;
  // `owner` keeps alive what the values' texts point into.
  RowBatch Take(std::shared_ptr<const void> owner) &&;

 private:
  struct Storage {
    RecordBuilder builder;
    std::deque<std::vector<TextPart>> parts;
    std::deque<std::vector<float>> vectors;
    std::shared_ptr<const void> owner;
  };

  void AddRow(const absl::Status& status, const Record& record);

  const InputOptions& options_;
  std::shared_ptr<Storage> storage_ = std::make_shared<Storage>();
  RowBatch batch_;
  size_t bytes_ = 0;
  bool any_fits_ = false;
  absl::Status misfit_;
};

}  // namespace nearkin
