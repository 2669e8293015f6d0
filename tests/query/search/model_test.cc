// Random runs of changes and queries, against a map and an exhaustive search.
#include "query/search/searcher.h"
#include "storage/index/copy.h"
#include "storage/index/journal.h"
#include "tests/indexer/archive.h"
#include "tests/support/corpus.h"

namespace nearkin {
namespace {

class Model : public testing::TestWithParam<int> {
 protected:
  std::string AnyLabel() {
    return random_.Below(3) == 0 ? "" : fmt::format("{}", 2026 + random_.Below(2));
  }
  std::string AnyId() { return std::to_string(random_.Below(40)); }
  const std::string& AnyText() { return texts_[random_.Below(texts_.size())]; }

  // Names repeat within a run. One that is not finished changes nothing.
  void Add(bool replace, bool finish) {
    const auto indexer = Must(Indexer::Open(folder_, {}, replace, workers_, log_));
    Contents next = model_;
    uint64_t refused = 0;
    for (size_t left = 1 + random_.Below(random_.Below(3) == 0 ? 90 : 4); left > 0; --left) {
      const std::pair name(AnyLabel(), AnyId());
      const StoredText entry = {
          fmt::format("author {}", random_.Below(2)),
          next.contains(name) && random_.Below(3) == 0 ? next[name].text : AnyText()};
      ASSERT_OK(indexer->Add({{{name.first, name.second, entry.author, entry.text}}}));
      if (replace || !next.contains(name)) next[name] = entry;
      refused += next[name].text != entry.text;
    }
    EXPECT_EQ(indexer->counts().refused, refused);
    if (!finish) return;
    ASSERT_OK(indexer->Finish());
    model_ = next;
  }

  void Remove() {
    const std::string label = AnyLabel();
    const std::vector ids = {AnyId(), AnyId(), AnyId()};
    size_t present = 0;
    for (const std::string& id : ids) present += model_.erase({label, id});
    EXPECT_EQ(Must(RemoveDocuments(folder_, label, ids, workers_, log_)), present);
  }

  void RemoveAllOfALabel() {
    const std::string label = AnyLabel();
    const size_t present =
        std::erase_if(model_, [&](const auto& each) { return each.first.first == label; });
    EXPECT_EQ(Must(RemoveLabel(folder_, label, workers_, log_)), present);
  }

  void MoveToABackup() {
    const IndexFolder copy = {folder_.path + "+"};
    ASSERT_OK(Backup(*Must(Snapshot::Open(folder_)), copy, log_));
    folder_ = copy;
  }

  // The changes stay in the journal, for whatever comes next to find. Some are taken back.
  void ChangeThroughJournal() {
    Journal journal(folder_, 0);
    const auto index = Must(Snapshot::Open(folder_, Snapshot::kDefaultPageMemory, &journal));
    for (int step = 0; step < 4; ++step) {
      const Snapshot before = *index;
      const Contents known = model_;
      for (int i = 0; i < 6; ++i) {
        const std::pair name(AnyLabel(), AnyId());
        DocumentReader reader(*index);
        const auto number = Must(reader.Find(name.first, name.second));
        ASSERT_EQ(number.has_value(), model_.erase(name) > 0);
        if (number) index->Remove(*number, reader.record().text_bytes);
        if (random_.Below(3) == 0) continue;
        const StoredText& entry = model_[name] = {"an author", AnyText()};
        Buffer<char> record;
        RecordCodec().Append({name.first, name.second, entry.author}, entry.text, record);
        index->Add(View(record));
      }
      ExpectAnswers(*index);
      if (random_.Below(3) == 0) {
        index->RollBack(before);
        model_ = known;
      }
      ASSERT_OK(journal.Append(index->ChangesSince(before)));
      if (random_.Below(3) == 0) journal.Seal();
    }
  }

  void ExpectAnswers(const Snapshot& index) {
    const Measure measure = {static_cast<Metric>(random_.Below(3))};
    const double threshold = 0.1 * static_cast<double>(2 + random_.Below(8));
    // A short one takes the routes without tables.
    const std::string text = AnyText().substr(0, random_.Below(3) == 0 ? 120 : std::string::npos);
    Searcher searcher(index, Must(SearchPlan::Make(
                                 index.parameters(),
                                 {.metric = measure.metric, .threshold = threshold, .top = 0})));
    ASSERT_OK(searcher.Ask("", text));
    using Scores = std::map<Contents::key_type, float>;
    Scores found;
    const auto answers = Must(searcher.Finish(workers_));
    for (const Match& match : answers[0].matches) {
      EXPECT_TRUE(found.emplace(std::pair(match.label, match.id), match.similarity).second);
    }
    Scores wanted;
    const PlainShingles query(text);
    for (const auto& [name, entry] : model_) {
      const double similarity = query.SimilarityTo(PlainShingles(entry.text), measure);
      if (similarity >= threshold) wanted.emplace(name, similarity);
    }
    EXPECT_EQ(found, wanted);
    matches_ += found.size();
  }

  Scratch scratch_;
  IndexFolder folder_ = {scratch_.Path("index")};
  Workers workers_{GetParam() % 2 + 1};
  ProblemLog log_;
  Random random_{static_cast<uint64_t>(GetParam())};
  const std::vector<std::string> texts_ = RelatedTexts(random_, 60, 150);
  Contents model_;
  size_t matches_ = 0;
};

TEST_P(Model, AgreesAfterEveryChange) {
  Add(/*replace=*/false, /*finish=*/true);
  for (int step = 0; step < 60; ++step) {
    SCOPED_TRACE(step);
    const auto earlier = Must(Snapshot::Open(folder_));
    const Contents before = model_;
    const uint64_t choice = random_.Below(20);
    if (step % 4 == 2)
      ChangeThroughJournal();
    else if (choice < 11)
      Add(/*replace=*/choice % 2 == 0, /*finish=*/choice > 0);
    else if (choice < 15)
      Remove();
    else if (choice < 17)
      RemoveAllOfALabel();
    else if (choice == 17)
      MoveToABackup();
    else if (choice == 18)
      ASSERT_OK(Compact(folder_, workers_, log_));
    else
      ASSERT_OK(
          Rebuild(folder_, {.threshold = 0.4 + random_.Uniform() / 2}, false, workers_, log_));

    ASSERT_TRUE(Must(ReadAll(*earlier)) == before);
    ASSERT_TRUE(Must(ReadVerified(folder_.path)) == model_);
    const auto index = Must(Snapshot::Open(folder_));
    ExpectAnswers(*index);
    uint64_t text_bytes = 0;
    for (const auto& [name, entry] : model_) text_bytes += entry.text.size();
    EXPECT_EQ(index->text_bytes(), text_bytes);
  }
  EXPECT_GT(matches_, 30u);
}

INSTANTIATE_TEST_SUITE_P(Seeds, Model, testing::Range(1, 4));

}  // namespace
}  // namespace nearkin
