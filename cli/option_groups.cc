#include "cli/option_groups.h"

namespace nearkin {

Flag AddInputPaths(Flags& flags, std::vector<std::string>* paths) {
  return flags
      .Add("INPUT", paths, "Files, folders, archives, JSONL, CSV or TSV; - is standard input")
      .ValueName("PATH");
}

void AddInputFlags(Flags& flags, InputOptions* options) {
  flags.Choice<InputFormat>("--format", &options->format,
                            {{"auto", InputFormat::kAuto},
                             {"text", InputFormat::kText},
                             {"lines", InputFormat::kLines},
                             {"jsonl", InputFormat::kJsonl},
                             {"csv", InputFormat::kCsv},
                             {"tsv", InputFormat::kTsv}},
                            "How to read the input, whatever its name says");
  flags.Add("--text-field", &options->text_field, "The field of a record that holds its text")
      .ValueName("NAME");
  flags.Add("--id-field", &options->id_field, "The field of a record that holds its id")
      .ValueName("NAME");
  flags.Add("--encoding", &options->encoding, "The encoding of text files, such as windows-1251")
      .ValueName("NAME");
}

void AddTextFlags(Flags& flags, TextOptions* options) {
  flags.Add("--shingle", &options->shingle, "Words in a shingle")
      .Range(1, TextOptions::kMaxShingle);
  flags.Add("--chars", &options->chars, "Make shingles of this many characters instead")
      .Range(1, TextOptions::kMaxShingle)
      .Excludes("--shingle");
  flags.Switch("--symbols", &options->symbols, "Count punctuation and symbols as words, for code");
}

void AddMeasureFlags(Flags& flags, Measure* measure) {
  flags.Choice<Metric>("--metric", &measure->metric,
                       {{"jaccard", Metric::kJaccard},
                        {"cosine", Metric::kCosine},
                        {"containment", Metric::kContainment}},
                       "The similarity of two shingle sets");
  flags.Choice<Weights>("--weights", &measure->weights,
                        {{"binary", Weights::kBinary}, {"count", Weights::kCount}},
                        "Whether cosine counts repeated shingles");
}

void AddThreadsFlag(Flags& flags, int* threads) {
  flags.Add("--threads", threads, "Threads at work (default: all); never changes a result")
      .Range(1, 4096);
}

}  // namespace nearkin
