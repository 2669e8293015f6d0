#include "core/platform/machine.h"

#include "tests/support/testing.h"

namespace nearkin {
namespace {

TEST(UsableMemory, IsTheLowestLimitOfTheGroupsAroundTheProcess) {
  const Scratch root;
  const uint64_t present = UsableMemory(root.root());
  EXPECT_GT(present, 100'000'000);

  root.Write("proc/self/cgroup", "0::/jobs/job:7/step\n");
  root.Write("sys/fs/cgroup/jobs/job:7/step/memory.max", "max\n");
  root.Write("sys/fs/cgroup/jobs/other/memory.max", "1000\n");
  EXPECT_EQ(UsableMemory(root.root()), present);
  root.Write("sys/fs/cgroup/memory.max", "9000\n");
  EXPECT_EQ(UsableMemory(root.root()), 9000);
  root.Write("sys/fs/cgroup/jobs/job:7/memory.max", "5000\n");
  root.Write("sys/fs/cgroup/jobs/memory.max", "7000\n");
  EXPECT_EQ(UsableMemory(root.root()), 5000);
}

TEST(UsableMemory, HeedsTheFirstVersionOfControlGroups) {
  const Scratch root;
  root.Write("proc/self/cgroup", "5:pids:/other\n4:memory:/docker/abc\n0::/\n");
  root.Write("sys/fs/cgroup/memory/other/memory.limit_in_bytes", "1000\n");
  // A container is shown its own group as the top one.
  root.Write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9000\n");
  EXPECT_EQ(UsableMemory(root.root()), 9000);
  root.Write("sys/fs/cgroup/memory/docker/abc/memory.limit_in_bytes", "5000\n");
  EXPECT_EQ(UsableMemory(root.root()), 5000);
}

}  // namespace
}  // namespace nearkin
