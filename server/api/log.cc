#include "server/api/log.h"

#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <thread>
#include <utility>

#include "server/data/data_folder.h"

namespace nearkin::server {

struct Log::Shared {
  void Run() {
    for (std::unique_lock lock(mutex);; lock.lock()) {
      writing = false;
      changed.notify_all();
      changed.wait(lock, [&] { return !lines.empty(); });
      std::string text = std::exchange(lines, {});
      if (dropped > 0) text += fmt::format("{} lines were dropped\n", std::exchange(dropped, 0));
      writing = true;
      lock.unlock();
      std::fwrite(text.data(), 1, text.size(), stderr);
    }
  }

  std::mutex mutex;
  std::condition_variable changed;
  std::string lines;
  uint64_t dropped = 0;
  bool writing = false;
};

Log::Log() : shared_(std::make_shared<Shared>()) {
  std::thread([shared = shared_] { shared->Run(); }).detach();
}

Log::~Log() {
  std::unique_lock lock(shared_->mutex);
  shared_->changed.wait_for(lock, std::chrono::seconds(1),
                            [&] { return shared_->lines.empty() && !shared_->writing; });
}

void Log::Write(std::string_view line) {
  constexpr size_t kMostWaitingBytes = 1 << 20;
  std::string whole = fmt::format("{} {}", Timestamp(), line);
  for (char& c : whole) c = static_cast<unsigned char>(c) < ' ' ? '?' : c;
  const std::lock_guard lock(shared_->mutex);
  if (shared_->lines.size() < kMostWaitingBytes) {
    shared_->lines.append(whole).push_back('\n');
  } else {
    ++shared_->dropped;
  }
  shared_->changed.notify_all();
}

}  // namespace nearkin::server
