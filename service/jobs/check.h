// Checks a class, and writes what was asked for: the report, the CSV, the class into an index.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/base/json_writer.h"
#include "query/essays/check/check.h"
#include "service/job.h"

namespace nearkin {

struct CheckRequest {
  static constexpr std::string_view kName = "check";
  static constexpr std::string_view kPurpose =
      "Check submissions against each other, sources and an index";
  void Declare(Fields& fields);

  DocumentSource documents = {.options = {.ocr = true}};
  bool no_ocr = false;
  CheckOptions options;
  std::string review;                // A table of decisions, for ReadDecisions().
  std::optional<Input> review_file;  // In place of `review`, such as an upload.
  // Files to write, readable by their owner alone.
  std::string report;
  std::string csv;
};

absl::StatusOr<CheckResult> RunJob(const CheckRequest& request, const JobContext& context);
// A line for each submission.
void WriteJson(const CheckResult& result, JsonWriter& json);

}  // namespace nearkin
