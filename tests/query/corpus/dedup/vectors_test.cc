#include "tests/support/vectors.h"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "indexer/indexer.h"
#include "indexer/input/streams/memory.h"
#include "indexer/input/streams/memory_vectors.h"
#include "query/corpus/dedup/component_join.h"
#include "query/corpus/dedup/dedup.h"
#include "query/corpus/dedup/stages/stages.h"
#include "tests/support/testing.h"

namespace nearkin {
namespace {

constexpr size_t kDimensions = 45;
constexpr double kSure = 1 - 1e-6;  // A recall at which a test misses nothing.

using Pairs = std::vector<PlainPair>;

void ExpectSame(const Pairs& found, const Pairs& expected) {
  ASSERT_FALSE(expected.empty());
  ASSERT_EQ(found.size(), expected.size());
  for (size_t i = 0; i < found.size(); ++i) {
    ASSERT_EQ(found[i].later, expected[i].later);
    ASSERT_EQ(found[i].earlier, expected[i].earlier);
    ASSERT_NEAR(found[i].cosine, expected[i].cosine, 1e-11);
  }
}

// A text is the place of its vector.
class ListedVectors : public Embedder {
 public:
  explicit ListedVectors(std::vector<Vector> vectors) : vectors_(std::move(vectors)) {}

  uint32_t dimensions() const override { return kDimensions; }
  std::string name() const override { return "list"; }
  std::string fingerprint() const override { return "1"; }
  absl::Status Embed(std::span<const std::string_view> texts, std::span<float> out) const override {
    for (size_t i = 0; i < texts.size(); ++i)
      std::ranges::copy(vectors_[std::stoul(std::string(texts[i]))], &out[i * kDimensions]);
    embedded += texts.size();
    return absl::OkStatus();
  }

  mutable std::atomic<size_t> embedded = 0;

 private:
  std::vector<Vector> vectors_;
};

class VectorJoin : public testing::Test {
 protected:
  Pairs Removed(const std::vector<Vector>& vectors, DedupOptions options) {
    options.join.input.vector_field = "v";
    const Vector values = Flatten(vectors);
    Pairs pairs;
    Must(FindDuplicates(options, {VectorsAsInput("", values, kDimensions)}, workers_, log_,
                        Into(pairs)));
    return pairs;
  }

  Pairs All(const std::vector<Vector>& vectors, JoinOptions options) {
    options.input.vector_field = "v";
    const Vector values = Flatten(vectors);
    Pairs pairs;
    EXPECT_OK(
        FindPairs(options, {VectorsAsInput("", values, kDimensions)}, workers_, log_, Into(pairs)));
    return pairs;
  }

  static std::function<absl::Status(const Verdict&)> Into(Pairs& pairs) {
    return [&pairs](const Verdict& verdict) {
      pairs.push_back({verdict.document.number, verdict.other.number, verdict.similarity});
      return absl::OkStatus();
    };
  }

  Scratch scratch_;
  Workers workers_{2};
  ProblemLog log_;
  Random random_{1};
};

TEST_F(VectorJoin, PairsAndDuplicatesAreThoseOfExhaustiveSearchWithBandsOrWithout) {
  for (const double background : {0.0, 0.8}) {
    const std::vector<Vector> vectors = RelatedVectors(random_, 500, kDimensions, background);
    for (JoinOptions options :
         {JoinOptions{}, JoinOptions{.r = 10}, JoinOptions{.exhaustive = true}}) {
      options.threshold = 0.92;
      options.recall = kSure;
      ExpectSame(All(vectors, options), PlainPairs(vectors, 0.92, /*greedy=*/false));
      ExpectSame(Removed(vectors, {options}), PlainPairs(vectors, 0.92, /*greedy=*/true));
    }
  }
}

TEST_F(VectorJoin, PairsAtTheThresholdAreFoundAsOftenAsPromised) {
  constexpr size_t kPairs = 3000;
  std::vector<Vector> vectors;
  for (size_t i = 0; i < kPairs; ++i) {
    vectors.push_back(RandomDirection(random_, kDimensions));
    vectors.push_back(AtCosine(random_, vectors.back(), 0.9001));
  }
  for (const int r : {0, 14}) {
    const double found = All(vectors, {.threshold = 0.9, .recall = 0.9, .r = r}).size();
    EXPECT_GT(found / kPairs, 0.89);
    EXPECT_LT(found / kPairs, 1);
  }
}

TEST_F(VectorJoin, AComponentGivesTheSameMatchesInAnyMemory) {
  const std::vector<Vector> vectors = RelatedVectors(random_, 400, kDimensions, 0.7);
  const JoinOptions options;
  const TemplateShingles none;
  const Hyperplanes planes(kDimensions, 1);
  for (const size_t memory : {40'000, 1'000'000}) {
    ComponentJoin join(
        options, none,
        {0.9, true, memory, scratch_.root(), {&planes, SketchFilter::For(0.9, 1 - kSure)}},
        workers_);
    size_t next = 0;
    std::string encoded;
    const auto source = [&]() -> absl::StatusOr<std::string_view> {
      encoded.clear();
      if (next < vectors.size())
        Member{.origin = {.number = next}, .vector = AsBytes(vectors[next])}.Encode(encoded);
      ++next;
      return encoded;
    };
    Pairs found;
    ASSERT_OK(join.Run(source, [&](const Member& later, const Member& earlier, double cosine) {
      found.push_back({later.origin.number, earlier.origin.number, cosine});
      return absl::OkStatus();
    }));
    std::ranges::sort(found, {}, &PlainPair::later);
    ExpectSame(found, PlainPairs(vectors, 0.9, /*greedy=*/true));
  }
}

TEST_F(VectorJoin, BandsThatDoNotFitInMemoryLinkAsThoseThatDo) {
  const std::vector<Vector> vectors = RelatedVectors(random_, 2000, kDimensions, 0.5);
  const Vector values = Flatten(vectors);
  DedupOptions options = {{.threshold = 0.95, .r = 12, .t = 3}};
  options.join.input.vector_field = "v";
  Workspace space = Must(Workspace::Temporary());
  const auto job =
      Must(DedupJob::Make(options, {VectorsAsInput("", values, kDimensions)},
                          /*pairs=*/false, space.paths(), /*attach=*/false, workers_, log_));
  ASSERT_OK(space.Adopt(job->fingerprint(), job->resumable(), log_));
  ASSERT_OK(job->RunStage(kSketchStage, workers_, log_, {}));
  const auto edges_in = [&](size_t memory) {
    EXPECT_OK(GroupVectors(*job, 0, {.workers = workers_, .observer = log_, .memory = memory}));
    std::string edges;
    EXPECT_OK(ForEachSection(job->PathOf(kGroupStage, 0), 0, [&](std::string_view some) {
      edges += some;
      return absl::OkStatus();
    }));
    return edges;
  };
  const std::string in_memory = edges_in(64 << 20);
  EXPECT_GT(in_memory.size(), 100 * sizeof(Edge));
  EXPECT_TRUE(edges_in(256 << 10) == in_memory);
}

TEST_F(VectorJoin, ARowThatIsNoVectorIsNamedAndRemovesNothing) {
  std::vector<Vector> vectors(5, RandomDirection(random_, kDimensions));
  vectors[0][3] = std::nanf("");
  vectors[2] = vectors[3] = Vector(kDimensions);
  ExpectSame(Removed(vectors, {}), {{4, 1, 1}});
  EXPECT_EQ(log_.messages.size(), 3);
}

TEST_F(VectorJoin, AnIndexRemovesWhatIsNearItsVectorsButNotItsOwnEntries) {
  const Vector old = RandomDirection(random_, kDimensions);
  const Vector own = RandomDirection(random_, kDimensions);
  const std::string index = scratch_.Path("index");
  {
    const auto indexer =
        Must(Indexer::Open({index}, {.dimensions = kDimensions}, false, workers_, log_));
    ASSERT_OK(indexer->Add(
        {{{.id = "old", .vector = AsBytes(old)}, {.id = "2", .vector = AsBytes(own)}}}));
    ASSERT_OK(indexer->Finish());
  }
  const std::vector<Vector> vectors = {AtCosine(random_, old, 0.89), AtCosine(random_, old, 0.95),
                                       own};
  ExpectSame(Removed(vectors, {.join = {.threshold = 0.9}, .index = index}),
             {{1, 0, PlainCosine(vectors[1], old)}});
}

TEST_F(VectorJoin, AnEmbedderIsAskedOnceForEachText) {
  const std::vector<Vector> vectors = RelatedVectors(random_, 300, kDimensions, 0.3);
  std::vector<std::string> texts;
  for (size_t i = 0; i < vectors.size(); ++i) texts.push_back(std::to_string(i));
  for (const int r : {0, 12}) {
    const auto embedder = std::make_shared<ListedVectors>(vectors);
    Pairs pairs;
    Must(FindDuplicates({{.threshold = 0.95, .recall = kSure, .r = r, .embedder = embedder}},
                        {TextsAsInput("", texts)}, workers_, log_, Into(pairs)));
    ExpectSame(pairs, PlainPairs(vectors, 0.95, /*greedy=*/true));
    EXPECT_EQ(embedder->embedded, texts.size());
  }
}

}  // namespace
}  // namespace nearkin
