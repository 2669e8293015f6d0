// What a user asks of `dedup` and `pairs`.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/lsh/bander.h"
#include "core/lsh/tuner.h"
#include "core/similarity.h"
#include "core/text/analyzer.h"
#include "core/vectors/dense_vector.h"
#include "core/vectors/embedder.h"
#include "query/corpus/jobs/job_options.h"
#include "query/corpus/trim/rules.h"

namespace nearkin {

inline constexpr double kDefaultJoinThreshold = 0.8;
// For `pairs`. Two texts of one length that hold 0.9 of each other have a Jaccard similarity of
// 0.82. At 0.8 it would be 0.67.
inline constexpr double kDefaultContainmentThreshold = 0.9;

// How documents are compared. Shared by both. With InputOptions::vector_field or an embedder, it is
// by the cosine of their vectors.
struct JoinOptions {
  TextOptions text;
  Measure measure;
  std::optional<double> threshold;  // The default for what is compared.
  double recall = kDefaultRecall;
  std::optional<Family> family;  // MinHash, unless the weights are counts.
  int r = 0;                     // 0: tuned.
  int t = 0;
  uint64_t seed = kDefaultSeed;
  bool identical = false;
  // Compare as if every pair were a candidate: no sketches and no misses.
  bool exhaustive = false;

  // Boilerplate: the shingles of these documents are left out of every comparison.
  std::vector<std::string> templates;

  std::shared_ptr<const Embedder> embedder;  // Makes a vector of each text.
  bool meaning = false;                      // The job makes its embedder, of `model`.
  std::string model;                         // As for LoadModel().

  InputOptions input;
  uint64_t memory = 0;      // 0: DefaultMemory().
  std::string description;  // See JobOptions.
};

// Which of two near-duplicates stays. Ties go to the earlier.
struct KeepOrder {
  // kAuto is kFirst, except that by containment the containing document stays.
  enum class By { kAuto, kFirst, kLongest, kMax, kMin };

  // "auto", "first", "longest", "max:FIELD" or "min:FIELD".
  static absl::StatusOr<KeepOrder> Parse(std::string_view text);

  std::string Spelling() const;

  By by = By::kAuto;
  std::string field;
};

struct DedupSummary;

struct DedupOptions {
  JoinOptions join;
  KeepOrder keep;
  std::vector<std::string> references;  // Documents that always stay, and are not written.
  std::string index;                    // Likewise, an index of them.
  std::vector<std::string> benchmarks;
  int benchmark_words = 13;
  std::vector<std::string> benchmark_fields;  // If they are not the corpus's text fields.
  bool trim = false;  // Also cut the repeated passages out of the documents that are kept.
  TrimRules trim_rules;
  bool annotate = false;
  bool dry_run = false;
  std::string output;                                   // A folder. Not used with `print`.
  std::function<absl::Status(std::string_view)> print;  // Takes the kept records.
  bool overwrite = false;
  std::string scheduler;       // A Dask cluster's address, for whoever makes the StageRunner.
  std::string working_folder;  // On a cluster's worker: where the driver's relative paths start.
  ParquetCopier copy_parquet;  // The Python package sets it.
  // Gives the text of report.html. Without it there is none.
  std::function<std::string(const DedupSummary&)> render_report;
};

// The fields that --annotate adds: the id of the kept document, and "true" or "false".
inline constexpr std::string_view kGroupField = "nearkin_group";
inline constexpr std::string_view kDuplicateField = "nearkin_duplicate";

}  // namespace nearkin
