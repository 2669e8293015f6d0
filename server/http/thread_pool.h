// Threads for the work that must not hold an event loop up.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace nearkin::server {

// Thread-safe. Threads start as they are needed.
class ThreadPool {
 public:
  explicit ThreadPool(size_t most_threads) : most_threads_(most_threads) {}
  ~ThreadPool() { Finish(); }

  void Post(std::function<void()> work);
  // What has been posted and not yet begun.
  size_t waiting();
  // Waits for all that has been posted. Later work is done by whoever posts it.
  void Finish();

 private:
  void Work();

  const size_t most_threads_;
  std::mutex mutex_;  // Guards what follows.
  std::condition_variable posted_;
  std::deque<std::function<void()>> queue_;
  std::vector<std::thread> threads_;
  size_t idle_ = 0;
  bool finished_ = false;
};

}  // namespace nearkin::server
