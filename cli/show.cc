#include "cli/commands.h"
#include "cli/formatting.h"
#include "cli/index_flags.h"
#include "core/base/json_writer.h"
#include "indexer/upkeep.h"

namespace nearkin {
namespace {

// Redirected to a file, the text is exactly as stored.
std::string Shown(const Context& context, std::string_view id, std::string_view text) {
  if (context.json) {
    return std::string(JsonWriter()
                           .BeginObject()
                           .Field("id", id)
                           .Field("text", text)
                           .EndObject()
                           .EndLine()
                           .text());
  }
  if (!context.console.terminal()) return std::string(text);
  return Printable(text, /*keep_lines=*/true) + (text.ends_with('\n') ? "" : "\n");
}

class ShowCommand : public Command {
 public:
  bool reads_documents() const override { return false; }

  void Declare(Flags& flags) override {
    AddIndexPath(flags, &folder_);
    flags.Add("ID", &ids_, "Ids, as `list` shows them").Required();
    flags.Add("--label", &label_, "The documents' label");
    flags.Example("nearkin show archive essays/1.docx --label 2026");
  }

  absl::Status Run(const Context& context) override {
    NK_ASSIGN_OR_RETURN(const auto index, Snapshot::Open(folder_));
    DocumentReader reader(*index);
    for (const std::string& id : ids_) {
      NK_ASSIGN_OR_RETURN(const auto number, reader.Find(label_, id));
      if (!number) {
        context.console.Problem(NoSuchDocument(*index, label_, id));
        continue;
      }
      NK_ASSIGN_OR_RETURN(const std::string_view text, reader.Text());
      NK_RETURN_IF_ERROR(context.console.Print(Shown(context, id, text)));
    }
    return absl::OkStatus();
  }

 private:
  IndexFolder folder_;
  std::vector<std::string> ids_;
  std::string label_;
};

}  // namespace

std::unique_ptr<Command> MakeShowCommand() { return std::make_unique<ShowCommand>(); }

}  // namespace nearkin
