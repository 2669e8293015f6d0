#include "cli/commands.h"
#include "cli/index_flags.h"
#include "cli/summary.h"
#include "indexer/upkeep.h"

namespace nearkin {
namespace {

class RemoveCommand : public Command {
 public:
  bool reads_documents() const override { return false; }

  void Declare(Flags& flags) override {
    AddIndexPath(flags, &folder_);
    flags.Add("ID", &ids_, "Ids, as `list` shows them");
    flags.Add("--label", &label_, "The documents' label");
    flags.Switch("--all", &all_, "Remove every document with that label").Excludes("ID");
    flags.Example("nearkin remove archive essays/1.docx --label 2026");
    flags.Example("nearkin remove archive --label 2021 --all");
  }

  absl::Status Run(const Context& context) override {
    // A list of ids that came out empty in a script must not erase a whole label.
    if (all_ ? !label_ : ids_.empty()) {
      return BadRequest("name the ids to remove, or give --label and --all for a whole label.");
    }
    NK_ASSIGN_OR_RETURN(const uint64_t removed,
                        all_ ? RemoveLabel(folder_, *label_, context.workers, context.console)
                             : RemoveDocuments(folder_, label_.value_or(""), ids_, context.workers,
                                               context.console));
    return PrintSummary(context, {Count("removed", removed)});
  }

 private:
  IndexFolder folder_;
  std::vector<std::string> ids_;
  std::optional<std::string> label_;
  bool all_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeRemoveCommand() { return std::make_unique<RemoveCommand>(); }

}  // namespace nearkin
