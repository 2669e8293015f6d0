#include "cli/program.h"

#include <exception>

#include "cli/commands.h"
#include "cli/option_groups.h"

namespace nearkin {
namespace {

struct Listing {
  const char* name;
  std::unique_ptr<Command> (*make)();
  const char* description;
};

std::vector<Listing> Listings() {
  return {
      // Searching.
      {"index", MakeIndexCommand, "Create an index, or add documents to it"},
      {"query", MakeQueryCommand, "Find the near-duplicates of each input in an index"},
      {"tune", MakeTuneCommand, "Choose r and t, and draw the S-curve"},

      // Essays.
      {"compare", MakeCompareCommand, "Show the passages that two files share"},
      {"check", MakeCheckCommand, "Check submissions against each other, sources and an index"},

      // Corpora.
      {"dedup", MakeDedupCommand, "Remove the near-duplicates from a corpus of any size"},
      {"pairs", MakePairsCommand, "List every pair of similar documents; needs no index"},
      {"stats", MakeStatsCommand, "Profile a corpus: distinct counts and its commonest phrases"},
      {"filter", MakeFilterCommand, "Build or ask a shareable Bloom filter of a corpus's shingles"},
      {"topics", MakeTopicsCommand, "Group documents by subject, and draw a map of them"},

      // Index upkeep.
      {"list", MakeListCommand, "List the documents of an index"},
      {"show", MakeShowCommand, "Print the stored text of documents"},
      {"remove", MakeRemoveCommand, "Erase documents from an index"},
      {"info", MakeInfoCommand, "Describe an index"},
      {"verify", MakeVerifyCommand, "Check an index against its stored texts, or repair it"},
      {"compact", MakeCompactCommand,
       "Merge an index's tables, and drop what removed documents left"},
      {"retune", MakeRetuneCommand, "Rebuild an index with other settings, from its stored texts"},
      {"backup", MakeBackupCommand, "Copy an index, even while it is being written"},
      {"export", MakeExportCommand, "Print an index's documents as JSON Lines"},
  };
}

// Every command with its options, and what the shared options set.
struct Program {
  explicit Program(InputOptions defaults) : input(std::move(defaults)) {
    flags.Version("nearkin " NEARKIN_VERSION);
    flags.Example("nearkin check class.zip --report report.html");
    flags.Example("nearkin dedup shards/ -o clean/");
    flags.Example("nearkin index archive essays/ && nearkin query archive new.docx");
    for (const Listing& listing : Listings()) {
      auto& [own, command] = commands.emplace_back(
          flags.Subcommand(listing.name, listing.description), listing.make());
      command->Declare(own);
      if (command->reads_documents()) AddInputFlags(own, &input);
      AddThreadsFlag(own, &threads);
      own.Switch("--json", &json, "Print JSON Lines");
    }
  }

  Flags flags{"nearkin", "Finds near-duplicate documents and copied passages, exactly verified"};
  std::vector<std::pair<Flags, std::unique_ptr<Command>>> commands;
  InputOptions input;
  int threads = 0;
  bool json = false;
};

}  // namespace

absl::Status ParseAndRun(const std::vector<std::string>& arguments, Console& console,
                         const Host& host) {
  Program program(host.input);
  NK_ASSIGN_OR_RETURN(const std::optional<std::string> help, program.flags.Parse(arguments));
  if (help) return console.Print(*help);
  for (auto& [flags, command] : program.commands) {
    if (!flags.chosen()) continue;
    Workers workers(program.threads);
    workers.set_interrupt(host.interrupted);
    return command->Run({flags, console, workers, program.json, program.input, host});
  }
  NK_RETURN_IF_ERROR(console.Print(program.flags.Help()));
  return BadRequest("name a command.");
}

Usage DescribeProgram() { return Program({}).flags.Describe(); }

int RunProgram(const std::vector<std::string>& arguments, Console& console, const Host& host) {
  absl::Status status;
  try {
    status = ParseAndRun(arguments, console, host);
  } catch (const std::bad_alloc&) {
    status = absl::ResourceExhaustedError("out of memory. Try fewer --threads or smaller inputs.");
  } catch (const std::exception& error) {
    status = absl::InternalError(error.what());
  }
  status.Update(console.Flush());
  console.EndProgress();
  if (status.ok() || console.closed()) return console.problems() > 0 ? 1 : 0;
  console.Problem(status);
  return 2;
}

}  // namespace nearkin
