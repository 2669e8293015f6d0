// The machine's memory, and which start of it this is.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace nearkin {

// The machine's memory in bytes, or the limit of the container, service or batch job that this
// process is in, if that is lower. `root` is empty but in tests.
uint64_t UsableMemory(const std::string& root = "");

// What this process holds of it.
uint64_t ResidentMemory();

// When the machine runs out of memory, this process and its children are the first to be killed.
void YieldMemoryFirst();

// A hint for a block from mmap.
void PreferHugePages(void* block, size_t bytes);

// Lets malloc keep a few freed megabytes. By default it hands them back to the kernel each time a
// task frees its buffers. This affects the whole process, so it is for main() to call.
void KeepFreedMemory();

// Hands the kernel what has been freed, which malloc otherwise keeps for each thread apart.
void ReturnFreedMemory();

// Differs after each restart of the machine.
std::string BootId();

}  // namespace nearkin
