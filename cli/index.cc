#include "cli/commands.h"
#include "cli/index_flags.h"
#include "cli/option_groups.h"
#include "cli/summary.h"
#include "indexer/exchange.h"
#include "indexer/indexer.h"
#include "indexer/input/reader.h"

namespace nearkin {
namespace {

class IndexCommand : public Command {
 public:
  void Declare(Flags& flags) override {
    AddIndexPath(flags, &folder_);
    AddInputPaths(flags, &paths_).Required();
    flags.Add("--label", &label_, "Keep these ids apart from those of other labels");
    flags.Switch("--replace", &replace_, "Overwrite a document whose id has another text");
    AddIndexFlags(flags, &request_);
    flags.Example("nearkin index archive essays/ --label 2026");
    flags.Example("nearkin index news shard-*.jsonl.zst --threshold 0.7");
  }

  absl::Status Run(const Context& context) override {
    NK_RETURN_IF_ERROR(ValidateLabel(label_));
    NK_ASSIGN_OR_RETURN(const std::vector<Input> inputs, ListInputs(paths_));
    NK_ASSIGN_OR_RETURN(const auto indexer, Indexer::Open(folder_, request_, replace_,
                                                          context.workers, context.console));
    NK_RETURN_IF_ERROR(indexer->AddInputs(inputs, context.input, label_));
    NK_RETURN_IF_ERROR(indexer->Finish());

    const IndexCounts& counts = indexer->counts();
    return PrintSummary(context,
                        {Count("added", counts.added), Count("replaced", counts.replaced),
                         Count("unchanged", counts.unchanged), Count("refused", counts.refused),
                         Count("documents", indexer->snapshot().manifest().documents),
                         Size("bytes", folder_.BytesOnDisk())});
  }

 private:
  IndexFolder folder_;
  std::vector<std::string> paths_;
  std::string label_;
  bool replace_ = false;
  IndexRequest request_;
};

}  // namespace

std::unique_ptr<Command> MakeIndexCommand() { return std::make_unique<IndexCommand>(); }

}  // namespace nearkin
