#include "core/platform/machine.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace nearkin {

uint64_t UsableMemory() {
  const uint64_t present = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  uint64_t allowed = 0;  // The file holds "max" where there is no limit.
  return std::ifstream("/sys/fs/cgroup/memory.max") >> allowed ? std::min(present, allowed)
                                                               : present;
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
