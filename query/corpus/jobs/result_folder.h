// The folder that a job leaves behind, and which of the files in it are the job's own.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/status.h"

namespace nearkin {

inline constexpr std::string_view kKeptFolder = "kept";
inline constexpr std::string_view kUnreadableFolder = "unreadable";
// The logs of dedup and of trim.
inline constexpr std::string_view kRemovedFile = "removed.jsonl";
inline constexpr std::string_view kCutsFile = "cuts.jsonl";
inline constexpr std::string_view kReportFile = "report.html";
// It appears last: a result is finished once its summary is there.
inline constexpr std::string_view kSummaryFile = "summary.json";
// The path of each other file of the result, followed by a zero byte. It appears first.
inline constexpr std::string_view kContentsFile = ".nearkin-contents";

bool IsFinishedResult(const std::string& folder);
// Whether it is one, of a corpus that was not empty.
bool HoldsDocuments(const std::string& folder);

// The names in `folder` that a job put there, in the order in which they may be removed.
std::vector<std::string> ResultEntries(const std::string& folder);

// Fails if a new result, with `logs` beside the usual entries, would take the place of anything
// that no job made, or without `overwrite` of anything at all.
absl::Status CheckReplaceable(const std::string& folder, std::span<const std::string_view> logs,
                              bool overwrite);

absl::Status WriteContents(const std::string& folder);
absl::Status ClearResult(const std::string& folder);

}  // namespace nearkin
