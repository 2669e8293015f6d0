// What a user asks of `trim`.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "query/corpus/jobs/job_options.h"
#include "query/corpus/trim/rules.h"

namespace nearkin {

struct TrimSummary;

struct TrimOptions {
  TrimRules rules;
  JobOptions job;
  bool annotate = false;  // Every record stays as it is, and gains kCutsField.
  bool dry_run = false;
  bool overwrite = false;
  std::string scheduler;  // A Dask cluster's address, for whoever makes the StageRunner.
  std::function<absl::Status(std::string_view)> print;  // Takes the records in place of a folder.
  // Gives the text of report.html. Without it there is none.
  std::function<std::string(const TrimSummary&)> render_report;
};

}  // namespace nearkin
