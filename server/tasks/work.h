// What a kind of task has to work with, in the child.
#pragma once

#include <mutex>
#include <string_view>
#include <vector>

#include "server/data/upload.h"
#include "server/tasks/frames.h"
#include "server/tasks/task.h"
#include "service/request_json.h"

namespace nearkin::server {

// The server, as the child sees it. Thread-safe.
class Parent : public Observer {
 public:
  explicit Parent(File& socket) : socket_(socket) {}

  absl::Status Send(Frame::Kind kind, std::string_view bytes);

  void Begin(std::string_view stage, uint64_t total, Unit unit) override;
  void Advance(uint64_t amount) override;
  void Note(std::string_view message) override { Send(Frame::Kind::kNote, message).IgnoreError(); }
  void Problem(const absl::Status& problem) override {
    Send(Frame::Kind::kProblem, Message(problem)).IgnoreError();
  }

 private:
  File& socket_;
  std::mutex mutex_;
};

struct Work {
  template <typename Request>
  absl::Status ReadOptions(Request& request) const {
    Fields fields;
    request.Declare(fields);
    WithdrawLocal(fields);
    return ReadFields(task.options, fields);
  }

  std::vector<Input> Inputs(std::string_view field) const;

  const Task& task;
  std::vector<UploadedFile> files;
  Parent& parent;
  JobContext context;
};

// The kinds of task that school_tasks.h describes.
absl::Status Unpack(const Work& work);
absl::Status CheckAssignment(const Work& work);

}  // namespace nearkin::server
