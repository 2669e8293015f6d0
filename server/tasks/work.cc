#include "server/tasks/work.h"

namespace nearkin::server {

absl::Status Parent::Send(Frame::Kind kind, std::string_view bytes) {
  const std::lock_guard lock(mutex_);
  return WriteFrame(socket_, kind, bytes);
}

void Parent::Begin(std::string_view stage, uint64_t total, Unit unit) {
  std::string bytes;
  PutString(bytes, stage);
  PutVarint(bytes, total);
  PutVarint(bytes, static_cast<uint64_t>(unit));
  Send(Frame::Kind::kBegin, bytes).IgnoreError();
}

void Parent::Advance(uint64_t amount) {
  std::string bytes;
  PutVarint(bytes, amount);
  Send(Frame::Kind::kAdvance, bytes).IgnoreError();
}

std::vector<Input> Work::Inputs(std::string_view field) const {
  std::vector<Input> inputs;
  for (const UploadedFile& file : files) {
    if (file.field == field) inputs.push_back(file.input);
  }
  return inputs;
}

}  // namespace nearkin::server
