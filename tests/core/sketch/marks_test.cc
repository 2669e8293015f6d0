#include "core/sketch/marks.h"

#include <set>
#include <vector>

#include "core/base/hash.h"
#include "tests/support/targets.h"

namespace nearkin {
namespace {

TEST(Marks, AreCountedAsBySearchAndRoughlyNeverAsFewer) {
  Random random(1);
  for (int round = 0; round < 200; ++round) {
    std::vector<uint64_t> shingles(1 + random.Below(300));
    std::set<Mark> held;
    for (uint64_t& shingle : shingles) held.insert(shingle = random.Next());
    std::vector<Mark> others(random.Below(200));
    uint64_t shared = 0;
    for (Mark& other : others) {
      other =
          random.Below(4) > round % 4U ? shingles[random.Below(shingles.size())] : random.Next();
      shared += held.count(other);
    }
    MarkTable table;
    table.Assign(shingles);
    EXPECT_EQ(table.MostShared<Mark>(others), shared);
    OnEveryTarget([&] {
      EXPECT_GE(table.RoughlyShared(others), shared);
      EXPECT_LE(table.RoughlyShared(others), others.size());
    });
  }
}

}  // namespace
}  // namespace nearkin
