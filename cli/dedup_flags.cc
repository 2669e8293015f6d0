#include "cli/dedup_flags.h"

#include "cli/option_groups.h"

namespace nearkin {

void AddJoinFlags(Flags& flags, JoinOptions* options) {
  flags.Add("--threshold", &options->threshold, "The least similarity of near-duplicates");
  AddMeasureFlags(flags, &options->measure);
  flags
      .Switch("--identical", &options->identical,
              "Match only texts that are the same, byte for byte")
      .Excludes("--threshold");
  AddTextFlags(flags, &options->text);
  AddRecallFlag(flags, &options->recall);
  AddFamilyFlag(flags, &options->family).Default("minhash");
  AddBandFlags(flags, options);
  flags.Switch("--exhaustive", &options->exhaustive, "Use no sketches: slower, and misses nothing");
  flags.Size("--memory", &options->memory,
             "The most memory to use, such as 4G; the rest goes to disk");
}

void AddDedupFlags(Flags& flags, DedupOptions* options) {
  flags.Add("-o,--output", &options->output, "The folder for the result").ValueName("DIR");
  flags.Switch("--overwrite", &options->overwrite, "Replace an earlier result in that folder");
  flags.Switch("--dry-run", &options->dry_run,
               "Write nothing, and show what each threshold would remove");
  flags.Switch("--annotate", &options->annotate,
               "Mark records with their group instead of removing them");
  flags
      .Parsed(
          "--keep",
          [options](const std::string& text) {
            NK_ASSIGN_OR_RETURN(options->keep, KeepOrder::Parse(text));
            return absl::OkStatus();
          },
          "Which of two stays: first, longest, max:FIELD or min:FIELD")
      .Default("first");
  flags.Add("--reference", &options->references, "Documents that always win, and are not written")
      .ValueName("PATH");
  flags.Add("--index", &options->index, "An index whose documents always win").ValueName("INDEX");
  flags
      .Add("--decontaminate", &options->benchmarks,
           "Remove documents that share a run of words with these")
      .ValueName("PATH");
  flags.Add("--decontaminate-words", &options->benchmark_words, "The length of that run")
      .Range(1, TextOptions::kMaxShingle);
  flags
      .Add("--decontaminate-field", &options->benchmark_field,
           "Their text field, if it is not --text-field")
      .ValueName("NAME");
  flags
      .Add("--scheduler", &options->scheduler,
           "Run on the Dask cluster at this address, over a shared file system")
      .ValueName("ADDRESS")
      .Excludes("--dry-run");
  AddJoinFlags(flags, &options->join);
}

absl::StatusOr<StageRunner> ChooseRunner(const DedupOptions& options, const Host& host) {
  if (options.scheduler.empty()) return StageRunner();
  if (host.connect) return host.connect(options.scheduler);
  return BadRequest(
      "this nearkin does not run on a cluster. In the nearkin checkout, "
      "pip install \".[cluster]\" gives a nearkin command that does.");
}

}  // namespace nearkin
