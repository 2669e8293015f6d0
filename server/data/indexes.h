// Each user's indexes, and which of them are open. The folders are the only list of them.
#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "indexer/parameters.h"
#include "server/data/accounts.h"

namespace nearkin {
class OpenIndex;
}

namespace nearkin::server {

struct ServedIndex {
  using TimePoint = std::chrono::steady_clock::time_point;

  std::string path;
  std::shared_ptr<OpenIndex> index;
  IndexParameters parameters;  // When it was opened. What they say of vectors never changes.
  std::atomic<TimePoint> last_used;
  // Until then its queries stay off the event loops, since one of them has just been slow.
  std::atomic<TimePoint> slow_until;
};

// Thread-safe.
class Indexes {
 public:
  static constexpr size_t kMostForUser = 1000;
  // Bands times their rows. Each is work for every document and query.
  static constexpr int64_t kMostHashes = 20'000;

  explicit Indexes(const DataFolder& data) : data_(data) {}
  ~Indexes() { CloseIdle({}); }

  // These two never wait. The first gives null unless the index is open.
  std::shared_ptr<ServedIndex> FindOpen(const User& user, std::string_view name);
  absl::StatusOr<std::string> PathOf(const User& user, std::string_view name) const;

  absl::StatusOr<std::shared_ptr<ServedIndex>> Open(const User& user, std::string_view name);
  // Gives whether it is new. If it is there with other options, the error is kAlreadyExists.
  absl::StatusOr<bool> Create(const User& user, std::string_view name, IndexOptions options);
  absl::Status Erase(const User& user, std::string_view name);
  std::vector<std::string> Names(const User& user) const;
  size_t open_count();

  // Closes those that have not been used for so long, and those whose folder is gone.
  void CloseIdle(std::chrono::seconds idle);

 private:
  using Key = std::pair<int64_t, std::string>;  // The user's id, and the name.

  const DataFolder& data_;
  const LazyModel model_;    // One for all the indexes that keep what their texts mean.
  std::mutex change_mutex_;  // Held to open, close, create or erase one.
  std::mutex open_mutex_;    // Held only to look at or change the map.
  std::map<Key, std::shared_ptr<ServedIndex>> open_;
};

}  // namespace nearkin::server
