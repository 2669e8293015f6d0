#include "service/index/open_index.h"

#include <gtest/gtest.h>

#include <atomic>
#include <future>
#include <map>
#include <set>
#include <thread>

#include "storage/index/journal.h"
#include "tests/indexer/archive.h"

namespace nearkin {
namespace {

using Ids = std::vector<std::string>;

class OpenIndexTest : public testing::Test {
 protected:
  OpenIndexTest() {
    Random random(1);
    for (int i = 0; i < 64; ++i) {
      texts_.push_back(Prose(random, 40));
      ids_.push_back(std::to_string(i));
    }
    EXPECT_OK(AddAll(folder_, {}));
    index_ = Must(OpenIndex::Open(folder_));
  }

  // Document i has the id "i".
  Write Adding(size_t i) const { return {.add = {{.id = ids_[i], .text = texts_[i]}}}; }
  Written Apply(OpenIndex& index, Write write) {
    return Must(index.Apply(std::move(write), alone_, log_));
  }

  Ids Find(OpenIndex& index, size_t i, const SearchOptions& options = {}) {
    BorrowedSearcher searcher = Must(index.Borrow(options));
    EXPECT_OK(searcher->Ask("", texts_[i]));
    const std::deque<Answer> answers = Must(std::move(searcher).Finish(alone_));
    Ids ids;
    for (const Match& match : answers[0].matches) ids.push_back(match.id);
    return ids;
  }

  Scratch scratch_;
  const IndexFolder folder_ = {scratch_.Path("index")};
  Workers alone_{1};
  ProblemLog log_;
  std::vector<std::string> texts_;
  Ids ids_;
  std::unique_ptr<OpenIndex> index_;
};

TEST_F(OpenIndexTest, EveryReaderSeesAnAddOnceItHasReturned) {
  const auto other = Must(OpenIndex::Open(folder_));
  constexpr size_t kThreads = 8;
  std::vector<std::jthread> threads;
  for (size_t first = 0; first < kThreads; ++first) {
    threads.emplace_back([&, first] {
      OpenIndex& writer = first % 4 == 0 ? *other : *index_;
      for (size_t i = first; i < texts_.size(); i += kThreads) {
        if (i % 21 == 0) {
          EXPECT_OK(AddAll(folder_, {{{"", ids_[i]}, {"", texts_[i]}}}));
        } else if (first % 2 == 0) {
          EXPECT_EQ(Apply(writer, Adding(i)).counts.added, 1);
        } else {
          EXPECT_EQ(Must(writer.ApplyInBatch(Adding(i), alone_, log_)).counts.added, 1);
        }
        EXPECT_EQ(Find(*index_, i), Ids{ids_[i]});
        EXPECT_EQ(Find(*other, i), Ids{ids_[i]});
      }
    });
  }
  threads.clear();
  EXPECT_EQ(Must(index_->Size()), texts_.size());
  EXPECT_EQ(Must(ReadVerified(folder_.path)).size(), texts_.size());
}

TEST_F(OpenIndexTest, WritesThatWaitAreDoneInOrderAndReadersDoNotWait) {
  Apply(*index_, Adding(0));
  File lock = Must(folder_.Lock());
  std::vector<std::promise<Written>> done(8);
  for (size_t i = 0; i < done.size(); ++i) {
    Write write = Adding(i + 1);
    write.add.push_back({.id = "contested", .text = texts_[i + 10]});
    index_->Submit(write, [&, i](const auto& written) { done[i].set_value(*written); });
  }
  EXPECT_EQ(Find(*index_, 0), Ids{"0"});
  EXPECT_EQ(Find(*index_, 1), Ids{});
  lock = File();
  for (size_t i = 0; i < done.size(); ++i) {
    const Written written = done[i].get_future().get();
    EXPECT_EQ(written.outcomes[0].effect, Effect::kAdded);
    EXPECT_EQ(written.outcomes[1].effect, i == 0 ? Effect::kAdded : Effect::kRefused);
    EXPECT_EQ(written.documents, i + 3);
  }
  index_->Rest();
}

TEST_F(OpenIndexTest, AWriteThatIsCancelledWhileWaitingChangesNothing) {
  ASSERT_OK(index_->ApplyInBatch(Adding(0), alone_, log_));
  {
    const File lock = Must(folder_.Lock());
    Workers cancelled(1);
    cancelled.set_interrupt([] { return true; });
    EXPECT_TRUE(absl::IsCancelled(index_->Apply(Adding(1), cancelled, log_).status()));
  }
  ASSERT_OK(index_->Close(alone_, log_));
  EXPECT_ERROR(index_->Size(), "closed");
  EXPECT_ERROR(index_->Apply(Adding(1), alone_, log_), "closed");
  EXPECT_TRUE(Journal::Numbers(folder_).empty());
  const auto again = Must(OpenIndex::Open(folder_));
  EXPECT_EQ(Find(*again, 0), Ids{"0"});
  EXPECT_EQ(Must(again->Size()), 1);
}

TEST_F(OpenIndexTest, AWriteThatFailsHalfWayLeavesNoTrace) {
  Apply(*index_, Adding(0));
  Write write = Adding(1);
  write.remove = {{"", "0"}};
  write.unless_near = {.where = {"="}};
  EXPECT_ERROR(index_->Apply(write, alone_, log_), "`where`");
  EXPECT_ERROR(index_->Apply({.add = {{.id = "x", .fields = "[1]"}}}, alone_, log_), "JSON object");
  EXPECT_EQ(Find(*index_, 0), Ids{"0"});
  EXPECT_EQ(Must(index_->Size()), 1);
}

TEST_F(OpenIndexTest, ItGoesOnThroughARetune) {
  ASSERT_OK(index_->ApplyInBatch(Adding(0), alone_, log_));
  ASSERT_OK(Rebuild(folder_, {.shingle = 2}, /*accept_loss=*/false, alone_, log_));
  Apply(*index_, Adding(1));
  EXPECT_EQ(Find(*index_, 0), Ids{"0"});
  EXPECT_EQ(Find(*index_, 1), Ids{"1"});
}

TEST_F(OpenIndexTest, PagesListEachDocumentOnceAlsoAcrossAFold) {
  Ids wanted;
  for (size_t i = 0; i < 20; ++i) {
    Write write = Adding(i);
    write.add[0].fields = i % 2 == 0 ? R"({"even":true})" : "";
    if (i % 2 == 0) wanted.push_back(ids_[i]);
    Apply(*index_, write);
    if (i == 7) index_->Rest();
  }
  Ids listed;
  for (std::optional<uint64_t> from = 0; from;) {
    const DocumentPage page = Must(index_->List({.where = {"even"}, .from = *from, .limit = 3}));
    for (const ListedDocument& document : page.documents) listed.push_back(document.id);
    if (listed.size() == 6) index_->Rest();
    from = page.next;
  }
  EXPECT_EQ(listed, wanted);
}

TEST_F(OpenIndexTest, OfAllWhoOfferNearTextsOneSucceedsAndTheOthersAreToldOfIt) {
  const auto other = Must(OpenIndex::Open(folder_));
  constexpr size_t kThreads = 6;
  constexpr size_t kTexts = 24;
  // What each thread was told holds each text.
  std::vector<Ids> holders(kThreads);
  std::atomic<size_t> added = 0;
  std::vector<std::jthread> threads;
  for (size_t thread = 0; thread < kThreads; ++thread) {
    threads.emplace_back([&, thread] {
      for (size_t i = 0; i < kTexts; ++i) {
        const std::string id = fmt::format("{}-{}", thread, i);
        const std::string text = fmt::format("{} signed{}", texts_[i], thread);
        const Written written =
            Apply(thread % 2 == 0 ? *index_ : *other,
                  {.add = {{.id = id, .text = text}, {.id = "again", .text = text}},
                   .unless_near = SearchOptions{.threshold = 0.9}});
        const auto& [effect, match] = written.outcomes[0];
        added += written.counts.added;
        EXPECT_EQ(effect, match ? Effect::kNear : Effect::kAdded);
        holders[thread].push_back(match ? match->id : id);
        EXPECT_EQ(written.outcomes[1].match.value_or(Match()).id, holders[thread].back());
      }
    });
  }
  threads.clear();
  EXPECT_EQ(added, kTexts);
  for (const Ids& told : holders) EXPECT_EQ(told, holders[0]);
}

TEST_F(OpenIndexTest, WhatCouldNotBeExportedIsRefused) {
  Workers alone(1);
  Observer quiet;
  for (const NewDocument& bad :
       {NewDocument{.text = "no id"}, NewDocument{.id = "\xE9", .text = "a"},
        NewDocument{.id = "a", .text = "caf\xE9"}})
    EXPECT_ERROR(index_->Apply({.add = {bad}}, alone, quiet), "UTF-8");
}

TEST_F(OpenIndexTest, APartlyReadDocumentIsNeverNear) {
  Apply(*index_, Adding(0));
  const Write write = {.add = {{.id = "part", .text = texts_[0], .partial = true}},
                       .unless_near = SearchOptions()};
  EXPECT_EQ(Apply(*index_, write).outcomes[0].effect, Effect::kAdded);
}

TEST_F(OpenIndexTest, ANewVersionIsNotKeptOutByItsOldOne) {
  Apply(*index_, Adding(0));
  const std::string edited = texts_[0] + " more";
  Write write = {.add = {{.id = "0", .text = edited}}, .unless_near = SearchOptions()};
  EXPECT_EQ(Apply(*index_, write).outcomes[0].effect, Effect::kNear);
  write.replace = true;
  EXPECT_EQ(Apply(*index_, write).outcomes[0].effect, Effect::kReplaced);
  const Written again = Apply(*index_, write);
  EXPECT_EQ(again.outcomes[0].effect, Effect::kUnchanged);
  EXPECT_EQ(again.outcomes[0].match.value_or(Match()).id, "0");
}

// Each thread has a label of its own, so that it knows just what it must find there.
TEST_F(OpenIndexTest, ThreadsAndOtherWritersAgreeWithAModel) {
  const auto other = Must(OpenIndex::Open(folder_));
  std::vector<std::map<std::string, size_t>> models(4);
  std::vector<std::jthread> threads;
  for (size_t thread = 0; thread < models.size(); ++thread) {
    threads.emplace_back([&, thread] {
      Random random(thread);
      const std::string& label = ids_[thread];
      auto& model = models[thread];
      for (int step = 0; step < 80; ++step) {
        const auto any = [&]() -> OpenIndex& { return random.Below(8) == 0 ? *other : *index_; };
        const std::string& id = ids_[random.Below(12)];
        const size_t text = random.Below(8);
        Write write = {.replace = true, .erase_later = random.Below(12) > 0};
        if (random.Below(3) == 0) {
          write.remove = {{label, id}};
          EXPECT_EQ(Apply(any(), write).removed, model.erase(id));
        } else {
          write.add = {{.label = label, .id = id, .text = texts_[text]}};
          EXPECT_EQ(Apply(any(), write).counts.added, model.insert_or_assign(id, text).second);
        }
        if (thread == 0 && step % 30 == 29) {
          EXPECT_OK(Compact(folder_, alone_, log_));
        }
        std::set<std::string> wanted;
        for (const auto& [name, its] : model) {
          if (its == text) wanted.insert(name);
        }
        const Ids found = Find(any(), text, {.label = label, .top = 0});
        EXPECT_EQ(std::multiset(found.begin(), found.end()),
                  std::multiset(wanted.begin(), wanted.end()));
      }
    });
  }
  threads.clear();
  Contents wanted;
  for (size_t thread = 0; thread < models.size(); ++thread) {
    for (const auto& [id, text] : models[thread]) wanted[{ids_[thread], id}] = {"", texts_[text]};
  }
  EXPECT_TRUE(Must(ReadVerified(folder_.path)) == wanted);
}

}  // namespace
}  // namespace nearkin
