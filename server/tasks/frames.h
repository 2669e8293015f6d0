// What the server and a task's process send each other: a byte for the kind, a fixed32 size, and
// so many bytes. The server sends one kTask, and the child ends with one kEnd.
#pragma once

#include <string>
#include <string_view>

#include "core/base/bytes.h"
#include "storage/files/file.h"

namespace nearkin::server {

struct Frame {
  enum class Kind : char {
    kTask,     // Task's members and a scratch folder, as strings.
    kBegin,    // The stage as a string, and the total and the unit as varints.
    kAdvance,  // A varint.
    kNote,     // Text, as is the next.
    kProblem,
    kOutput,  // Whatever the task gives.
    kEnd,     // The status's code as a varint, and its message.
  };
  static constexpr size_t kHeadBytes = 5;

  Kind kind;
  std::string bytes;
};

inline absl::Status WriteFrame(File& file, Frame::Kind kind, std::string_view bytes) {
  std::string head(1, static_cast<char>(kind));
  PutFixed<uint32_t>(head, bytes.size());
  NK_RETURN_IF_ERROR(file.Write(head));
  return file.Write(bytes);
}

// `wait` is called before each read, and may fail. The end of the file is kAborted.
template <typename Wait>
absl::StatusOr<Frame> ReadFrame(File& file, const Wait& wait) {
  constexpr uint32_t kMostBytes = 512 << 20;
  const auto fill = [&](std::span<char> rest) -> absl::Status {
    while (!rest.empty()) {
      NK_RETURN_IF_ERROR(wait());
      const size_t read = file.ReadSome(rest).value_or(0);
      if (read == 0) return absl::AbortedError("");
      rest = rest.subspan(read);
    }
    return absl::OkStatus();
  };
  char head[Frame::kHeadBytes];
  NK_RETURN_IF_ERROR(fill(head));
  const auto size = LoadFixed<uint32_t>(head + 1);
  if (size > kMostBytes) return absl::AbortedError("");
  Frame frame = {static_cast<Frame::Kind>(head[0]), std::string(size, '\0')};
  NK_RETURN_IF_ERROR(fill(frame.bytes));
  return frame;
}

}  // namespace nearkin::server
