// Makes each essay of an upload a file of its own, so that it can be opened and erased alone.
#include <algorithm>

#include "indexer/input/file_run.h"
#include "indexer/input/reader.h"
#include "indexer/input/records/table.h"
#include "indexer/input/streams/limits.h"
#include "indexer/input/streams/names.h"
#include "indexer/input/streams/source.h"
#include "query/essays/check/submissions.h"
#include "server/tasks/roster_rows.h"
#include "server/tasks/school_tasks.h"
#include "server/tasks/work.h"

namespace nearkin::server {
namespace {

// A browser sends all that a dropped folder holds.
bool LiesInLitter(std::string_view path) {
  for (size_t end = path.size(); end != path.npos; end = path.rfind('/')) {
    path = path.substr(0, end);
    if (IsLitter(BaseName(path))) return true;
  }
  return false;
}

class Unpacker {
 public:
  explicit Unpacker(const Work& work) : work_(work) {}

  absl::Status Take(const UploadedFile& file) {
    if (LiesInLitter(file.input.name)) return absl::OkStatus();
    if (file.field == role::kEssays) return TakeEssays(file.input);
    if (file.field == role::kRoster) return TakeRoster(file.input);
    if (file.input.size > kMaxInputBytes) return At(file.input.name, TooLarge("file"));
    NK_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(file.input.path));
    return Give({.role = file.field, .name = file.input.name}, bytes);
  }

 private:
  absl::Status TakeEssays(Input input) {
    input.incidental = true;  // A spreadsheet among the essays must not cost the others.
    input.pipe = false;
    const InputOptions options = DocumentSource().OptionsIn(work_.context);
    BlockReader reader({&input, 1}, options);
    for (Block block;;) {
      NK_ASSIGN_OR_RETURN(const bool more, reader.Next(block));
      if (!more) return absl::OkStatus();
      for (size_t i = 0; i < block.size(); ++i) {
        NK_RETURN_IF_ERROR(block.files() != nullptr ? TakeFile(block.files()->files[i])
                                                    : TakeRecord(block.Parse(i)));
      }
    }
  }

  absl::Status TakeFile(const WholeFile& file) {
    absl::Status problem = file.problem;
    Buffer<char> loose;
    if (!file.loaded) {
      problem.Update(At(file.name, Source::Open(*file.input)->ReadAll(loose, file.input->size)));
    }
    return GiveEssay(file.name, View(file.loaded ? file.bytes : loose), problem);
  }

  absl::Status TakeRecord(const Document& record) {
    if (!record.readable() && record.problem.ok()) return absl::OkStatus();
    const bool named = !record.id.starts_with(record.file);
    const std::string id = named ? std::string(record.id) : std::to_string(record.line);
    return GiveEssay(fmt::format("{}/{}.txt", record.file, id), record.text, record.problem);
  }

  // As plain CSV, so that a student's row can be erased without a parser of spreadsheets.
  absl::Status TakeRoster(const Input& input) {
    NK_ASSIGN_OR_RETURN(std::vector<TableRow> table, ReadTable(input));
    RosterRows rows;
    for (TableRow& row : table) rows.push_back(std::move(row.cells));
    const std::string_view stem = std::string_view(input.name).substr(0, input.name.rfind('.'));
    return Give({.role = std::string(role::kRoster), .name = fmt::format("{}.csv", stem)},
                JoinRoster(rows));
  }

  absl::Status GiveEssay(std::string name, std::string_view bytes, const absl::Status& problem) {
    return Give({.role = std::string(role::kEssays),
                 .name = std::move(name),
                 .problem = std::string(Message(problem))},
                bytes);
  }

  absl::Status Give(SchoolFile file, std::string_view bytes) {
    if (++count_ > Upload::kMostFiles)
      return OverLimit("there are more than {} files. Send fewer.", Upload::kMostFiles);
    file.path = fmt::format("{}/{}", work_.task.output, count_);
    file.sha256 = Sha256(bytes);
    NK_ASSIGN_OR_RETURN(File copy, File::Create(file.path));
    NK_RETURN_IF_ERROR(copy.Write(bytes));
    std::string frame;
    file.AppendTo(frame);
    return work_.parent.Send(Frame::Kind::kOutput, frame);
  }

  const Work& work_;
  size_t count_ = 0;
};

}  // namespace

absl::Status Unpack(const Work& work) {
  Unpacker unpacker(work);
  for (const UploadedFile& file : work.files) NK_RETURN_IF_ERROR(unpacker.Take(file));
  return absl::OkStatus();
}

}  // namespace nearkin::server
