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

      // Corpora.
      {"dedup", MakeDedupCommand, "Remove the near-duplicates from a corpus of any size"},
      {"pairs", MakePairsCommand, "List every pair of similar documents; needs no index"},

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

absl::Status ParseAndRun(const std::vector<std::string>& arguments, Console& console,
                         const Host& host) {
  Flags program("nearkin", "Finds near-duplicate documents and copied passages, exactly verified.");
  program.Version("nearkin " NEARKIN_VERSION);
  program.Example("nearkin check class.zip --report report.html");
  program.Example("nearkin dedup shards/ -o clean/");
  program.Example("nearkin index archive essays/ && nearkin query archive new.docx");

  bool json = false;
  int threads = 0;
  InputOptions input = host.input;
  std::vector<std::pair<Flags, std::unique_ptr<Command>>> commands;
  for (const Listing& listing : Listings()) {
    auto& [flags, command] = commands.emplace_back(
        program.Subcommand(listing.name, listing.description), listing.make());
    command->Declare(flags);
    if (command->reads_documents()) AddInputFlags(flags, &input);
    AddThreadsFlag(flags, &threads);
    flags.Switch("--json", &json, "Print JSON Lines");
  }

  NK_ASSIGN_OR_RETURN(const std::optional<std::string> help, program.Parse(arguments));
  if (help) return console.Print(*help);
  for (auto& [flags, command] : commands) {
    if (!flags.chosen()) continue;
    Workers workers(threads);
    return command->Run({flags, console, workers, json, input});
  }
  NK_RETURN_IF_ERROR(console.Print(program.Help()));
  return BadRequest("name a command.");
}

}  // namespace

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
