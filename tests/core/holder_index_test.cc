#include "core/holder_index.h"

#include <algorithm>

#include "core/similarity.h"
#include "tests/support/targets.h"
#include "tests/support/testing.h"

namespace nearkin {
namespace {

// Shingles from the very common to the rare, so that lists are bitmaps, ids, and both.
std::vector<uint64_t> SkewedSet(Random& random, size_t size) {
  std::vector<uint64_t> shingles;
  for (size_t i = 0; i < size; ++i) shingles.push_back(Mix(random.Below(8 << random.Below(12))));
  const ShingleSet set(shingles);
  return {set.hashes().begin(), set.hashes().end()};
}

TEST(HolderIndex, MissesNoSetThatHoldsEnoughOnEveryTarget) {
  Random random(1);
  HolderIndex index;
  std::vector<std::vector<uint64_t>> sets;
  for (uint32_t id = 0; id < 2300; ++id) {
    sets.push_back(SkewedSet(random, id % 200 == 0 ? 2000 : 1 + random.Below(40)));
    index.Insert(id, sets[id]);
  }
  size_t matches = 0;
  size_t needless = 0;
  OnEveryTarget([&] {
    for (int i = 0; i < 30; ++i) {
      const std::vector<uint64_t>& query = sets[i == 0 ? 200 : random.Below(sets.size())];
      const size_t least = 1 + query.size() * random.Below(10) / 10;
      const uint32_t begin = random.Below(2) * random.Below(1500);
      const uint32_t end = begin + random.Below(3000);
      std::vector<uint32_t> found;
      index.Search(query, least, begin, end, [&](uint32_t id) {
        EXPECT_TRUE(id >= begin && id < end && (found.empty() || id > found.back()));
        found.push_back(id);
        return false;
      });
      for (uint32_t id = begin; id < std::min<size_t>(end, sets.size()); ++id) {
        const bool match = CountShared(query, sets[id]) >= least;
        const bool given = std::ranges::binary_search(found, id);
        EXPECT_TRUE(given || !match);
        matches += match;
        needless += given && !match;
      }
    }
  });
  EXPECT_GT(matches, 1000U);
  EXPECT_LT(needless, matches / 10);
}

}  // namespace
}  // namespace nearkin
