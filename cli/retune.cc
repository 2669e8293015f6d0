#include "cli/commands.h"
#include "cli/index_flags.h"
#include "cli/summary.h"
#include "indexer/rebuild.h"

namespace nearkin {
namespace {

class RetuneCommand : public Command {
 public:
  bool reads_documents() const override { return false; }

  void Declare(Flags& flags) override {
    AddIndexPath(flags, &folder_);
    AddIndexFlags(flags, &request_);
    flags.Example("nearkin retune archive --threshold 0.3");
  }

  absl::Status Run(const Context& context) override {
    NK_ASSIGN_OR_RETURN(
        const RebuildOutcome outcome,
        Rebuild(folder_, request_, /*accept_loss=*/false, context.workers, context.console));
    return PrintSummary(
        context, {Count("documents", outcome.documents), Size("bytes", folder_.BytesOnDisk())});
  }

 private:
  IndexFolder folder_;
  IndexRequest request_;
};

}  // namespace

std::unique_ptr<Command> MakeRetuneCommand() { return std::make_unique<RetuneCommand>(); }

}  // namespace nearkin
