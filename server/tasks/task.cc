// The server's side of a task.
#include "server/tasks/task.h"

#include <absl/cleanup/cleanup.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>

#include "core/platform/child.h"
#include "core/text/utf8.h"
#include "indexer/input/streams/encoding.h"
#include "server/http/event_loop.h"
#include "server/tasks/frames.h"
#include "service/field_groups.h"
#include "service/jobs/index.h"

namespace nearkin::server {
namespace {

constexpr size_t kMostMessages = 1000;
constexpr size_t kMostMessageBytes = 2000;
constexpr int kCheckEveryMilliseconds = 50;

// Gives the task's own outcome, or why it was not heard to its end.
template <typename Wait>
absl::Status Listen(File& socket, Observer& observer, Sink<std::string_view> take,
                    const Wait& wait) {
  while (true) {
    NK_ASSIGN_OR_RETURN(const Frame frame, ReadFrame(socket, wait));
    ByteReader reader(frame.bytes);
    switch (frame.kind) {
      case Frame::Kind::kBegin: {
        const std::string_view stage = reader.String();
        const uint64_t total = reader.Varint();
        observer.Begin(stage, total, static_cast<Observer::Unit>(reader.Varint()));
        break;
      }
      case Frame::Kind::kAdvance:
        observer.Advance(reader.Varint());
        break;
      case Frame::Kind::kNote:
        observer.Note(frame.bytes);
        break;
      case Frame::Kind::kProblem:
        observer.Problem(BadInput("{}", frame.bytes));
        break;
      case Frame::Kind::kOutput:
        NK_RETURN_IF_ERROR(take(frame.bytes));
        break;
      default: {
        const auto code = static_cast<absl::StatusCode>(reader.Varint());
        return {code, std::string(reader.rest())};
      }
    }
  }
}

}  // namespace

void ReadRequest::Declare(Fields& fields) {
  DeclareKeptFields(fields, &documents.options);
  DeclareVectorField(fields, &documents.options.vector_field);
  documents.Declare(fields);
}

void ReadOrder::Declare(Fields& fields) {
  ReadRequest::Declare(fields);
  fields.Add("dimensions", &dimensions, "The length of the index's vectors");
}

void WithdrawLocal(Fields& fields) {
  fields.Withdraw(
      [](const Field& field) { return field.local || field.type == Field::Type::kPath; });
}

std::string LinesAsArray(std::string_view lines) {
  std::string array = fmt::format("[{}]", lines.substr(0, lines.rfind('\n')));
  std::ranges::replace(array, '\n', ',');
  return array;
}

void TaskReport::Begin(std::string_view stage, uint64_t total, Unit unit) {
  const std::lock_guard lock(mutex_);
  stage_ = stage;
  unit_ = unit;
  total_ = total;
  done_ = 0;
}

void TaskReport::Advance(uint64_t amount) {
  const std::lock_guard lock(mutex_);
  done_ += amount;
}

std::string TaskReport::Progress() const {
  const std::lock_guard lock(mutex_);
  JsonWriter json;
  json.BeginObject().Field("stage", stage_).Field("done", done_).Field("total", total_);
  return std::string(
      json.Field("unit", unit_ == Unit::kBytes ? "bytes" : "items").EndObject().text());
}

void TaskReport::Keep(std::string_view message, Messages& messages) {
  const std::lock_guard lock(mutex_);
  if (messages.first.size() < kMostMessages) {
    messages.first.push_back(Abridge(EscapeName(message), kMostMessageBytes));
  } else {
    ++messages.more;
  }
}

std::string TaskReport::AsJson(const Messages& messages) const {
  const std::lock_guard lock(mutex_);
  JsonWriter json;
  json.BeginArray();
  for (const std::string& message : messages.first) json.Value(message);
  if (messages.more > 0) json.Value(fmt::format("and {} more.", messages.more));
  return std::string(json.EndArray().text());
}

absl::Status TaskRunner::Run(const Task& task, Observer& observer, Sink<std::string_view> take,
                             absl::FunctionRef<bool()> cancelled) const {
  const std::string scratch = data_.NewTemporaryPath();
  NK_RETURN_IF_ERROR(MakeFolder(scratch));
  const absl::Cleanup remove = [&] { RemoveAll(scratch).IgnoreError(); };
  File socket, other_end;
  NK_RETURN_IF_ERROR(MakeSocketPair(socket, other_end, /*blocking=*/true));
  // A library's last words may quote a document, so they stay out of the log.
  NK_ASSIGN_OR_RETURN(const File nowhere, File::Open("/dev/null", O_WRONLY));
  Child child;
  const uint64_t processor_seconds = settings_.job_seconds * sysconf(_SC_NPROCESSORS_ONLN);
  const int error =
      child.Start({program_, std::string(kChildFlag)},
                  {other_end.descriptor(), nowhere.descriptor(), nowhere.descriptor()},
                  {settings_.job_memory, processor_seconds});
  if (error != 0) return absl::InternalError(SystemError(program_, "run", error).message());
  other_end = File();

  // The child touches no upload before it has this, and by now its limits are set.
  std::string order;
  for (const std::string* part :
       {&task.kind, &task.options, &task.uploads, &task.output, &task.index, &scratch}) {
    PutString(order, *part);
  }
  WriteFrame(socket, Frame::Kind::kTask, order).IgnoreError();  // The read fails too.
  const Clock::time_point deadline = Clock::now() + std::chrono::seconds(settings_.job_seconds);
  const absl::Status status = Listen(socket, observer, take, [&]() -> absl::Status {
    for (pollfd watched = {socket.descriptor(), POLLIN, 0}; watched.revents == 0;
         poll(&watched, 1, kCheckEveryMilliseconds)) {
      if (cancelled()) return absl::CancelledError();
      if (Clock::now() < deadline) continue;
      return absl::DeadlineExceededError(
          fmt::format("the files took longer than the limit of {} s. Send fewer at once.",
                      settings_.job_seconds));
    }
    return absl::OkStatus();
  });
  if (!absl::IsAborted(status)) return status;
  return BadInput(
      "the process that read the files failed, or ran out of memory. Send fewer at once, to find "
      "which one it cannot read.");
}

}  // namespace nearkin::server
