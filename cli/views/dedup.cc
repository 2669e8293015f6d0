#include "service/jobs/dedup.h"

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <numeric>

#include "cli/formatting.h"
#include "cli/views/views.h"

namespace nearkin {
namespace {

// What each threshold would remove, by shard.
std::string DryRunTable(const DedupSummary& summary) {
  std::vector<size_t> levels(summary.thresholds.size());
  std::iota(levels.begin(), levels.end(), 0);
  std::ranges::sort(levels, {}, [&](size_t level) { return summary.thresholds[level]; });
  std::vector<std::vector<std::string>> rows = {{"removed from", "documents"}};
  for (const size_t level : levels)
    rows[0].push_back(fmt::format("at {}", summary.thresholds[level]));
  const auto add = [&](const std::string& name, const DedupSummary::Shard& shard) {
    rows.push_back({name, FormatCount(shard.documents)});
    for (const size_t level : levels) rows.back().push_back(FormatCount(shard.removed(level)));
  };
  for (const DedupSummary::Shard& shard : summary.shards) add(shard.name, shard);
  if (summary.shards.size() != 1) add("all", summary.total);
  return FormatTable(rows, "l" + std::string(levels.size() + 1, 'r'));
}

std::string BenchmarkTable(const DedupSummary& summary) {
  if (summary.benchmarks.empty()) return "";
  std::vector<std::vector<std::string>> rows = {{"benchmark", "items", "quoted by"}};
  for (const auto& [name, items, contaminated] : summary.benchmarks)
    rows.push_back({name, FormatCount(items), FormatCount(contaminated)});
  return "\n" + FormatTable(rows, "lrr");
}

std::string DryRunCuts(const DedupSummary& summary) {
  if (!summary.trim) return "";
  return fmt::format("\nOf the documents that stay at {}:\n{}", summary.thresholds[0],
                     Describe(CutFiguresOf(*summary.trim, /*annotate=*/false)));
}

}  // namespace

std::string Describe(const DedupSummary& summary, const Display&, const DedupRequest& request) {
  const DedupOptions& options = request.options;
  if (options.dry_run) return DryRunTable(summary) + BenchmarkTable(summary) + DryRunCuts(summary);
  const DedupSummary::Shard& total = summary.total;
  Figures figures = {{"documents", total.documents},
                     {"kept", total.kept()},
                     {options.annotate ? "marked" : "removed", total.removed()}};
  if (!options.index.empty()) figures.push_back({"  found in the index", total.indexed});
  if (!options.benchmarks.empty()) figures.push_back({"  contaminated", total.contaminated});
  if (summary.trim)
    std::ranges::move(CutFiguresOf(*summary.trim, options.annotate), std::back_inserter(figures));
  if (total.unread > 0) figures.push_back({"unreadable", total.unread});
  if (!request.prints_records())
    figures.push_back(
        {"report", std::filesystem::path(options.output).append(kReportFile).string()});
  return Describe(figures) + BenchmarkTable(summary);
}

std::string Describe(const SimilarPair& pair, const Display&) {
  return fmt::format("{:.4f}  {}  {}\n", pair.verdict.similarity, Printable(pair.verdict.other.id),
                     Printable(pair.verdict.document.id));
}

}  // namespace nearkin
