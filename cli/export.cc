#include "cli/commands.h"
#include "cli/index_flags.h"
#include "indexer/exchange.h"

namespace nearkin {
namespace {

class ExportCommand : public Command {
 public:
  bool reads_documents() const override { return false; }

  void Declare(Flags& flags) override {
    AddIndexPath(flags, &folder_);
    flags.Add("--label", &label_, "Export only documents with this label");
    flags.Example("nearkin export archive > archive.jsonl");
  }

  absl::Status Run(const Context& context) override {
    NK_ASSIGN_OR_RETURN(const auto index, Snapshot::Open(folder_));
    return Export(*index, label_, context.workers, context.console,
                  [&](std::string_view lines) { return context.console.Print(lines); });
  }

 private:
  IndexFolder folder_;
  std::optional<std::string> label_;
};

}  // namespace

std::unique_ptr<Command> MakeExportCommand() { return std::make_unique<ExportCommand>(); }

}  // namespace nearkin
