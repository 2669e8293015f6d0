#include "core/platform/machine.h"

#include <fmt/format.h>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace nearkin {

uint64_t UsableMemory(const std::string& root) {
  uint64_t least = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  std::ifstream groups(root + "/proc/self/cgroup");
  // A line is "0::/PATH" in version 2 of control groups, and "N:memory:/PATH" in version 1.
  for (std::string number, kind, path; std::getline(groups, number, ':') &&
                                       std::getline(groups, kind, ':') &&
                                       std::getline(groups, path);) {
    if (!kind.empty() && kind != "memory") continue;
    const char* const name = kind.empty() ? "memory.max" : "memory.limit_in_bytes";
    for (path += '/'; !path.empty(); path.pop_back()) {
      if (path.back() != '/') continue;
      std::ifstream file(fmt::format("{}/sys/fs/cgroup/{}{}{}", root, kind, path, name));
      // It holds "max" where there is no limit.
      if (uint64_t limit = 0; file >> limit) least = std::min(least, limit);
    }
  }
  return least;
}

uint64_t ResidentMemory() {
  uint64_t mapped = 0, resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

void YieldMemoryFirst() { std::ofstream("/proc/self/oom_score_adj") << 1000; }

void PreferHugePages(void* block, size_t bytes) { madvise(block, bytes, MADV_HUGEPAGE); }

void KeepFreedMemory() {
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 8 << 20);
}

void ReturnFreedMemory() { malloc_trim(0); }

std::string BootId() {
  std::string id = "unknown";
  std::ifstream("/proc/sys/kernel/random/boot_id") >> id;
  return id;
}

}  // namespace nearkin
