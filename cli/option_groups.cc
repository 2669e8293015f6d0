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

void AddThreadsFlag(Flags& flags, int* threads) {
  flags.Add("--threads", threads, "Threads at work (default: all); never changes a result")
      .Range(1, 4096);
}

}  // namespace nearkin
