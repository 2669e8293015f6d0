#include "cli/commands.h"
#include "cli/index_flags.h"
#include "cli/summary.h"
#include "indexer/upkeep.h"

namespace nearkin {
namespace {

class CompactCommand : public Command {
 public:
  bool reads_documents() const override { return false; }

  void Declare(Flags& flags) override {
    AddIndexPath(flags, &folder_);
    flags.Example("nearkin compact archive");
  }

  absl::Status Run(const Context& context) override {
    const uint64_t before = folder_.BytesOnDisk();
    NK_RETURN_IF_ERROR(Compact(folder_, context.workers, context.console));
    return PrintSummary(context,
                        {Size("bytes_before", before), Size("bytes", folder_.BytesOnDisk())});
  }

 private:
  IndexFolder folder_;
};

}  // namespace

std::unique_ptr<Command> MakeCompactCommand() { return std::make_unique<CompactCommand>(); }

}  // namespace nearkin
