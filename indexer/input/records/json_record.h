// Finds the wanted fields in one JSON object.
#pragma once

#include <memory>
#include <string_view>

#include "indexer/input/records/record_builder.h"

namespace nearkin {

// For one thread at a time.
class JsonRecordParser {
 public:
  // Parse() reads this far past the end of a record.
  static constexpr size_t kPadding = 64;

  JsonRecordParser();
  JsonRecordParser(JsonRecordParser&&) noexcept;
  JsonRecordParser& operator=(JsonRecordParser&&) noexcept;
  ~JsonRecordParser();

  // As ReadRecord(). The views last until the next call, and errors have no file name.
  absl::Status Parse(std::string_view json, const InputOptions& options, RecordBuilder& builder,
                     Record& record);
  // Whether the last record was a JSON object, whatever its fields.
  bool was_object() const { return was_object_; }

 private:
  struct State;

  std::unique_ptr<State> state_;
  bool was_object_ = false;
};

}  // namespace nearkin
