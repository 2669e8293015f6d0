// What most tests need: status assertions, a scratch folder, and made-up text.
#pragma once

#include <gtest/gtest.h>

#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/hash.h"
#include "core/base/observer.h"
#include "core/base/status.h"

#define ASSERT_OK(expression) ASSERT_EQ(::nearkin::StatusOf(expression), absl::OkStatus())
#define EXPECT_OK(expression) EXPECT_EQ(::nearkin::StatusOf(expression), absl::OkStatus())
// The expression fails, with `words` in its message.
#define EXPECT_ERROR(expression, words)              \
  EXPECT_PRED_FORMAT2(::testing::IsSubstring, words, \
                      std::string(::nearkin::Message(::nearkin::StatusOf(expression))))

namespace nearkin {

inline absl::Status StatusOf(const absl::Status& status) { return status; }
template <typename T>
absl::Status StatusOf(const absl::StatusOr<T>& result) {
  return result.status();
}

// The value; an error is thrown, which fails the test with its message.
template <typename T>
T Must(absl::StatusOr<T> result) {
  return std::move(result).value();
}

// A new folder, removed with all in it at the end.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  ~Scratch();

  const std::string& root() const { return root_; }
  std::string Path(std::string_view name) const { return root_ + "/" + std::string(name); }
  // Makes any folders in `name`, and returns the file's path.
  std::string Write(std::string_view name, std::string_view bytes) const;
  std::string Read(std::string_view name) const;

 private:
  std::string root_;
};

// Keeps the message of each problem.
class ProblemLog : public Observer {
 public:
  void Problem(const absl::Status& problem) override;

  std::vector<std::string> messages;

 private:
  std::mutex mutex_;
};

// Made-up words of five to nine letters, which no other call is likely to repeat.
std::vector<std::string> RandomWords(Random& random, size_t count);
std::string Join(const std::vector<std::string>& words);
inline std::string Prose(Random& random, size_t words) { return Join(RandomWords(random, words)); }

}  // namespace nearkin
