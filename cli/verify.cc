#include "cli/commands.h"
#include "cli/index_flags.h"
#include "cli/summary.h"
#include "indexer/rebuild.h"
#include "indexer/upkeep.h"

namespace nearkin {
namespace {

class VerifyCommand : public Command {
 public:
  bool reads_documents() const override { return false; }

  void Declare(Flags& flags) override {
    AddIndexPath(flags, &folder_);
    flags.Switch("--repair", &repair_, "Rebuild the tables from the stored texts");
    flags.Switch("--accept-loss", &accept_loss_, "Repair even if some stored texts are damaged");
    flags.Example("nearkin verify archive");
    flags.Example("nearkin verify archive --repair");
  }

  absl::Status Run(const Context& context) override {
    if (accept_loss_ && !repair_) return BadRequest("--accept-loss goes with --repair.");
    if (repair_) {
      NK_ASSIGN_OR_RETURN(const RebuildOutcome outcome,
                          Rebuild(folder_, {}, accept_loss_, context.workers, context.console));
      if (outcome.lost > 0) {
        context.console.Problem(
            Damaged("{}: documents lost: {}. Index the originals again; those "
                    "still there are left as they are.",
                    folder_.path, outcome.lost));
      }
      return PrintSummary(context,
                          {Count("documents", outcome.documents), Count("lost", outcome.lost)});
    }
    NK_ASSIGN_OR_RETURN(const auto index, Snapshot::Open(folder_));
    NK_RETURN_IF_ERROR(Verify(*index, context.workers, context.console));
    return PrintSummary(context,
                        {Count("documents", index->manifest().documents), YesNo("intact", true)});
  }

 private:
  IndexFolder folder_;
  bool repair_ = false;
  bool accept_loss_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeVerifyCommand() { return std::make_unique<VerifyCommand>(); }

}  // namespace nearkin
