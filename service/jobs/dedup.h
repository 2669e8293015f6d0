// Self-joins: the pairs of a corpus, or the corpus without its near-duplicates.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "core/base/json_writer.h"
#include "query/corpus/dedup/dedup.h"
#include "service/cluster.h"
#include "service/job.h"

namespace nearkin {

struct PairsRequest {
  static constexpr std::string_view kName = "pairs";
  static constexpr std::string_view kPurpose =
      "List every pair of similar documents; needs no index";
  void Declare(Fields& fields);
  bool stops_in_order() const { return true; }

  DocumentSource documents;
  JoinOptions options;
};

struct SimilarPair {
  const Verdict& verdict;  // `other` is the earlier document.
};

absl::Status RunJob(const PairsRequest& request, const JobContext& context, Sink<SimilarPair> take);
void WriteJson(const SimilarPair& pair, JsonWriter& json);

struct DedupRequest {
  static constexpr std::string_view kName = "dedup";
  static constexpr std::string_view kPurpose =
      "Remove the near-duplicates from a corpus of any size";
  void Declare(Fields& fields);
  std::string_view extra_field() const { return options.keep.field; }
  bool prints_records() const { return options.output == kPrintedOutput && !options.dry_run; }
  // A run with an output folder leaves its work there, to resume from.
  bool stops_in_order() const { return options.dry_run || prints_records(); }

  DocumentSource documents;
  DedupOptions options;
};

absl::StatusOr<DedupSummary> RunJob(const DedupRequest& request, const JobContext& context);
void WriteJson(const DedupSummary& summary, JsonWriter& json);

// Writes nothing, and gives `take` each document that the request would remove, in input order.
absl::StatusOr<DedupSummary> ListDuplicates(const DedupRequest& request, const JobContext& context,
                                            Sink<Verdict> take);

// The job whose tasks a cluster's worker is to run. `request` is a DedupRequest in JSON.
absl::StatusOr<std::unique_ptr<Job>> AttachToDedup(std::string_view request,
                                                   const ClusterWorker& worker, const Host& host);

}  // namespace nearkin
