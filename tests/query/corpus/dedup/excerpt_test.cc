#include "query/corpus/dedup/excerpt.h"

#include "tests/support/testing.h"

namespace nearkin {
namespace {

TEST(Excerpt, ShowsOrCountsEveryWordInOrderAndAShortTextWhole) {
  Random random(1);
  Analyzer analyzer, of_part;
  for (int round = 0; round < 200; ++round) {
    const auto size = static_cast<uint32_t>(1 + random.Below(round % 10 == 0 ? 9000 : 300));
    const std::string text = "«" + Prose(random, size) + "».";
    std::vector<Span> marks;
    std::vector<bool> marked(size);
    for (uint32_t at = random.Below(50); at < size; at += 1 + random.Below(150)) {
      marks.push_back({at, std::min<uint32_t>(size, at + 1 + random.Below(round % 4 ? 5 : 3000))});
      for (; at < marks.back().end; ++at) marked[at] = true;
    }
    analyzer.Analyze(text, Analyzer::Detail::kOffsets);
    const Excerpt excerpt = MakeExcerpt(text, analyzer, marks);

    size_t word = 0;
    std::string shown;
    for (const Excerpt::Part& part : excerpt.parts) {
      ASSERT_EQ(std::count(marked.begin() + word, marked.begin() + word + part.hidden_words, true),
                part.hidden_marked);
      word += part.hidden_words;
      shown += part.text;
      of_part.Analyze(part.text);
      for (const uint64_t hash : of_part.words()) {
        ASSERT_EQ(hash, analyzer.words()[word]);
        ASSERT_EQ(part.marked, marked[word++]);
      }
      ASSERT_TRUE(part.hidden_marked == 0 || excerpt.marked_words > 1250 || size > 2500);
    }
    ASSERT_EQ(word, size);
    ASSERT_TRUE(size >= 60 || shown == text);
  }
}

}  // namespace
}  // namespace nearkin
