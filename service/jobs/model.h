// Installs the model that comparing by meaning needs, or tells which one is there.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "service/figures.h"
#include "service/job.h"

namespace nearkin {

struct MeaningOptions;

struct ModelRequest {
  enum class Action { kInstall, kShow };

  static constexpr std::string_view kName = "model";
  static constexpr std::string_view kPurpose =
      "Install or show the model that compares texts by meaning";
  void Declare(Fields& fields);

  Action action = Action::kShow;
  std::string model;
};

struct ModelInfo {
  Figures figures() const;

  std::string folder;
  bool installed = false;
  // The rest is set only if it is.
  std::string name;
  std::string fingerprint;
  uint64_t dimensions = 0;
  uint64_t layers = 0;
  uint64_t window = 0;
  std::string pooling;
  std::string prefix;
  std::optional<uint64_t> downloaded;  // Bytes, by this installation.
};

absl::StatusOr<ModelInfo> RunJob(const ModelRequest& request, const JobContext& context);

// The option `model`, for any job that may need one.
void DeclareModel(Fields& fields, std::string* folder);
// That and `meaning`, for the jobs that find passages.
void DeclareMeaning(Fields& fields, MeaningOptions* options);

}  // namespace nearkin
