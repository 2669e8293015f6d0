// Chooses or rates bands, and predicts what they will do on a corpus.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "query/corpus/tune/result.h"
#include "service/job.h"

namespace nearkin {

struct TuneRequest {
  static constexpr std::string_view kName = "tune";
  static constexpr std::string_view kPurpose =
      "Choose the bands, r and t, that find a threshold's pairs";
  void Declare(Fields& fields);
  bool stops_in_order() const { return !documents.inputs.empty(); }

  TuningGoal goal;
  std::optional<double> near;  // With `goal.far`, in place of `goal.near`.
  std::string report;
  // The rest is about a sample of these, if there are any.
  DocumentSource documents;
  TextOptions text;
  bool audit = false;
  std::optional<uint64_t> sample;
  std::optional<uint64_t> probes;
  uint64_t seed = 0;
};

absl::StatusOr<TuneResult> RunJob(const TuneRequest& request, const JobContext& context);

}  // namespace nearkin
