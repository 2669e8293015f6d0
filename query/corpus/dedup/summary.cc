#include "query/corpus/dedup/summary.h"

#include <algorithm>
#include <optional>

#include "core/base/json_writer.h"
#include "core/vectors/sketch_bands.h"
#include "indexer/input/streams/encoding.h"
#include "query/corpus/dedup/results.h"
#include "query/corpus/dedup/vector_plan.h"
#include "query/corpus/jobs/shards.h"

namespace nearkin {
namespace {

void WriteCounts(const DedupSummary& summary, const DedupSummary::Shard& shard, JsonWriter& json) {
  json.Field("documents", shard.documents)
      .Field("kept", shard.kept())
      .Field("removed", shard.removed());
  json.Field("unreadable", shard.unread).Field("partly_read", shard.partial);
  json.Field("in_reference", shard.in_reference);
  json.Field("in_index", shard.indexed).Field("contaminated", shard.contaminated);
  if (summary.thresholds.size() == 1) return;
  json.Key("removed_at").BeginObject();
  for (size_t level = 0; level < summary.thresholds.size(); ++level) {
    json.Field(fmt::format("{}", summary.thresholds[level]), shard.removed(level));
  }
  json.EndObject();
}

void WriteTrimmed(const TrimSummary::Shard& shard, JsonWriter& json) {
  WriteCutFigures(shard, json.Key("trim").BeginObject());
  json.EndObject();
}

void WritePaths(std::string_view key, const std::vector<std::string>& paths, JsonWriter& json) {
  if (paths.empty()) return;
  json.Key(key).BeginArray();
  for (const std::string& path : paths) json.Value(EscapeName(path));
  json.EndArray();
}

// The chance of finding a pair at the threshold; nothing if no pair can be missed.
std::optional<double> RecallOf(const Plan& plan, Bands bands) {
  const JoinOptions& join = plan.options.join;
  if (plan.link == Plan::Link::kVectorSketches) {
    return std::max(
        0.0, (bands.empty() ? 1 : SketchBandRecall(bands, *join.threshold)) - FilterMiss(join));
  }
  if (bands.empty()) return std::nullopt;
  const double own = *OwnSimilarity(plan.family, join.measure, *join.threshold);
  return CandidateProbability(bands, CollisionProbability(plan.family, own));
}

void WriteSettings(const Plan& plan, Bands bands, JsonWriter& json) {
  const DedupOptions& options = plan.options;
  const JoinOptions& join = options.join;
  json.Field("metric", join.identical ? "identical" : Name(join.measure.metric));
  json.Field("weights", Name(join.measure.weights)).Field("threshold", *join.threshold);
  if (plan.dimensions > 0) {
    if (join.embedder) json.Field("model", join.embedder->name());
    if (!join.embedder) json.Field("vector_field", join.input.vector_field);
    json.Field("dimensions", plan.dimensions);
  } else {
    json.Field(join.text.chars > 0 ? "chars" : "shingle",
               join.text.chars > 0 ? join.text.chars : join.text.shingle);
  }
  json.Field("symbols", join.text.symbols).Field("keep", options.keep.Spelling());
  json.Field("annotate", options.annotate).Field("dry_run", options.dry_run);
  WritePaths("reference", options.references, json);
  WritePaths("template", join.templates, json);
  WritePaths("decontaminate", options.benchmarks, json);
  if (!options.benchmarks.empty()) json.Field("decontaminate_words", options.benchmark_words);
  if (!options.index.empty()) json.Field("index", EscapeName(options.index));
  if (options.trim) {
    WriteRules(options.trim_rules, json.Key("trim").BeginObject());
    json.EndObject();
  }
  const std::optional<double> recall = RecallOf(plan, bands);
  if (!recall) return;
  json.Field("hash", Name(plan.family));
  if (!bands.empty()) json.Field("r", bands.r).Field("t", bands.t);
  json.Field("seed", join.seed).Field("recall", *recall);
}

// For each piece.
absl::StatusOr<std::vector<uint64_t>> RemovedForReferences(const DedupJob& job) {
  NK_ASSIGN_OR_RETURN(const auto counts, job.Counts());
  std::vector<uint64_t> removed(counts.size());
  if (job.plan().options.references.empty()) return removed;
  NK_RETURN_IF_ERROR(ForEachVerdict(job, [&](const Verdict& verdict) {
    removed[PieceOf(counts, verdict.document.number)] += verdict.reference;
  }));
  return removed;
}

absl::StatusOr<std::vector<DedupSummary::Benchmark>> CountByBenchmark(const DedupJob& job,
                                                                      uint64_t contaminated) {
  const Benchmarks& benchmarks = job.exclusions().benchmarks();
  std::vector<DedupSummary::Benchmark> counts;
  for (const auto& [name, items] : benchmarks.sets()) counts.push_back({name, items});
  if (counts.size() == 1) counts[0].contaminated = contaminated;
  if (counts.size() <= 1) return counts;
  // A verdict names only the first quotation.
  Analyzer analyzer(job.plan().options.join.text);
  Buffer<uint64_t> runs;
  NK_RETURN_IF_ERROR(ForEachExcluded(job, [&](const Member& member) {
    const std::vector<bool> quoted = benchmarks.SetsQuoted(member.text, analyzer, runs);
    for (size_t i = 0; i < counts.size(); ++i) counts[i].contaminated += quoted[i];
  }));
  return counts;
}

void WriteBenchmarks(std::span<const DedupSummary::Benchmark> benchmarks, JsonWriter& json) {
  if (benchmarks.empty()) return;
  json.Key("benchmarks").BeginArray();
  for (const auto& [name, items, contaminated] : benchmarks) {
    json.BeginObject().Field("name", name).Field("items", items);
    json.Field("contaminated", contaminated).EndObject();
  }
  json.EndArray();
}

}  // namespace

absl::StatusOr<DedupSummary> DedupSummary::Of(const DedupJob& job, Observer& observer) {
  const Plan& plan = job.plan();
  NK_ASSIGN_OR_RETURN(const auto counts, job.Counts());
  NK_ASSIGN_OR_RETURN(const Tally* totals, job.Totals());
  const std::vector<uint64_t> none(plan.thresholds.size());
  DedupSummary summary = {.thresholds = plan.thresholds, .total = {.duplicates = none}};
  NK_ASSIGN_OR_RETURN(const std::vector<uint64_t> in_reference, RemovedForReferences(job));
  if (const DedupOptions& options = plan.options;
      options.render_report && !options.dry_run && !options.output.empty()) {
    NK_ASSIGN_OR_RETURN(summary.examples, Examples::Of(job));
  }
  for (const ShardPieces& listed : ListShards(job.corpus())) {
    summary.shards.push_back({.name = listed.name, .duplicates = none});
    for (const size_t i : listed.pieces) {
      for (Shard* shard : {&summary.total, &summary.shards.back()}) {
        shard->documents += counts[i].records - counts[i].fragments;
        shard->unread += counts[i].unread;
        shard->partial += counts[i].partial;
        shard->in_reference += in_reference[i];
        shard->indexed += counts[i].indexed;
        shard->contaminated += counts[i].contaminated;
        for (size_t level = 0; level < none.size(); ++level) {
          shard->duplicates[level] += totals->RemovedFrom(i, level).documents;
        }
      }
    }
  }
  if (const Trimmer* trimmer = job.trimmer()) {
    NK_ASSIGN_OR_RETURN(summary.trim, TrimSummary::Of(*trimmer, observer));
    summary.total.emptied = summary.trim->total.emptied;
    for (size_t i = 0; i < summary.shards.size(); ++i)
      summary.shards[i].emptied = summary.trim->shards[i].emptied;
  }

  NK_ASSIGN_OR_RETURN(summary.benchmarks, CountByBenchmark(job, summary.total.contaminated));
  NK_ASSIGN_OR_RETURN(const Bands bands, job.ChosenBands());
  JsonWriter json;
  WriteCounts(summary, summary.total, json.BeginObject());
  WriteBenchmarks(summary.benchmarks, json);
  if (summary.trim) WriteTrimmed(summary.trim->total, json);
  WriteSettings(plan, bands, json.Key("settings").BeginObject());
  json.EndObject().Key("shards").BeginArray();
  for (size_t i = 0; i < summary.shards.size(); ++i) {
    WriteCounts(summary, summary.shards[i],
                json.BeginObject().Field("name", summary.shards[i].name));
    if (summary.trim) WriteTrimmed(summary.trim->shards[i], json);
    json.EndObject();
  }
  summary.json = json.EndArray().EndObject().EndLine().text();
  return summary;
}

}  // namespace nearkin
