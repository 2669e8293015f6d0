#include <algorithm>
#include <cmath>
#include <map>

#include "core/base/bytes.h"
#include "indexer/indexer.h"
#include "indexer/rebuild.h"
#include "indexer/upkeep.h"
#include "service/index/open_index.h"
#include "tests/support/testing.h"
#include "tests/support/vectors.h"

namespace nearkin {
namespace {

constexpr int kDimensions = 33;
constexpr double kSure = 1 - 1e-6;  // A recall at which a test misses nothing.

class VectorIndex : public testing::Test {
 protected:
  VectorIndex() {
    for (size_t i = 0; i < vectors_.size(); ++i) ids_.push_back(std::to_string(i));
    EXPECT_OK(OpenIndex::CreateIfVacant(folder_.path, {.dimensions = kDimensions}, alone_, log_));
    index_ = Must(OpenIndex::Open(folder_));
  }

  std::vector<NewDocument> Documents(size_t begin, size_t end) {
    std::vector<NewDocument> documents;
    for (size_t i = begin; i < end; ++i) {
      documents.push_back({.id = ids_[i], .vector = AsBytes(vectors_[i])});
      held_[i] = vectors_[i];
    }
    return documents;
  }

  void Commit(size_t begin, size_t end) {
    const auto indexer = Must(Indexer::Open(folder_, {}, /*replace=*/false, alone_, log_));
    ASSERT_OK(indexer->Add(Documents(begin, end)));
    ASSERT_OK(indexer->Finish());
  }

  absl::StatusOr<Written> Apply(Write write) {
    return index_->Apply(std::move(write), alone_, log_);
  }

  void ExpectExhaustiveAnswers(double threshold, uint64_t top) {
    constexpr size_t kStep = 37;
    BorrowedSearcher searcher =
        Must(index_->Borrow({.threshold = threshold, .recall = kSure, .top = top}));
    for (size_t i = 0; i < vectors_.size(); i += kStep)
      ASSERT_OK(searcher->Ask(ids_[i], "", vectors_[i]));
    const std::deque<Answer> answers = Must(std::move(searcher).Finish(alone_));
    for (const Answer& answer : answers) {
      std::vector<double> expected;
      const Vector& query = vectors_[std::stoul(answer.id)];
      for (const auto& [id, vector] : held_) {
        if (const double cosine = PlainCosine(query, vector); cosine >= threshold)
          expected.push_back(cosine);
      }
      std::ranges::sort(expected, std::greater());
      if (top > 0 && expected.size() > top) expected.resize(top);
      ASSERT_EQ(answer.matches.size(), expected.size());
      for (size_t i = 0; i < expected.size(); ++i) {
        ASSERT_NEAR(answer.matches[i].similarity, expected[i], 1e-11);
        ASSERT_NEAR(PlainCosine(query, held_.at(std::stoul(answer.matches[i].id))), expected[i],
                    1e-11);
      }
    }
  }

  Scratch scratch_;
  const IndexFolder folder_ = {scratch_.Path("index")};
  Workers alone_{1};
  ProblemLog log_;
  Random random_{1};
  const std::vector<Vector> vectors_ = RelatedVectors(random_, 1500, kDimensions, 0.6);
  std::vector<std::string> ids_;
  std::map<size_t, Vector> held_;
  std::unique_ptr<OpenIndex> index_;
};

TEST_F(VectorIndex, AnswersAreThoseOfExhaustiveSearchThroughEveryKindOfChange) {
  const auto expect_right = [&] {
    ExpectExhaustiveAnswers(0.9, 0);
    ExpectExhaustiveAnswers(0.3, 3);
    EXPECT_OK(Verify(Must(index_->Latest()), alone_, log_));
  };
  expect_right();
  Commit(0, 1100);
  Commit(1100, 1130);
  Write write = {.add = Documents(1130, 1200), .replace = true, .erase_later = true};
  for (size_t i = 0; i < 1130; i += 74) {
    write.remove.push_back({"", ids_[i]});
    held_.erase(i);
  }
  write.add.push_back({.id = ids_[37], .vector = AsBytes(vectors_[74])});
  held_[37] = vectors_[74];
  ASSERT_OK(Apply(write));
  expect_right();
  Commit(1200, 1500);  // It merges them all.
  expect_right();
  ASSERT_OK(Rebuild(folder_, {.seed = 5}, /*accept_loss=*/false, alone_, log_));
  expect_right();
}

TEST_F(VectorIndex, AWriteWithABadVectorChangesNothing) {
  const Vector zeros(kDimensions), shorter(kDimensions - 1, 1), nan(kDimensions, std::nanf(""));
  for (const auto& [vector, words] : {std::pair(zeros, "all zeros"),
                                      {shorter, "32 numbers, and not 33"},
                                      {nan, "NaN"},
                                      {Vector(), "Give one of 33"}}) {
    Write write = {.add = Documents(0, 1)};
    write.add.push_back({.id = "bad", .vector = AsBytes(vector)});
    EXPECT_ERROR(Apply(write), words);
    EXPECT_FALSE(Must(index_->Borrow({}))->Ask("", "", vector).ok());
  }
  EXPECT_EQ(Must(index_->Size()), 0);
}

TEST_F(VectorIndex, OnlyWhatIsNewIsAdded) {
  const Written written = Must(Apply(
      {.add = Documents(0, 200), .unless_near = SearchOptions{.threshold = 0.9, .recall = kSure}}));
  std::vector<size_t> left_out, expected;
  for (size_t i = 0; i < 200; ++i) {
    if (written.outcomes[i].effect == Effect::kNear) left_out.push_back(i);
  }
  for (const PlainPair& pair :
       PlainPairs({vectors_.begin(), vectors_.begin() + 200}, 0.9, /*greedy=*/true))
    expected.push_back(pair.later);
  EXPECT_EQ(left_out, expected);
}

}  // namespace
}  // namespace nearkin
