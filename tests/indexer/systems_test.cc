// Indexes from other systems, other rules for words, and file systems that lack something.
#include <rocksdb/version.h>
#include <sys/utsname.h>
#include <unicode/uvernum.h>

#include <cstdlib>
#include <filesystem>

#include "storage/index/copy.h"
#include "tests/indexer/archive.h"
#include "tests/indexer/faulty_disk.h"

namespace nearkin {
namespace {

namespace fs = std::filesystem;

std::string SystemName() {
  utsname system{};
  uname(&system);
  return fmt::format("{}-rocksdb{}.{}-icu{}", system.machine, ROCKSDB_MAJOR, ROCKSDB_MINOR,
                     U_ICU_VERSION_MAJOR_NUM);
}

class Systems : public testing::Test {
 protected:
  // Many scripts, and letters that Unicode added in 15.1, 16.0 and 17.0.
  Contents Batch(const std::string& label) {
    Contents batch;
    for (int i = 0; i < 4; ++i) {
      batch[{label, std::to_string(i)}] = {
          "", Prose(random_, 30) +
                  " Straße ﬁn 漢字 ประเทศไทยมีกำหนดการประชุม ພາສາລາວ ភាសាខ្មែរ "
                  "a\U0002EBF0b c\U00010D50d e\U00010940f \u1C89g"};
    }
    return batch;
  }

  // Adds, removes and compacts, which between them use every way in which RocksDB writes.
  void Change(const std::string& path, const std::string& label, Contents& contents) {
    const Contents batch = Batch(label);
    ASSERT_OK(AddAll({path}, batch));
    ASSERT_OK(Compact({path}, workers_, log_));
    ASSERT_OK(RemoveDocuments({path}, label, {{"0"}}, workers_, log_));
    contents.insert(std::next(batch.begin()), batch.end());
  }

  // An index whose tables are of no use under today's rules: its stamp says so.
  void WriteWithOtherRules(const IndexFolder& folder) {
    Manifest first = {.parameters = Must(ChooseParameters({.r = 2, .t = 25}))};
    first.parameters.unicode_version = "16.0";
    Indexer older(Must(Store::Open(folder, workers_, &first)), {}, false, workers_, log_);
    ASSERT_OK(older.Add({{{"", "one", "", one_.begin()->second.text}}}));
    ASSERT_OK(older.Finish());
  }

  void ExpectSearchable(const IndexFolder& folder) {
    const auto index = Must(OpenToSearch(folder, workers_, log_));
    EXPECT_OK(index->CheckAnalyzer());
    EXPECT_OK(Verify(*index, workers_, log_));
    EXPECT_TRUE(Must(ReadAll(*index)) == one_);
  }

  Scratch scratch_;
  Workers workers_{1};
  ProblemLog log_;
  Random random_{1};
  const Contents one_ = {{{"", "one"}, {"", "a text of its own"}}};
};

// Verifying makes each key again from its text, so it also shows that the hashes are the same.
// With NEARKIN_EXCHANGE, each system also leaves what it wrote and changed there for the others.
TEST_F(Systems, AnIndexFromAnotherSystemVerifiesAndTakesChanges) {
  const char* exchange = std::getenv("NEARKIN_EXCHANGE");
  Contents expected;
  Change(scratch_.Path("own"), "first", expected);
  std::vector<fs::path> indexes = {scratch_.Path("own")};
  for (const char* folder : {"tests/fixtures/systems", exchange}) {
    if (folder != nullptr) indexes.insert(indexes.end(), fs::directory_iterator(folder), {});
  }
  for (const fs::path& index : indexes) {
    SCOPED_TRACE(index);
    const std::string copy = scratch_.Path("copy");
    WriteImage(copy, ReadImage(index));
    Contents contents = Must(ReadVerified(copy));
    for (const auto& [name, entry] : expected) EXPECT_TRUE(contents[name] == entry);
    Change(copy, fmt::format("batch{}", contents.size()), contents);
    EXPECT_TRUE(Must(ReadVerified(copy)) == contents);
    // So one that goes round the systems is changed by each in turn.
    if (exchange != nullptr && index.parent_path() == exchange) WriteImage(index, ReadImage(copy));
  }
  if (exchange != nullptr) WriteImage(fs::path(exchange) / SystemName(), ReadImage(indexes[0]));
}

TEST_F(Systems, OtherRulesForWordsAreMendedByTheFirstSearchOrWrite) {
  const IndexFolder searched = {scratch_.Path("searched")};
  WriteWithOtherRules(searched);
  ExpectSearchable(searched);
  EXPECT_TRUE(Must(ReadVerified(searched.path)) == one_);

  const IndexFolder written = {scratch_.Path("written")};
  WriteWithOtherRules(written);
  ASSERT_OK(AddAll(written, {}));
  EXPECT_TRUE(Must(ReadVerified(written.path)) == one_);
}

TEST_F(Systems, AnIndexThatCannotBeChangedIsSearchedThroughARebuiltCopy) {
  FaultyDisk disk(scratch_.root());
  const IndexFolder folder = {scratch_.Path("index"), disk.env()};
  WriteWithOtherRules(folder);
  const Image before = ReadImage(folder.path);
  {
    const File writer = Must(folder.Lock());
    ExpectSearchable(folder);
  }
  disk.allow = [](const std::string&) { return false; };
  ExpectSearchable(folder);
  EXPECT_TRUE(ReadImage(folder.path) == before);
}

TEST_F(Systems, IndexesAndBackupsNeedNoHardLinks) {
  FaultyDisk disk(scratch_.root());
  disk.allow = [](const std::string& step) { return !step.starts_with("link"); };
  const IndexFolder folder = {scratch_.Path("index"), disk.env()};
  ASSERT_OK(AddAll(folder, one_));
  ASSERT_OK(Backup(*Must(Snapshot::Open(folder)), {scratch_.Path("copy"), disk.env()}, log_));
  const Scratch later;
  WriteImage(later.root(), disk.AfterPowerCut(false));
  EXPECT_TRUE(Must(ReadVerified(later.Path("copy"))) == one_);
}

}  // namespace
}  // namespace nearkin
