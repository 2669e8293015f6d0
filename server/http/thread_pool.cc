#include "server/http/thread_pool.h"

#include <utility>

namespace nearkin::server {

void ThreadPool::Post(std::function<void()> work) {
  std::unique_lock lock(mutex_);
  if (finished_) {
    lock.unlock();
    return work();
  }
  queue_.push_back(std::move(work));
  if (queue_.size() > idle_ && threads_.size() < most_threads_)
    threads_.emplace_back(&ThreadPool::Work, this);
  lock.unlock();
  posted_.notify_one();
}

size_t ThreadPool::waiting() {
  const std::lock_guard lock(mutex_);
  return queue_.size();
}

void ThreadPool::Finish() {
  if (const std::lock_guard lock(mutex_); std::exchange(finished_, true)) return;
  posted_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void ThreadPool::Work() {
  for (std::unique_lock lock(mutex_);; lock.lock()) {
    ++idle_;
    posted_.wait(lock, [&] { return finished_ || !queue_.empty(); });
    --idle_;
    if (queue_.empty()) return;
    const std::function<void()> work = std::move(queue_.front());
    queue_.pop_front();
    lock.unlock();
    work();
  }
}

}  // namespace nearkin::server
