#include <algorithm>
#include <numeric>
#include <tuple>

#include "indexer/input/streams/memory.h"
#include "query/corpus/dedup/component_join.h"
#include "query/corpus/dedup/dedup.h"
#include "tests/support/corpus.h"
#include "tests/support/testing.h"

namespace nearkin {
namespace {

// The contained text, the containing one, and their similarity.
using Matches = std::vector<std::tuple<size_t, size_t, double>>;

constexpr Measure kContainment = {Metric::kContainment};
constexpr size_t kShinglesOfThirteenWords = 9;

Matches Exhaustive(const std::vector<std::string>& texts, double threshold, bool greedy,
                   bool largest_first = true) {
  const std::vector<PlainShingles> plain(texts.begin(), texts.end());
  std::vector<size_t> order(texts.size());
  std::iota(order.begin(), order.end(), 0);
  if (largest_first)
    std::ranges::stable_sort(order, std::greater(), [&](size_t i) { return plain[i].size(); });
  std::vector<size_t> kept;
  Matches matches;
  for (const size_t each : order) {
    const Measure measure =
        plain[each].size() < kShinglesOfThirteenWords ? Measure() : kContainment;
    bool stays = true;
    for (size_t i = 0; i < kept.size() && stays; ++i) {
      const double similarity = plain[each].SimilarityTo(plain[kept[i]], measure);
      if (similarity < threshold) continue;
      matches.emplace_back(each, kept[i], similarity);
      stays = !greedy;
    }
    if (stays) kept.push_back(each);
  }
  std::ranges::sort(matches);
  return matches;
}

// Forms in which every shingle is common, some of them cut short.
std::vector<std::string> FilledForms(Random& random, size_t count) {
  std::vector<std::string> forms(count);
  for (std::string& form : forms) {
    const uint64_t words = random.Below(8) == 0 ? 5 + random.Below(40) : 48;
    for (uint64_t i = 0; i < words; ++i)
      form += fmt::format("{}w{}x{}", i == 0 ? "" : " ", i, i % 6 == 3 ? random.Below(5) : 0);
  }
  return forms;
}

class Containment : public testing::Test {
 protected:
  Matches Removed(const std::vector<std::string>& texts, DedupOptions options = {}) {
    options.join.measure = kContainment;
    options.join.threshold = options.join.threshold.value_or(0.8);
    Matches matches;
    Must(FindDuplicates(options, {TextsAsInput("", texts)}, workers_, log_, Into(matches)));
    return matches;
  }

  Matches Pairs(const std::vector<std::string>& texts, double threshold) {
    Matches matches;
    EXPECT_OK(FindPairs({.measure = kContainment, .threshold = threshold},
                        {TextsAsInput("", texts)}, workers_, log_, Into(matches)));
    return matches;
  }

  static std::function<absl::Status(const Verdict&)> Into(Matches& matches) {
    return [&matches](const Verdict& verdict) {
      matches.emplace_back(verdict.document.number, verdict.other.number, verdict.similarity);
      return absl::OkStatus();
    };
  }

  Scratch scratch_;
  Workers workers_{2};
  ProblemLog log_;
  Random random_{1};
};

TEST_F(Containment, PairsAndDuplicatesAreThoseOfExhaustiveSearch) {
  for (const auto& texts : {RelatedTexts(random_, 300, 120), FilledForms(random_, 300)}) {
    for (const double threshold : {0.3, 0.8, 1.0}) {
      EXPECT_EQ(Pairs(texts, threshold), Exhaustive(texts, threshold, /*greedy=*/false));
      EXPECT_EQ(Removed(texts, {{.threshold = threshold}}),
                Exhaustive(texts, threshold, /*greedy=*/true));
    }
    EXPECT_EQ(Removed(texts, {.keep = {KeepOrder::By::kFirst}}),
              Exhaustive(texts, 0.8, /*greedy=*/true, /*largest_first=*/false));
  }
}

TEST_F(Containment, AComponentOfSeveralBatchesGivesTheMatchesOfExhaustiveSearch) {
  const std::vector<std::string> forms = FilledForms(random_, 2400);
  EXPECT_EQ(Removed(forms), Exhaustive(forms, 0.8, /*greedy=*/true));
}

TEST_F(Containment, AComponentGivesTheSameMatchesInAnyMemory) {
  const std::vector<std::string> texts = RelatedTexts(random_, 300, 120);
  const JoinOptions options = {.measure = kContainment};
  const TemplateShingles none;
  for (const size_t memory : {60'000, 400'000}) {
    ComponentJoin join(options, none, {0.7, true, memory, scratch_.root()}, workers_);
    size_t next = 0;
    std::string encoded;
    const auto source = [&]() -> absl::StatusOr<std::string_view> {
      encoded.clear();
      if (next < texts.size()) Member{{.number = next}, false, texts[next]}.Encode(encoded);
      ++next;
      return encoded;
    };
    Matches found;
    ASSERT_OK(join.Run(source, [&](const Member& later, const Member& earlier, double value) {
      found.emplace_back(later.origin.number, earlier.origin.number, value);
      return absl::OkStatus();
    }));
    std::ranges::sort(found);
    EXPECT_EQ(found, Exhaustive(texts, 0.7, /*greedy=*/true, /*largest_first=*/false));
  }
}

TEST_F(Containment, EverySentenceOfABookIsFoundInItThoughItComesLast) {
  std::vector<std::string> texts;
  std::string book;
  for (int i = 0; i < 300; ++i)
    book += Prose(random_, 200) + " " + texts.emplace_back(Prose(random_, 13)) + " ";
  texts.push_back(book);
  Matches expected;
  for (size_t i = 0; i < 300; ++i) expected.emplace_back(i, 300, 1);
  EXPECT_EQ(Removed(texts), expected);
}

TEST_F(Containment, NoChainLosesText) {
  const std::string own = Prose(random_, 20);
  const std::string shared = Prose(random_, 100);
  // The first is wholly in the second, which goes for the third. The third lacks those words.
  const std::vector<std::string> texts = {own, own + " " + shared,
                                          shared + " " + Prose(random_, 100)};
  EXPECT_EQ(Removed(texts), (Matches{{1, 2, 96.0 / 116}}));
}

TEST_F(Containment, AVeryShortTextGoesOnlyForItsLike) {
  const std::string letter = Prose(random_, 80) + " thank you very much for your time";
  const std::vector<std::string> texts = {"time", "thank you very much for your time",
                                          letter, "Thank you very much for your time.",
                                          "",     "much for"};
  for (const TextOptions text : {TextOptions{}, TextOptions{.shingle = 1}, TextOptions{.chars = 3}})
    EXPECT_EQ(Removed(texts, {{.text = text}}), (Matches{{3, 1, 1}}));
}

TEST_F(Containment, PairsOfManyExcerptsComeInOrderAcrossWindows) {
  const std::vector<std::string> words = RandomWords(random_, 40);
  std::vector<std::string> texts;
  for (int i = 0; i < 520; ++i)
    texts.push_back(Join({words.begin(), words.begin() + 20 + random_.Below(20)}));
  EXPECT_TRUE(Pairs(texts, 0.8) == Exhaustive(texts, 0.8, /*greedy=*/false));
}

}  // namespace
}  // namespace nearkin
