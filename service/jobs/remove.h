// Erases documents from an index: by their ids, their label or their author.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "service/job.h"

namespace nearkin {

struct RemoveRequest {
  static constexpr std::string_view kName = "remove";
  static constexpr std::string_view kPurpose = "Erase documents from an index";
  void Declare(Fields& fields);

  std::string folder;
  std::vector<std::string> ids;
  std::optional<std::string> label;
  bool all = false;
  std::optional<std::string> student;
  bool dry_run = false;
};

struct RemoveResult {
  struct Document {
    std::string id;
    std::string label;
    std::string author;
  };

  uint64_t removed = 0;                            // None in a dry run.
  std::optional<std::vector<Document>> documents;  // For a student or a dry run.
};

absl::StatusOr<RemoveResult> RunJob(const RemoveRequest& request, const JobContext& context);
// The members of the object that is open.
void WriteRemovalFields(const RemoveResult& result, JsonWriter& json);
void WriteJson(const RemoveResult& result, JsonWriter& json);

}  // namespace nearkin
