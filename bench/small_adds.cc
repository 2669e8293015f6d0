// Adds documents to a new index one at a time, each in a commit of its own.
//
//   small_adds INDEX COUNT
//
// Prints the cost of an add, and then the segments, the files and the time to find an id.
#include <chrono>
#include <ctime>
#include <filesystem>

#include "core/base/hash.h"
#include "indexer/indexer.h"

namespace nearkin {
namespace {

double CpuMicroseconds() { return 1e6 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

absl::Status Run(const IndexFolder& folder, int count) {
  Workers workers(1);
  Observer quiet;
  Random random(1);
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < count; ++i) {
    std::string text;
    for (int word = 0; word < 300; ++word) text += fmt::format("w{} ", random.Below(50'000));
    NK_ASSIGN_OR_RETURN(const auto indexer, Indexer::Open(folder, {}, false, workers, quiet));
    NK_RETURN_IF_ERROR(indexer->Add({{{.id = std::to_string(i), .text = text}}}));
    NK_RETURN_IF_ERROR(indexer->Finish());
  }
  const std::chrono::duration<double, std::milli> wall = std::chrono::steady_clock::now() - start;
  const double added = CpuMicroseconds();
  fmt::print("an add: {:.1f} ms, {:.1f} ms of CPU\n", wall.count() / count, added / 1000 / count);

  NK_ASSIGN_OR_RETURN(const auto index, Snapshot::Open(folder));
  const double opened = CpuMicroseconds();
  DocumentReader reader(*index);
  for (int i = 0; i < count; ++i) NK_RETURN_IF_ERROR(reader.Find("", std::to_string(i)).status());
  fmt::print("{} segments, {} files; CPU to open: {:.0f} us, to find and read an id: {:.1f} us\n",
             index->manifest().segments.size(),
             std::ranges::distance(std::filesystem::directory_iterator(folder.database())),
             opened - added, (CpuMicroseconds() - opened) / count);
  return absl::OkStatus();
}

}  // namespace
}  // namespace nearkin

int main(int argc, char** argv) {
  const absl::Status status = argc == 3 ? nearkin::Run({argv[1]}, std::stoi(argv[2]))
                                        : nearkin::BadRequest("usage: small_adds INDEX COUNT");
  if (!status.ok()) fmt::print(stderr, "{}\n", nearkin::Message(status));
  return status.ok() ? 0 : 2;
}
