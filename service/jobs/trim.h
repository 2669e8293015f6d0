// A corpus without its repeated passages.
#pragma once

#include <memory>
#include <string_view>

#include "core/base/json_writer.h"
#include "query/corpus/trim/trim.h"
#include "service/cluster.h"
#include "service/job.h"

namespace nearkin {

struct TrimRequest {
  static constexpr std::string_view kName = "trim";
  static constexpr std::string_view kPurpose =
      "Cut the repeated passages out of a corpus, and keep the first of each";
  void Declare(Fields& fields);
  bool prints_records() const { return options.job.output == kPrintedOutput && !options.dry_run; }
  // A run with an output folder leaves its work there, to resume from.
  bool stops_in_order() const { return options.dry_run || prints_records(); }

  DocumentSource documents;
  TrimOptions options;
};

// Also for `dedup`.
void DeclareTrimRules(Fields& fields, TrimRules* rules);

absl::StatusOr<TrimSummary> RunJob(const TrimRequest& request, const JobContext& context);
void WriteJson(const TrimSummary& summary, JsonWriter& json);

struct TrimmedText {
  const Document& document;
  std::string_view left;
};

// Writes nothing, and gives each document's text and then each cut, in input order.
absl::StatusOr<TrimSummary> ListTrimmed(const TrimRequest& request, const JobContext& context,
                                        Sink<TrimmedText> take_text, Sink<PassageCut> take_cut);

// The job whose tasks a cluster's worker is to run. `request` is a TrimRequest in JSON.
absl::StatusOr<std::unique_ptr<Job>> AttachToTrim(std::string_view request,
                                                  const ClusterWorker& worker, const Host& host);

}  // namespace nearkin
