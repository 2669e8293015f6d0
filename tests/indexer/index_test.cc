// Keys of long texts, stored formats, many small adds, and readers beside a writer.
#include <atomic>
#include <filesystem>
#include <set>
#include <thread>

#include "core/base/bytes.h"
#include "storage/index/copy.h"
#include "storage/index/key_maker.h"
#include "tests/indexer/archive.h"
#include "tests/indexer/faulty_disk.h"

namespace nearkin {
namespace {

std::vector<uint64_t> Distinct(std::span<const uint64_t> keys) {
  const ShingleSet set(keys);
  return {set.hashes().begin(), set.hashes().end()};
}

TEST(KeyMaker, SlicesGiveTheKeysOfTheWholeText) {
  Random random(1);
  std::string dashes;
  while (dashes.size() < KeyMaker::kSliceBytes) dashes += "-------------------- ";
  const std::string paragraph = Prose(random, 3000) + "\n";
  std::string prose;
  while (prose.size() < KeyMaker::kSliceBytes) prose += paragraph + Prose(random, 300) + " é 漢字 ";
  for (const std::string& text :
       {prose + Prose(random, 900), dashes + dashes, dashes + "a few words",
        paragraph + dashes + "between " + dashes + paragraph}) {
    for (const TextOptions options : {TextOptions{}, {.shingle = 64}, {.chars = 9}}) {
      const IndexParameters parameters = {
          .text = options, .measure = {Metric::kCosine, Weights::kCount}, .simhash = {16, 2}};
      KeyMaker maker(parameters);
      const DocumentKeys made = maker.Make({}, text);
      Analyzer whole(options);
      whole.Analyze(text, Analyzer::Detail::kWords);
      Buffer<uint64_t> passages;
      Fingerprinter().AppendStored(whole, passages);
      EXPECT_TRUE(Distinct(made.keys[Table::kPassages]) == Distinct(passages));
      EXPECT_EQ(made.signature.shingles, ShingleSet(whole.shingles()).size());
      if (HasPhrases(options)) {
        PhraseFilterMaker phrases;
        phrases.Add(whole);
        EXPECT_TRUE(made.phrases == phrases.Finish(made.signature.shingles));
      }
      Bander simhash = MakeBander(parameters, Family::kSimHash);
      EXPECT_EQ(Distinct(made.keys[Table::kSimHash]), Distinct(simhash.Keys(whole.shingles())));
    }
  }
}

class Index : public testing::Test {
 protected:
  Scratch scratch_;
  FaultyDisk disk_{scratch_.root()};
  const IndexFolder folder_ = {scratch_.Path("index"), disk_.env()};
  Workers workers_{1};
  ProblemLog log_;
  Random random_{1};
  const Contents one_ = {{{"", "one"}, {"", "a text of its own"}}};
};

TEST_F(Index, ANewerFormatIsRefusedByNameAndNotRepaired) {
  ASSERT_OK(AddAll(folder_, one_));
  std::string marker = "nearkin index 3\nwhatever it holds";
  PutFixed(marker, HashBytes(marker));
  scratch_.Write("index/nearkin-index", marker);
  const Image before = ReadImage(folder_.path);
  EXPECT_ERROR(Snapshot::Open(folder_), "has format 3");
  EXPECT_ERROR(AddAll(folder_, one_), "has format 3");
  EXPECT_ERROR(Rebuild(folder_, {}, true, workers_, log_), "has format 3");
  EXPECT_TRUE(ReadImage(folder_.path) == before);
}

TEST_F(Index, OtherRulesForWordsAreNoticedAndRepaired) {
  for (const bool other_version : {true, false}) {
    const IndexFolder folder = {scratch_.Path(other_version ? "version" : "canary"), disk_.env()};
    Manifest first = {.parameters = Must(ChooseParameters({}))};
    if (other_version) first.parameters.unicode_version = "9.0";
    first.parameters.canary += !other_version;
    {
      Indexer older(Must(Store::Open(folder, workers_, &first)), {}, false, workers_, log_);
      ASSERT_OK(older.Add({{{"", "one", "", one_.begin()->second.text}}}));
      ASSERT_OK(older.Finish());
    }
    EXPECT_ERROR(Must(Snapshot::Open(folder))->CheckAnalyzer(), "other rules for words");
    ASSERT_OK(Rebuild(folder, {}, false, workers_, log_));
    EXPECT_TRUE(Must(ReadVerified(folder.path)) == one_);
  }
}

TEST_F(Index, SegmentsAndFilesStayFewOverManyAddsOfOneDocument) {
  for (int i = 0; i < 80; ++i) {
    ASSERT_OK(AddAll(folder_, {{{"", std::to_string(i)}, {"", Prose(random_, 20)}}}));
    ASSERT_LE(Must(Snapshot::Open(folder_))->manifest().segments.size(), 12u);
    ASSERT_LE(std::ranges::distance(std::filesystem::directory_iterator(folder_.database())), 24);
  }
  EXPECT_EQ(Must(ReadVerified(folder_.path)).size(), 80u);
}

TEST_F(Index, EveryWriterWaitsItsTurnAndCanBeInterrupted) {
  // Lets go of the lock when it hears that someone waits for it.
  struct Holder : Observer {
    void Note(std::string_view) override { first.reset(); }
    std::unique_ptr<Indexer> first;
  } holder;
  ASSERT_OK(AddAll(folder_, one_));
  const std::function<absl::Status(Workers&, Observer&)> writers[] = {
      [&](auto&... means) { return Indexer::Open(folder_, {}, false, means...).status(); },
      [&](auto&... means) { return RemoveDocuments(folder_, "", {{"no"}}, means...).status(); },
      [&](auto&... means) { return RemoveLabel(folder_, "no", means...).status(); },
      [&](auto&... means) { return Compact(folder_, means...); },
      [&](auto&... means) { return Rebuild(folder_, {}, false, means...).status(); }};
  for (const auto& write : writers) {
    holder.first = Must(Indexer::Open(folder_, {}, false, workers_, log_));
    Workers impatient(1);
    impatient.set_interrupt([] { return true; });
    EXPECT_TRUE(absl::IsCancelled(write(impatient, log_)));
    EXPECT_OK(write(workers_, holder));
    EXPECT_EQ(holder.first, nullptr);
  }
}

TEST_F(Index, DocumentsWithoutIdsNeverOverwriteEachOtherAndARepeatChangesNothing) {
  for (const bool replace : {false, true}) {
    const auto indexer = Must(Indexer::Open(folder_, {}, replace, workers_, log_));
    for (const std::string_view text : {"the first run", "the second", "the third", "the second"}) {
      ASSERT_OK(indexer->Add({{{.id = "-:1", .text = text, .anonymous = true}}}));
      ASSERT_OK(indexer->Finish());
    }
    EXPECT_EQ(indexer->counts().unchanged, replace ? 4u : 1u);
    const Contents contents = Must(ReadVerified(folder_.path));
    EXPECT_EQ(contents.size(), 3u);
    EXPECT_EQ(contents.at({"", "-:1"}).text, "the first run");
  }
}

TEST_F(Index, ErasingADocumentRewritesOnlyASmallFileOfTheIndexOrOfItsBackup) {
  // Long authors fill the files without the work of analyzing text.
  Contents contents;
  for (int i = 0; i < 130; ++i)
    contents[{"", std::to_string(i)}] = {std::string(100'000, 'a'), "a text"};
  const IndexFolder original = {scratch_.Path("original")};
  const IndexFolder copy = {scratch_.Path("copy")};
  ASSERT_OK(AddAll(original, contents));
  ASSERT_OK(Compact(original, workers_, log_));
  ASSERT_OK(Backup(*Must(Snapshot::Open(original)), copy, log_));
  contents.erase({"", "50"});
  for (const IndexFolder& folder : {original, copy}) {
    const Image before = ReadImage(folder.path);
    ASSERT_OK(RemoveDocuments(folder, "", {{"50"}}, workers_, log_));
    size_t written = 0;
    for (const auto& [name, bytes] : ReadImage(folder.path))
      written += before.contains(name) ? 0 : bytes.size();
    EXPECT_GT(written, 0u);
    EXPECT_LT(written, 4'100'000u);
    EXPECT_TRUE(Must(ReadVerified(folder.path)) == contents);
  }
}

TEST_F(Index, AStoreThatHasFailedCommitsNothingMore) {
  const auto indexer = Must(Indexer::Open(folder_, {}, false, workers_, log_));
  ASSERT_OK(indexer->Add({{{"", "one", "", "a text"}}}));
  disk_.allow = [](const std::string&) { return false; };
  EXPECT_ERROR(indexer->Finish(), "made to fail");
  disk_.allow = [](const std::string&) { return true; };
  EXPECT_ERROR(indexer->Finish(), "made to fail");
  EXPECT_TRUE(Must(ReadVerified(folder_.path)).empty());
}

TEST_F(Index, ReadersBesideACompactingWriterMissNothing) {
  ASSERT_OK(AddAll(folder_, one_));
  const auto first = Must(Snapshot::Open({folder_.path}));
  std::atomic<int> committed = 0;
  std::jthread reader([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      const int least = committed;
      const absl::StatusOr<Contents> found = ReadVerified(folder_.path);
      ASSERT_OK(found);
      for (int i = 0; i < least; ++i) ASSERT_TRUE(found->contains({"", std::to_string(i)}));
    }
  });
  for (int i = 0; i < 24; ++i) {
    ASSERT_OK(AddAll(folder_, {{{"", std::to_string(i)}, {"", Prose(random_, 20)}},
                               {{"", "one"}, {"", Prose(random_, 20)}}}));
    ++committed;
    ASSERT_OK(i % 2 ? Compact(folder_, workers_, log_)
                    : Rebuild(folder_, {}, false, workers_, log_).status());
  }
  EXPECT_TRUE(Must(ReadAll(*first)) == one_);
}

}  // namespace
}  // namespace nearkin
