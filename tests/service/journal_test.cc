// An open index through kills, power cuts, a full disk and a damaged journal.
#include "storage/index/journal.h"

#include <atomic>
#include <filesystem>
#include <set>

#include "service/index/open_index.h"
#include "storage/index/copy.h"
#include "tests/indexer/archive.h"
#include "tests/indexer/faulty_disk.h"

namespace nearkin {
namespace {

constexpr const char* kJournal = "index/journal-2";

// Each test starts from an index with the document "old".
class JournalTest : public testing::Test {
 protected:
  void SetUp() override {
    Random random(1);
    for (const char* name : {"old", "a", "b", "c", "d"}) {
      texts_[name] = Prose(random, 40);
      fields_[name] = fmt::format(R"({{"url":"{}"}})", Prose(random, 2));
    }
    std::filesystem::create_directory(root_);
    const FaultyDisk disk(root_);
    ASSERT_OK(AddAll({path_, disk.env()}, Holding({"old"})));
    start_ = ReadImage(root_);
  }

  Contents Holding(const std::set<std::string>& ids) const {
    Contents contents;
    for (const std::string& id : ids) contents[{"", id}] = {"", texts_.at(id)};
    return contents;
  }

  Write Adding(std::initializer_list<std::string_view> ids) const {
    Write write;
    for (const std::string_view id : ids) {
      const std::string name(id);
      write.add.push_back({.id = id, .text = texts_.at(name), .fields = fields_.at(name)});
    }
    return write;
  }

  absl::Status Apply(OpenIndex& index, Write write) {
    return index.Apply(std::move(write), alone_, log_).status();
  }

  bool Finds(OpenIndex& index, const std::string& id) {
    BorrowedSearcher searcher = Must(index.Borrow({}));
    EXPECT_OK(searcher->Ask("", texts_.at(id)));
    return !Must(std::move(searcher).Finish(alone_))[0].matches.empty();
  }

  // Whether any file has the document's text or its fields.
  bool HasTrace(const Image& image, const std::string& id) const {
    Buffer<char> record;
    RecordCodec().Append({}, texts_.at(id), record);
    const std::string_view compressed = StoredRecord::Parse(View(record))->compressed;
    return std::ranges::any_of(image, [&](const auto& file) {
      return file.second.find(compressed) != std::string::npos ||
             file.second.find(fields_.at(id)) != std::string::npos;
    });
  }

  // The files of a process that was killed after these writes, before it could commit them.
  Image KilledAfter(const std::vector<Write>& writes) {
    WriteImage(root_, start_);
    FaultyDisk disk(root_);
    disk.allow = [](const std::string& step) { return step.find("/staging/") == step.npos; };
    const auto index = Must(OpenIndex::Open({path_, disk.env()}));
    for (const Write& write : writes) EXPECT_OK(Apply(*index, write));
    index->Rest();
    Image image = start_;
    image[kJournal] = ReadImage(root_).at(kJournal);
    return image;
  }

  Scratch scratch_;
  const std::string root_ = scratch_.Path("disk");
  const std::string path_ = root_ + "/index";
  Workers alone_{1};
  ProblemLog log_;
  std::map<std::string, std::string> texts_;
  std::map<std::string, std::string> fields_;
  Image start_;
};

TEST_F(JournalTest, WhereverItStopsItHasEachAcknowledgedWriteAndAllOrNoneOfTheNext) {
  Write swap = Adding({"d"});
  swap.remove = {{"", "old"}, {"", "a"}};
  const Write writes[] = {Adding({"a"}),
                          Adding({"b", "c"}),
                          {.remove = {{"", "b"}}, .erase_later = true},
                          swap,
                          Adding({"a"})};
  const std::vector<Contents> states = {
      Holding({"old"}),           Holding({"old", "a"}), Holding({"old", "a", "b", "c"}),
      Holding({"old", "a", "c"}), Holding({"c", "d"}),   Holding({"a", "c", "d"})};
  // Each image, with the most writes that had been acknowledged when it was seen.
  std::map<Image, size_t> cuts;
  {
    FaultyDisk disk(root_);
    std::atomic<size_t> acknowledged = 0;
    disk.allow = [&](const std::string&) {
      for (const Image& image :
           {ReadImage(root_), disk.AfterPowerCut(false), disk.AfterPowerCut(true)}) {
        cuts[image] = acknowledged;
      }
      return true;
    };
    const auto index = Must(OpenIndex::Open({path_, disk.env()}));
    for (const Write& write : writes) {
      ASSERT_OK(Apply(*index, write));
      ++acknowledged;
    }
    ASSERT_OK(index->Close(alone_, log_));
  }
  ASSERT_GT(cuts.size(), 40u);
  for (const auto& [image, acknowledged] : cuts) {
    SCOPED_TRACE(acknowledged);
    WriteImage(root_, image);
    const Contents found = Must(ReadVerified(path_));
    ASSERT_TRUE(found == states[acknowledged] ||
                found == states[std::min(acknowledged + 1, states.size() - 1)]);
    // A client that was not answered asks again.
    const FaultyDisk disk(root_);
    const auto index = Must(OpenIndex::Open({path_, disk.env()}));
    ASSERT_OK(Apply(*index, {.remove = {{"", "old"}, {"", "b"}}}));
    EXPECT_FALSE(HasTrace(disk.AfterPowerCut(false), "old"));
    Contents left = found;
    for (const char* id : {"old", "b"}) left.erase({"", id});
    EXPECT_TRUE(Must(ReadVerified(path_)) == left);
  }
}

TEST_F(JournalTest, ARemovedOrReplacedDocumentIsInNoFileOnceThatIsAcknowledged) {
  const FaultyDisk disk(root_);
  const auto index = Must(OpenIndex::Open({path_, disk.env()}));
  ASSERT_OK(Apply(*index, Adding({"a", "b", "c"})));
  for (const char* id : {"old", "a", "b"}) EXPECT_TRUE(HasTrace(disk.AfterPowerCut(false), id));
  ASSERT_OK(Apply(*index, {.remove = {{"", "old"}, {"", "a"}}}));
  ASSERT_OK(Apply(*index, {.add = {{.id = "b", .text = "other"}}, .replace = true}));
  for (const Image& image : {ReadImage(root_), disk.AfterPowerCut(false)}) {
    for (const char* id : {"old", "a", "b"}) EXPECT_FALSE(HasTrace(image, id)) << id;
  }
  ASSERT_OK(Apply(*index, {.remove = {{"", "c"}}, .erase_later = true}));
  EXPECT_FALSE(Finds(*index, "c"));
  index->Rest();
  EXPECT_FALSE(HasTrace(disk.AfterPowerCut(false), "c"));
}

TEST_F(JournalTest, AFullDiskRefusesWritesAnswersQueriesAndTakesWritesOnceThereIsRoom) {
  FaultyDisk disk(root_);
  std::atomic<bool> full = false;
  disk.allow = [&](const std::string& step) { return !full || !step.starts_with("write"); };
  const auto index = Must(OpenIndex::Open({path_, disk.env()}));
  ASSERT_OK(Apply(*index, Adding({"a"})));
  full = true;
  for (int round = 0; round < 2; ++round) {
    EXPECT_ERROR(Apply(*index, Adding({"b"})), "made to fail");
    EXPECT_ERROR(Apply(*index, {.remove = {{"", "old"}}}), "made to fail");
    EXPECT_TRUE(Finds(*index, "old") && Finds(*index, "a") && !Finds(*index, "b"));
    index->Rest();  // It fails to commit the journal.
  }
  EXPECT_TRUE(Must(ReadVerified(path_)) == Holding({"old", "a"}));
  full = false;
  ASSERT_OK(Apply(*index, Adding({"c"})));
  index->Rest();
  WriteImage(scratch_.Path("cut"), disk.AfterPowerCut(false));
  EXPECT_TRUE(Must(ReadVerified(scratch_.Path("cut/index"))) == Holding({"old", "a", "c"}));
}

TEST_F(JournalTest, AnyOneStepMayFailWithoutLosingWhatIsAcknowledged) {
  for (size_t failing = 0, steps = 1; failing < steps; ++failing) {
    SCOPED_TRACE(failing);
    WriteImage(root_, start_);
    FaultyDisk disk(root_);
    steps = 0;
    disk.allow = [&](const std::string&) { return steps++ != failing; };
    const auto index = Must(OpenIndex::Open({path_, disk.env()}));
    const bool added = Apply(*index, Adding({"a"})).ok();
    const bool removed = Apply(*index, {.remove = {{"", "old"}}}).ok();
    const bool added_later = Apply(*index, Adding({"b"})).ok();
    EXPECT_GE(added + removed + added_later, 2);
    const Image image = disk.AfterPowerCut(false);
    index->Rest();
    WriteImage(scratch_.Path("cut"), image);
    const Contents found = Must(ReadVerified(scratch_.Path("cut/index")));
    EXPECT_TRUE(!added || found.contains({"", "a"}));
    EXPECT_TRUE(!removed || !(found.contains({"", "old"}) || HasTrace(image, "old")));
    EXPECT_TRUE(!added_later || found.contains({"", "b"}));
  }
}

TEST_F(JournalTest, AnUnfinishedFrameIsPassedOverAndWrittenOver) {
  const size_t first = KilledAfter({Adding({"a"})}).at(kJournal).size();
  Image image = KilledAfter({Adding({"a"}), Adding({"b", "c"})});
  const std::string whole = image.at(kJournal);
  for (size_t size = first + 1; size < whole.size() - 64; size += 97) {
    image[kJournal] = whole.substr(0, size);
    WriteImage(root_, image);
    const FaultyDisk disk(root_);
    const auto index = Must(OpenIndex::Open({path_, disk.env()}));
    ASSERT_OK(Apply(*index, Adding({"d"})));
    EXPECT_TRUE(Must(ReadVerified(path_)) == Holding({"old", "a", "d"}));
  }
}

TEST_F(JournalTest, DamageToAnAcknowledgedWriteIsNamedAndARepairKeepsTheRest) {
  Image image = KilledAfter({Adding({"a"}), Adding({"b"}), Adding({"c"})});
  std::string& journal = image.at(kJournal);
  journal[journal.find(fields_["b"])] ^= 1;
  WriteImage(root_, image);
  EXPECT_ERROR(OpenIndex::Open({path_}), "journal-2");
  const FaultyDisk disk(root_);
  EXPECT_FALSE(Rebuild({path_, disk.env()}, {}, /*accept_loss=*/false, alone_, log_).ok());
  EXPECT_EQ(Must(Rebuild({path_, disk.env()}, {}, /*accept_loss=*/true, alone_, log_)).lost, 1);
  EXPECT_TRUE(Must(ReadVerified(path_)) == Holding({"old", "a", "c"}));
}

TEST_F(JournalTest, EveryKindOfUpkeepTakesInAJournalThatWasLeftBehind) {
  const Image image =
      KilledAfter({Adding({"a", "b"}), {.remove = {{"", "old"}, {"", "a"}}, .erase_later = true}});
  using Upkeep = std::function<absl::Status(const IndexFolder&)>;
  const Upkeep kinds[] = {
      [&](const IndexFolder& folder) { return AddAll(folder, {}); },
      [&](const IndexFolder& folder) { return Compact(folder, alone_, log_); },
      [&](const IndexFolder& folder) { return Rebuild(folder, {}, false, alone_, log_).status(); },
      [&](const IndexFolder& folder) {
        const std::string source = scratch_.Path("source");
        std::filesystem::rename(folder.path, source);
        return Backup(*Must(Snapshot::Open({source})), folder, log_);
      }};
  for (const Upkeep& upkeep : kinds) {
    WriteImage(root_, image);
    const FaultyDisk disk(root_);
    ASSERT_OK(upkeep({path_, disk.env()}));
    EXPECT_TRUE(Must(ReadVerified(path_)) == Holding({"b"}));
    EXPECT_EQ(Must(Must(OpenIndex::Open({path_}))->Get("", "b")).value().fields, fields_["b"]);
    EXPECT_TRUE(Journal::Numbers({path_}).empty());
    EXPECT_FALSE(HasTrace(ReadImage(root_), "old") || HasTrace(ReadImage(root_), "a"));
  }
}

// Writes went on in the next file while the first was being committed.
TEST_F(JournalTest, ACommitOfOneFileNeverLosesTheNext) {
  WriteImage(root_, KilledAfter({Adding({"a"})}));
  FaultyDisk disk(root_);
  const IndexFolder folder = {path_, disk.env()};
  Journal journal(folder, 0);
  const auto folded = Must(Snapshot::Open(folder, 0, &journal));
  journal.Seal();
  Snapshot later = *folded;
  Buffer<char> record;
  RecordCodec().Append({.id = "b"}, texts_["b"], record);
  later.Add(View(record));
  later.Remove(folded->next_number() - 1, texts_["a"].size());
  ASSERT_OK(journal.Append(later.ChangesSince(*folded)));
  ASSERT_OK(journal.Sync());
  std::set<Image> cuts;
  disk.allow = [&](const std::string&) {
    cuts.insert({ReadImage(root_), disk.AfterPowerCut(false), disk.AfterPowerCut(true)});
    return true;
  };
  ASSERT_OK(Store::Fold(*folded, journal.number(), alone_));
  cuts.insert(disk.AfterPowerCut(false));
  for (const Image& image : cuts) {
    WriteImage(scratch_.Path("cut"), image);
    EXPECT_TRUE(Must(ReadVerified(scratch_.Path("cut/index"))) == Holding({"old", "b"}));
  }
}

}  // namespace
}  // namespace nearkin
