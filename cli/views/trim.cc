#include "service/jobs/trim.h"

#include <filesystem>

#include "cli/formatting.h"
#include "cli/views/views.h"

namespace nearkin {
namespace {

std::string WithShare(uint64_t words, uint64_t all) {
  const double share = all == 0 ? 0 : static_cast<double>(words) / static_cast<double>(all);
  return fmt::format("{} ({:.1f}%)", FormatCount(words), 100 * share);
}

// What would be cut, by shard.
std::string DryRunTable(const TrimSummary& summary) {
  std::vector<std::vector<std::string>> rows = {
      {"cut from", "documents", "trimmed", "emptied", "words", "repeated", "cut"}};
  const auto add = [&](const std::string& name, const TrimSummary::Shard& shard) {
    rows.push_back({name, FormatCount(shard.documents), FormatCount(shard.trimmed),
                    FormatCount(shard.emptied), FormatCount(shard.words),
                    WithShare(shard.repeated_words, shard.words),
                    WithShare(shard.cut_words, shard.words)});
  };
  for (const TrimSummary::Shard& shard : summary.shards) add(shard.name, shard);
  if (summary.shards.size() != 1) add("all", summary.total);
  return FormatTable(rows, "lrrrrrr");
}

}  // namespace

Figures CutFiguresOf(const TrimSummary& summary, bool annotate) {
  const TrimSummary::Shard& total = summary.total;
  Figures figures = {{annotate ? "marked in part" : "trimmed", total.trimmed},
                     {annotate ? "marked whole" : "emptied, and dropped", total.emptied},
                     {"words", total.words},
                     {"  repeated", WithShare(total.repeated_words, total.words)},
                     {annotate ? "  marked" : "  cut", WithShare(total.cut_words, total.words)}};
  if (total.boilerplate_words > 0)
    figures.push_back({"  as boilerplate", WithShare(total.boilerplate_words, total.words)});
  return figures;
}

std::string Describe(const TrimSummary& summary, const Display&, const TrimRequest& request) {
  const TrimOptions& options = request.options;
  if (options.dry_run) return DryRunTable(summary);
  Figures figures = CutFiguresOf(summary, options.annotate);
  figures.insert(figures.begin(), {"documents", summary.total.documents});
  if (summary.total.unread > 0) figures.push_back({"unreadable", summary.total.unread});
  if (!request.prints_records())
    figures.push_back(
        {"report", std::filesystem::path(options.job.output).append(kReportFile).string()});
  return Describe(figures);
}

}  // namespace nearkin
