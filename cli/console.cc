#include "cli/console.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "cli/command_line.h"
#include "cli/formatting.h"
#include "service/spelling.h"

namespace nearkin {
namespace {

constexpr size_t kOutputBuffer = 64 << 10;
constexpr std::chrono::milliseconds kRedrawEvery(150);
constexpr int kBarWidth = 20;

std::string_view Environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool TakesEscapes(int descriptor) { return isatty(descriptor) && Environment("TERM") != "dumb"; }

}  // namespace

Console::Console(int out, int err)
    : out_(fcntl(out, F_DUPFD_CLOEXEC, 3), "standard output"),
      err_(fcntl(err, F_DUPFD_CLOEXEC, 3), "standard error"),
      terminal_(isatty(out)),
      colour_(TakesEscapes(out) && Environment("NO_COLOR").empty()),
      show_progress_(TakesEscapes(err)) {}

int Console::width() const {
  winsize size{};
  return ioctl(out_.descriptor(), TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 100;
}

absl::Status Console::Print(std::string_view text) {
  pending_.append(text);
  return terminal_ || pending_.size() >= kOutputBuffer ? Flush() : absl::OkStatus();
}

absl::Status Console::Flush() {
  const std::lock_guard lock(mutex_);
  if (terminal_) EraseBar();
  absl::Status status = out_.Write(pending_);
  closed_ |= !status.ok() && errno == EPIPE;
  pending_.clear();
  return status;
}

absl::Status Console::PrintAside(std::string_view text) {
  NK_RETURN_IF_ERROR(Flush());
  const std::lock_guard lock(mutex_);
  EraseBar();
  return err_.Write(text);
}

void Console::Note(std::string_view message) {
  const std::lock_guard lock(mutex_);
  EraseBar();
  err_.Write(fmt::format("nearkin: {}\n", Printable(SpellFields(message, SpellAsFlag))))
      .IgnoreError();
}

void Console::Problem(const absl::Status& problem) {
  Note(Message(problem));
  const std::lock_guard lock(mutex_);
  ++problems_;
}

void Console::Begin(std::string_view stage, uint64_t total, Unit unit) {
  const std::lock_guard lock(mutex_);
  if (stage_.empty()) drawn_ = Clock::now();  // A quick job shows no bar at all.
  stage_ = stage;
  total_ = total;
  unit_ = unit;
  done_ = 0;
  began_ = Clock::now();
}

void Console::Advance(uint64_t amount) {
  if (!show_progress_) return;
  const std::lock_guard lock(mutex_);
  done_ += amount;
  DrawBar();
}

void Console::Recognized(uint64_t done, uint64_t met) {
  if (!show_progress_) return;
  const std::lock_guard lock(mutex_);
  pictures_done_ = done;
  pictures_met_ = met;
  DrawBar();
}

void Console::DrawBar() {
  const bool recognizing = pictures_done_ < pictures_met_;
  const Clock::time_point now = Clock::now();
  if (stage_.empty() || (done_ == 0 && !recognizing) || now - drawn_ < kRedrawEvery) return;
  drawn_ = now;
  const double seconds = std::chrono::duration<double>(now - began_).count();
  const auto show = unit_ == Unit::kBytes ? FormatBytes : FormatCount;
  const auto done = static_cast<double>(done_);
  std::string line =
      fmt::format("{}  {}/s", show(done_), show(static_cast<uint64_t>(done / seconds)));
  if (total_ > 0 && done_ > 0) {
    const double share = std::min(1.0, done / static_cast<double>(total_));
    line = fmt::format("[{:<{}}] {:3.0f}%  {}  {} left",
                       std::string(static_cast<size_t>(share * kBarWidth), '#'), kBarWidth,
                       100 * share, line, FormatDuration(seconds / share - seconds));
  }
  if (recognizing) {
    const std::string pages =
        fmt::format("OCR: {} of {} pages and pictures", pictures_done_, pictures_met_);
    line = total_ > 0 ? fmt::format("{:3.0f}%  {}", 100 * done / static_cast<double>(total_), pages)
                      : pages;
  }
  err_.Write(fmt::format("\r{} {}\x1b[K", stage_, line)).IgnoreError();
  bar_showing_ = true;
}

void Console::EndProgress() {
  const std::lock_guard lock(mutex_);
  EraseBar();
  stage_.clear();
}

void Console::EraseBar() {
  if (std::exchange(bar_showing_, false)) err_.Write("\r\x1b[K").IgnoreError();
}

}  // namespace nearkin
