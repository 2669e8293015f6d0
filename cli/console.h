// Standard output for results; standard error for messages and progress.
#pragma once

#include <chrono>
#include <mutex>
#include <string>
#include <string_view>

#include "core/base/observer.h"
#include "core/base/status.h"
#include "storage/files/file.h"

namespace nearkin {

// Print() and Flush() are for one thread at a time; the rest is thread-safe.
class Console : public Observer {
 public:
  // Uses copies of the descriptors.
  Console(int out, int err);

  // Whether results go to a terminal, and may be coloured there.
  bool terminal() const { return terminal_; }
  bool colour() const { return colour_; }
  int results_descriptor() const { return out_.descriptor(); }
  // The terminal's columns, or 100.
  int width() const;

  // Buffered. Pass users' text through Printable() first.
  absl::Status Print(std::string_view text);
  absl::Status Flush();
  // For a result when standard output is taken: it goes to standard error.
  absl::Status PrintAside(std::string_view text);

  void Note(std::string_view message) override;
  void Begin(std::string_view stage, uint64_t total, Unit unit) override;
  void Advance(uint64_t amount) override;
  void Recognized(uint64_t done, uint64_t met) override;
  void Problem(const absl::Status& problem) override;
  void EndProgress();
  // Whether whoever reads the results has gone, as `head` does.
  bool closed() const { return closed_; }
  uint64_t problems() const { return problems_; }

 private:
  using Clock = std::chrono::steady_clock;

  void DrawBar();
  void EraseBar();

  File out_;
  File err_;
  bool terminal_;
  bool colour_;
  bool show_progress_;
  std::string pending_;
  bool closed_ = false;

  std::mutex mutex_;  // Guards err_ and what follows.
  uint64_t problems_ = 0;
  std::string stage_;
  Unit unit_ = Unit::kBytes;
  uint64_t total_ = 0;
  uint64_t done_ = 0;
  uint64_t pictures_done_ = 0, pictures_met_ = 0;
  Clock::time_point began_;
  Clock::time_point drawn_;
  bool bar_showing_ = false;
};

}  // namespace nearkin
