// Checks an assignment's files, and words the result for a teacher who has no command line.
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "query/essays/stored/check_codec.h"
#include "server/tasks/school_tasks.h"
#include "server/tasks/work.h"
#include "service/jobs/check.h"

namespace nearkin::server {
namespace {

// As the application calls them.
std::string SpellForTeacher(const Field& field, std::optional<std::string_view>) {
  const std::map<std::string_view, std::string_view> names = {
      {"template", "Prompt"},
      {"readings", "Readings"},
      {"sources", "Sources"},
      {"roster", "Roster"},
      {"own_work", "Count a student's own earlier work"}};
  const auto found = names.find(field.name);
  return found != names.end() ? fmt::format("“{}”", found->second)
                              : fmt::format("the command line's option {}", field.name);
}

// The folders and archives that hold a class, and not one student's files: those with more than
// half of the essays, or with several folders.
std::vector<std::string> ClassFolders(const std::vector<Input>& essays) {
  struct Holdings {
    size_t files = 0;
    std::set<std::string> folders;
  };
  std::map<std::string, Holdings> outermost;
  for (const Input& essay : essays) {
    const size_t first = essay.name.find('/');
    if (first == std::string::npos) continue;
    Holdings& holdings = outermost[essay.name.substr(0, first + 1)];
    ++holdings.files;
    if (const size_t second = essay.name.find('/', first + 1); second != std::string::npos)
      holdings.folders.insert(essay.name.substr(0, second));
  }
  std::vector<std::string> folders;
  for (const auto& [name, holdings] : outermost) {
    if (2 * holdings.files > essays.size() || holdings.folders.size() > 1) folders.push_back(name);
  }
  return folders;
}

// The problems of essays stand in their rows. Those of other files would be lost.
class Problems : public Observer {
 public:
  explicit Problems(Observer& progress) : progress_(progress) {}

  void Begin(std::string_view stage, uint64_t total, Unit unit) override {
    progress_.Begin(stage, total, unit);
  }
  void Advance(uint64_t amount) override { progress_.Advance(amount); }
  void Problem(const absl::Status& problem) override {
    const std::lock_guard lock(mutex_);
    messages_.insert(SpellFields(Message(problem), SpellForTeacher));
  }

  void AddToNotes(CheckResult& result) {
    constexpr size_t kMostNotes = 20;
    for (const Submission& submission : result.submissions) {
      std::erase_if(messages_, [&](const std::string& message) {
        return submission.reason.find(message) != std::string::npos;
      });
    }
    std::copy_n(messages_.begin(), std::min(messages_.size(), kMostNotes),
                std::back_inserter(result.notes));
    if (messages_.size() > kMostNotes) {
      result.notes.push_back(fmt::format("{} more sources or readings were not read in full.",
                                         messages_.size() - kMostNotes));
    }
  }

 private:
  Observer& progress_;
  std::mutex mutex_;
  std::set<std::string> messages_;
};

// The archive's folder and labels mean nothing to a teacher.
void RenameSettings(const std::string& archive, CheckResult& result) {
  std::erase_if(result.settings, [](const Setting& setting) { return setting.name == "Label"; });
  for (Setting& setting : result.settings) {
    if (setting.name == "Template") setting.name = "Prompt";
    if (setting.name == "Shingles") setting.name = "Compared in runs of";
    if (setting.name == "Meaning") setting.name = "Model for leads";
    if (setting.name != "Index") continue;
    setting = {"Archive", archive.empty()
                              ? setting.value
                              : absl::StrReplaceAll(setting.value, {{archive, "the school's"}})};
  }
}

absl::StatusOr<CheckRequest> RequestFor(const AssignmentOrder& order, const Task& task) {
  CheckRequest request;
  CheckOptions& options = request.options;
  const std::map<std::string_view, InputSet*> sets = {{role::kEssays, &request.documents.inputs},
                                                      {role::kTemplate, &options.templates},
                                                      {role::kReadings, &options.readings},
                                                      {role::kSources, &options.sources}};
  for (const SchoolFile& file : order.files) {
    Input input = {.path = file.path, .name = file.name, .relative = file.name};
    NK_ASSIGN_OR_RETURN(const File opened, File::OpenToRead(file.path));
    NK_ASSIGN_OR_RETURN(input.size, opened.Size());
    if (!file.problem.empty()) input.problem = BadInput("{}", file.problem);
    if (file.author) options.authors.corrections[file.name] = DecodeAuthor(*file.author);
    if (file.role == role::kRoster) {
      options.authors.roster_file = std::move(input);
    } else {
      input.incidental = true;
      sets.at(file.role)->in_memory.push_back(std::move(input));
    }
  }
  // A teacher's word holds in any year.
  for (auto& [name, author] : options.authors.corrections) author.lasting_ids = author.ids;
  options.authors.inputs = ClassFolders(request.documents.inputs.in_memory);
  options.authors.folder_per_student = order.folder_per_student;
  options.authors.roster_is_borrowed = order.roster_is_borrowed;
  options.authors.how_to_correct = "name their students under “Who wrote what”";
  options.own_work = order.own_work;
  options.index = task.index;
  options.label = order.label;
  options.whole_label = true;
  options.library_prefix = kLibraryPrefix;
  options.meaning.on = order.meaning;
  options.meaning.cache = MeaningCache(task.output);
  return request;
}

}  // namespace

absl::Status CheckAssignment(const Work& work) {
  NK_ASSIGN_OR_RETURN(const CheckRequest request,
                      RequestFor(AssignmentOrder::Decode(work.task.options), work.task));
  Problems problems(work.parent);
  absl::StatusOr<CheckResult> result =
      RunJob(request, {work.context.workers, problems, work.context.host, SpellForTeacher});
  if (!result.ok())
    return {result.status().code(), SpellFields(Message(result.status()), SpellForTeacher)};
  problems.AddToNotes(*result);
  RenameSettings(work.task.index, *result);
  return work.parent.Send(Frame::Kind::kOutput, EncodeCheck(*result));
}

}  // namespace nearkin::server
