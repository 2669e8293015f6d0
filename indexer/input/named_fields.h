// A record may lack its id, or some of several text fields. So a misspelt name would pass unseen:
// every record would be named by its place, or compared by a part of its text.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "core/base/status.h"
#include "indexer/input/block.h"
#include "indexer/input/streams/input.h"

namespace nearkin {

// Whether the user chose the field. An empty name asks for places.
bool NamesIdField(const InputOptions& options);

// Looks at records until it has met each field that the user named.
class FieldWatch {
 public:
  explicit FieldWatch(const InputOptions& options);

  bool satisfied() const { return missing_ == 0; }
  // Of those that could be read.
  uint64_t records() const { return records_; }

  void See(uint64_t present, std::string_view file);
  void See(Block& block);
  // Fails if there were records, and none had some field.
  absl::Status Verdict() const;

 private:
  const InputOptions& options_;
  uint64_t missing_ = 0;  // As Document::present.
  uint64_t records_ = 0;
  std::string first_file_;
};

// Enough of a pipe's records to judge it by.
inline constexpr uint64_t kRecordsToWatch = 1000;

// Fails if the first records of every file lack some field that the user named. A BlockReader does
// the same for each pipe as it reads it. What cannot be read is left to the job.
absl::Status CheckNamedFields(std::span<const Input> inputs, const InputOptions& options);

}  // namespace nearkin
