// Times an open index under the loads of a service, with no network between. It adds to INDEX.
//
//   open_index INDEX QUERIES NEW
//
// Each load runs for a few seconds, and prints its calls a second and their times. NEW has the
// texts to add, and a load ends early when they run out.
#include "service/index/open_index.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <functional>
#include <mutex>
#include <thread>

#include "bench/harness.h"

namespace nearkin {
namespace {

using Clock = std::chrono::steady_clock;
constexpr std::chrono::seconds kLoadTime(4);

struct Clients {
  const char* name;
  int threads;
  std::function<bool()> call;  // False when there is nothing left to do.
  std::vector<double> milliseconds;
};

void Load(std::string_view title, std::vector<Clients> kinds) {
  const Clock::time_point start = Clock::now();
  std::atomic<bool> going = true;
  std::mutex mutex;
  std::vector<std::jthread> threads;
  const auto client = [&](Clients& kind) {
    std::vector<double> times;
    for (Clock::time_point last = Clock::now(); going;) {
      const bool done = kind.call();
      const Clock::time_point now = Clock::now();
      if (done) times.push_back(std::chrono::duration<double, std::milli>(now - last).count());
      if (!done || now > start + kLoadTime) going = false;
      last = now;
    }
    const std::lock_guard lock(mutex);
    kind.milliseconds.insert(kind.milliseconds.end(), times.begin(), times.end());
  };
  for (Clients& kind : kinds) {
    for (int i = 0; i < kind.threads; ++i) threads.emplace_back(client, std::ref(kind));
  }
  threads.clear();
  const double seconds = std::chrono::duration<double>(Clock::now() - start).count();
  for (Clients& kind : kinds) {
    std::vector<double>& times = kind.milliseconds;
    if (times.empty()) continue;
    std::ranges::sort(times);
    fmt::print("{:<16}{:>3} x {:<14}{:>8.0f}/s  p50 {:.2f} ms  p99 {:.2f} ms  most {:.1f} ms\n",
               title, kind.threads, kind.name, static_cast<double>(times.size()) / seconds,
               times[times.size() / 2], times[times.size() * 99 / 100], times.back());
  }
}

void Run(OpenIndex& index, const std::vector<std::string>& queries,
         const std::vector<std::string>& texts) {
  std::atomic<size_t> asked = 0;
  std::atomic<size_t> matches = 0;
  const auto query = [&] {
    Workers alone(1);
    BorrowedSearcher searcher = index.Borrow({}).value();
    if (!searcher->Ask("", queries[asked++ % queries.size()]).ok()) std::abort();
    matches += std::move(searcher).Finish(alone).value()[0].matches.size();
    return true;
  };
  const auto apply = [&](Write write) {
    Workers alone(1);
    Observer quiet;
    return index.Apply(std::move(write), alone, quiet).value();
  };
  std::atomic<size_t> added = 0;
  const auto add = [&](const std::optional<SearchOptions>& unless_near) {
    const size_t i = added++;
    if (i >= texts.size()) return false;
    const std::string id = std::to_string(i);
    apply({.add = {{.label = "new", .id = id, .text = texts[i], .fields = R"({"lang":"en"})"}},
           .unless_near = unless_near});
    return true;
  };
  const auto add_any = [&] { return add(std::nullopt); };
  std::atomic<size_t> removed = 0;
  const auto remove = [&] {
    const std::string id = std::to_string(removed++);
    return apply({.remove = {{"new", id}}}).removed > 0;
  };

  const std::pair<const char*, std::vector<Clients>> loads[] = {
      {"just opened", {{"query", 2, query}}},
      {"queries", {{"query", 2, query}}},
      {"one writer", {{"query", 2, query}, {"add", 1, add_any}}},
      {"writers", {{"add", 16, add_any}}},
      {"unless near", {{"add", 16, [&] { return add(SearchOptions()); }}}},
      {"both", {{"query", 2, query}, {"add", 16, add_any}}},
      {"erasing", {{"query", 1, query}, {"remove", 16, remove}}}};
  for (const auto& [title, kinds] : loads) {
    Load(title, kinds);
    index.Rest();
  }
  fmt::print("{:.2f} matches a query; {} documents at the end\n",
             static_cast<double>(matches) / static_cast<double>(asked), index.Size().value());
}

}  // namespace
}  // namespace nearkin

int main(int argc, char** argv) {
  if (argc != 4) {
    fmt::print(stderr, "usage: open_index INDEX QUERIES NEW\n");
    return 2;
  }
  nearkin::Run(*nearkin::OpenIndex::Open({argv[1]}).value(), nearkin::ReadTexts(argv[2]).value(),
               nearkin::ReadTexts(argv[3]).value());
}
