// Jobs that change or check an index as a whole: verify, compact and retune.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "indexer/parameters.h"
#include "service/figures.h"
#include "service/job.h"
#include "service/jobs/stored.h"

namespace nearkin {

struct VerifyRequest {
  static constexpr std::string_view kName = "verify";
  static constexpr std::string_view kPurpose =
      "Check an index against its stored texts, or repair it";
  void Declare(Fields& fields);

  std::string folder;
  bool repair = false;
  bool accept_loss = false;
};
struct VerifyResult {
  Figures figures() const {
    return {{"documents", documents}, lost ? Figure{"lost", *lost} : Figure{"intact", true}};
  }

  uint64_t documents = 0;
  std::optional<uint64_t> lost;  // After a repair.
};
// Without `repair`, damage is an error.
absl::StatusOr<VerifyResult> RunJob(const VerifyRequest& request, const JobContext& context);

struct CompactRequest {
  static constexpr std::string_view kName = "compact";
  static constexpr std::string_view kPurpose =
      "Merge an index's tables, and drop what removed documents left";
  void Declare(Fields& fields);

  std::string folder;
};
struct CompactResult {
  Figures figures() const {
    return {{"bytes_before", Figure::Bytes{bytes_before}}, {"bytes", Figure::Bytes{bytes}}};
  }

  uint64_t bytes_before = 0;
  uint64_t bytes = 0;
};
absl::StatusOr<CompactResult> RunJob(const CompactRequest& request, const JobContext& context);

struct RetuneRequest {
  static constexpr std::string_view kName = "retune";
  static constexpr std::string_view kPurpose =
      "Rebuild an index with other settings, from its stored texts";
  void Declare(Fields& fields);

  std::string folder;
  IndexOptions changes;
};
absl::StatusOr<IndexSize> RunJob(const RetuneRequest& request, const JobContext& context);

}  // namespace nearkin
