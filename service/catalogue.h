// Every job, for front ends that treat them all alike.
#pragma once

#include "core/base/json_writer.h"
#include "service/jobs/add_new.h"
#include "service/jobs/check.h"
#include "service/jobs/compare.h"
#include "service/jobs/dedup.h"
#include "service/jobs/filter.h"
#include "service/jobs/index.h"
#include "service/jobs/model.h"
#include "service/jobs/query.h"
#include "service/jobs/remove.h"
#include "service/jobs/signatures.h"
#include "service/jobs/stats.h"
#include "service/jobs/stored.h"
#include "service/jobs/topics.h"
#include "service/jobs/trim.h"
#include "service/jobs/tune.h"
#include "service/jobs/upkeep.h"

namespace nearkin {

template <typename... Requests>
struct JobList {
  template <typename Visit>
  static void ForEach(Visit visit) {
    (visit.template operator()<Requests>(), ...);
  }
};

// In the order that help lists them.
using AllJobs =
    JobList<IndexRequest, QueryRequest, AddNewRequest, TuneRequest, CompareRequest, CheckRequest,
            DedupRequest, TrimRequest, PairsRequest, StatsRequest, FilterRequest, TopicsRequest,
            SignaturesRequest, ListRequest, ShowRequest, RemoveRequest, InfoRequest, VerifyRequest,
            CompactRequest, RetuneRequest, BackupRequest, ExportRequest, ModelRequest>;

// A request with its fields, ready to be filled in.
template <typename Request>
struct Declared {
  Declared() { request.Declare(fields); }
  Declared(const Declared&) = delete;

  Request request;
  Fields fields;
};

// Runs a job and gives `take` each result, whether the job streams them, returns one, or both.
template <typename Request, typename Take>
absl::Status RunInto(const Request& request, const JobContext& context, const Take& take) {
  const auto outcome = [&] {
    if constexpr (requires { RunJob(request, context); }) {
      return RunJob(request, context);
    } else {
      return RunJob(request, context, take);
    }
  }();
  if constexpr (std::same_as<decltype(outcome), const absl::Status>) {
    return outcome;
  } else {
    return outcome.ok() ? take(*outcome) : outcome.status();
  }
}

// Gives `take` the results as JSON Lines.
template <typename Request>
absl::Status RunAsJson(const Request& request, const JobContext& context,
                       Sink<std::string_view> take) {
  JsonWriter json;
  return RunInto(request, context, [&](const auto& result) -> absl::Status {
    json.Clear();
    WriteJson(result, json);
    if (!json.text().empty() && !json.text().ends_with('\n')) json.EndLine();
    return take(json.text());
  });
}

}  // namespace nearkin
