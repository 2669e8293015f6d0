// Work on uploaded files. It runs in a child process with limits, so that whatever a file does to
// its parser, the server goes on.
#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/json_writer.h"
#include "core/base/observer.h"
#include "server/data/data_folder.h"
#include "service/job.h"
#include "service/serving.h"

namespace nearkin::server {

struct Task {
  // Gives the documents, as a DocumentBatch at a time. Its options are a ReadOrder's.
  static constexpr std::string_view kRead = "read";
  // Gives one result.
  static constexpr std::string_view kCompare = "compare";
  // Writes the three files below.
  static constexpr std::string_view kCheck = "check";
  static constexpr std::string_view kResultFile = "result.json";
  static constexpr std::string_view kReportFile = "report.html";
  static constexpr std::string_view kTableFile = "table.csv";
  // See school_tasks.h.
  static constexpr std::string_view kUnpack = "unpack";
  static constexpr std::string_view kAssignment = "assignment";

  std::string kind;
  std::string options;  // The request as JSON, without what WithdrawLocal() takes.
  std::string uploads;  // An Upload's folder, or empty.
  std::string output;   // A folder.
  std::string index;    // A path, or empty.
};

struct ReadRequest {
  void Declare(Fields& fields);

  DocumentSource documents = {.options = {.other_fields = true}};
};

// With what the server adds to a client's request.
struct ReadOrder : ReadRequest {
  void Declare(Fields& fields);

  uint64_t dimensions = documents.options.dimensions;
};

// Leaves the options that a client may give: none that names a file or spends without bound.
void WithdrawLocal(Fields& fields);

// JSON Lines as one array.
std::string LinesAsArray(std::string_view lines);

// Keeps what a task has to say, within bounds. Thread-safe.
class TaskReport : public Observer {
 public:
  void Begin(std::string_view stage, uint64_t total, Unit unit) override;
  void Advance(uint64_t amount) override;
  void Note(std::string_view message) override { Keep(message, notes_); }
  void Problem(const absl::Status& problem) override { Keep(Message(problem), problems_); }

  // Each a JSON value.
  std::string Progress() const;
  std::string Notes() const { return AsJson(notes_); }
  std::string Problems() const { return AsJson(problems_); }

 private:
  struct Messages {
    std::vector<std::string> first;
    uint64_t more = 0;
  };

  void Keep(std::string_view message, Messages& messages);
  std::string AsJson(const Messages& messages) const;

  mutable std::mutex mutex_;
  std::string stage_ = "starting";
  Unit unit_ = Unit::kItems;
  uint64_t total_ = 0;
  uint64_t done_ = 0;
  Messages notes_;
  Messages problems_;
};

class TaskRunner {
 public:
  // The child's only argument.
  static constexpr std::string_view kChildFlag = "--task";

  TaskRunner(std::string program, const ServeRequest& settings, const DataFolder& data)
      : program_(std::move(program)), settings_(settings), data_(data) {}

  // Waits for the child. It is killed if `take` fails, or once `cancelled`, which gives kCancelled.
  absl::Status Run(const Task& task, Observer& observer, Sink<std::string_view> take,
                   absl::FunctionRef<bool()> cancelled) const;

 private:
  const std::string program_;
  const ServeRequest& settings_;
  const DataFolder& data_;
};

// All that the child does.
[[noreturn]] void RunAsChild();

}  // namespace nearkin::server
