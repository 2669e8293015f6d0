// Every command, each defined in the file of its name.
#pragma once

#include <memory>

#include "cli/command.h"

namespace nearkin {

// Searching.
std::unique_ptr<Command> MakeIndexCommand();
std::unique_ptr<Command> MakeQueryCommand();
std::unique_ptr<Command> MakeTuneCommand();

// Essays.
std::unique_ptr<Command> MakeCompareCommand();
std::unique_ptr<Command> MakeCheckCommand();

// Corpora.
std::unique_ptr<Command> MakeDedupCommand();
std::unique_ptr<Command> MakePairsCommand();
std::unique_ptr<Command> MakeStatsCommand();
std::unique_ptr<Command> MakeFilterCommand();
std::unique_ptr<Command> MakeTopicsCommand();

// Index upkeep.
std::unique_ptr<Command> MakeListCommand();
std::unique_ptr<Command> MakeShowCommand();
std::unique_ptr<Command> MakeRemoveCommand();
std::unique_ptr<Command> MakeInfoCommand();
std::unique_ptr<Command> MakeVerifyCommand();
std::unique_ptr<Command> MakeCompactCommand();
std::unique_ptr<Command> MakeRetuneCommand();
std::unique_ptr<Command> MakeBackupCommand();
std::unique_ptr<Command> MakeExportCommand();

}  // namespace nearkin
