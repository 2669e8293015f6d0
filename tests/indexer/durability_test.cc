// Failed steps, kills, power cuts and damaged files.
#include <filesystem>
#include <set>

#include "storage/index/copy.h"
#include "tests/indexer/archive.h"
#include "tests/indexer/faulty_disk.h"

namespace nearkin {
namespace {

constexpr size_t kFlipsPerFile = 8;

// Each test starts from an index of three commits, one of which removed a document.
class Durability : public testing::Test {
 protected:
  using Change = std::function<absl::Status(const IndexFolder&)>;

  void SetUp() override {
    std::filesystem::create_directory(root_);
    const FaultyDisk disk(root_);
    const IndexFolder folder = {path_, disk.env()};
    for (const auto& [label, count] : {std::pair("old", 8), {"new", 2}}) {
      const Contents batch = Batch(label, count);
      ASSERT_OK(AddAll(folder, batch));
      contents_.insert(batch.begin(), batch.end());
    }
    with_removed_ = ReadImage(root_);
    ASSERT_OK(RemoveDocuments(folder, "old", {{Id("old", 7)}}, workers_, log_));
    contents_.erase({"old", Id("old", 7)});
    start_ = ReadImage(root_);
  }

  static std::string Id(std::string_view label, int i) {
    return fmt::format("{}-essay-{}", label, i);
  }

  Contents Batch(const std::string& label, int count) {
    Contents batch;
    for (int i = 0; i < count; ++i)
      batch[{label, Id(label, i)}] = {Prose(random_, 2), Prose(random_, 60)};
    return batch;
  }

  // No file has the id, the author or the text, plain or compressed, of a document that is gone.
  void ExpectErased(const Image& image, const Contents& after) {
    for (const auto& [name, entry] : contents_) {
      if (after.contains(name) && after.at(name) == entry) continue;
      Buffer<char> record;
      RecordCodec().Append({name.first, name.second, entry.author}, entry.text, record);
      const std::string compressed(StoredRecord::Parse(View(record))->compressed);
      std::vector<std::string> traces = {entry.author, entry.text.substr(0, 20), compressed};
      if (!after.contains(name)) traces.push_back(name.second);
      const auto found = [](const Image& files, const std::string& trace) {
        return std::ranges::count_if(
            files, [&](const auto& file) { return file.second.find(trace) != std::string::npos; });
      };
      ASSERT_EQ(found(start_, compressed), 1) << "the search would miss it";
      for (const std::string& trace : traces) EXPECT_EQ(found(image, trace), 0) << name.second;
    }
  }

  // What an interruption left holds all of the change or none, and the next writer leaves no trace
  // of what is gone. A repair, even without the database's own list of files, then changes nothing.
  void ExpectRecovers(const Image& image, const Contents& after) {
    if (!recovered_.insert(image).second) return;
    WriteImage(root_, image);
    const absl::StatusOr<Contents> found = ReadVerified(path_);
    ASSERT_OK(found);
    ASSERT_TRUE(*found == contents_ || *found == after);
    const FaultyDisk disk(root_);
    ASSERT_OK(AddAll({path_, disk.env()}, {}));
    ExpectErased(disk.AfterPowerCut(false), *found);
    std::filesystem::remove(path_ + "/db/CURRENT");
    ASSERT_OK(Rebuild({path_, disk.env()}, {}, false, workers_, log_));
    EXPECT_TRUE(Must(ReadVerified(path_)) == *found);
  }

  void ExpectDone(const FaultyDisk& disk, const Contents& after) {
    for (const Image& image : {ReadImage(root_), disk.AfterPowerCut(false)}) {
      ExpectErased(image, after);
      WriteImage(scratch_.Path("done"), image);
      EXPECT_TRUE(Must(ReadVerified(scratch_.Path("done/index"))) == after);
    }
  }

  // Stops the change before each step, by a kill and by two kinds of power cut. Then fails each.
  void ExpectAtomic(const Change& change, const Contents& after) {
    std::vector<std::string> steps;
    std::vector<std::pair<std::string, Image>> cuts;
    {
      FaultyDisk disk(root_);
      disk.allow = [&](const std::string& step) {
        steps.push_back(step);
        cuts.emplace_back("killed before " + step, ReadImage(root_));
        cuts.emplace_back("power cut before " + step, disk.AfterPowerCut(false));
        cuts.emplace_back("power cut, names kept, before " + step, disk.AfterPowerCut(true));
        return true;
      };
      ASSERT_OK(change({path_, disk.env()}));
      ExpectDone(disk, after);
    }
    ASSERT_GT(steps.size(), 20u);
    for (size_t failing = 0; failing < steps.size(); ++failing) {
      SCOPED_TRACE("failed " + steps[failing]);
      WriteImage(root_, start_);
      FaultyDisk disk(root_);
      disk.allow = [&, step = size_t{0}](const std::string&) mutable { return step++ != failing; };
      if (change({path_, disk.env()}).ok()) {
        ExpectDone(disk, after);
      } else {
        cuts.emplace_back("failed " + steps[failing], ReadImage(root_));
      }
    }
    for (const auto& [cause, image] : cuts) {
      SCOPED_TRACE(cause);
      ASSERT_NO_FATAL_FAILURE(ExpectRecovers(image, after));
    }
  }

  absl::StatusOr<RebuildOutcome> Repair(bool accept_loss) {
    const FaultyDisk disk(root_);
    return Rebuild({path_, disk.env()}, {}, accept_loss, workers_, log_);
  }

  Scratch scratch_;
  const std::string root_ = scratch_.Path("disk");
  const std::string path_ = root_ + "/index";
  Workers workers_{1};
  ProblemLog log_;
  Random random_{1};
  Contents contents_;
  Image with_removed_;
  Image start_;
  std::set<Image> recovered_;
};

TEST_F(Durability, CreatingIsAllOrNothing) {
  WriteImage(root_, start_ = {});
  const Contents after = std::exchange(contents_, {});
  ExpectAtomic([&](const IndexFolder& folder) { return AddAll(folder, after); }, after);
}

TEST_F(Durability, AddingAndReplacingAreAllOrNothingAndEraseTheOldText) {
  Contents after = Batch("new", 3);
  const Contents batch = after;
  after.insert(contents_.begin(), contents_.end());
  ExpectAtomic([&](const IndexFolder& folder) { return AddAll(folder, batch); }, after);
}

TEST_F(Durability, RemovingIsAllOrNothingAndLeavesNoTrace) {
  Contents after = contents_;
  std::erase_if(after, [](const auto& document) { return document.first.first == "old"; });
  ExpectAtomic(
      [&](const IndexFolder& folder) {
        return RemoveLabel(folder, "old", workers_, log_).status();
      },
      after);
}

TEST_F(Durability, CompactingLosesNothing) {
  ExpectAtomic([&](const IndexFolder& folder) { return Compact(folder, workers_, log_); },
               contents_);
}

TEST_F(Durability, RetuningLosesNothing) {
  ExpectAtomic(
      [&](const IndexFolder& folder) {
        return Rebuild(folder, {.shingle = 3}, false, workers_, log_).status();
      },
      contents_);
}

TEST_F(Durability, ABackupIsWholeOrNoIndex) {
  const auto source = Must(Snapshot::Open({path_}));
  const std::string drive = scratch_.Path("drive");
  for (int failing = 0, steps = 1; failing < steps; ++failing) {
    WriteImage(drive, {});
    FaultyDisk disk(drive);
    steps = 0;
    disk.allow = [&](const std::string&) { return steps++ != failing; };
    const bool done = Backup(*source, {drive + "/copy", disk.env()}, log_).ok();
    ++steps;
    if (steps > failing + 1 && !done) {
      EXPECT_TRUE(IndexFolder{drive + "/copy"}.IsVacant());
      continue;
    }
    WriteImage(drive, disk.AfterPowerCut(false));
    EXPECT_TRUE(Must(ReadVerified(drive + "/copy")) == contents_);
  }
}

TEST_F(Durability, DamageToAnyFileIsNamedAndRepairNeitherHidesALossNorRestoresTheRemoved) {
  int noticed = 0;
  int with_loss = 0;
  for (const auto& [name, bytes] : start_) {
    if (name.ends_with('/')) continue;
    // Missing, empty, cut short, and with a byte flipped here and there.
    std::vector<std::optional<std::string>> forms = {std::nullopt, "",
                                                     bytes.substr(0, bytes.size() * 9 / 10)};
    for (size_t at = 0; at < bytes.size();
         at += 1 + random_.Below(2 * bytes.size() / kFlipsPerFile + 1)) {
      (*forms.emplace_back(bytes))[at] ^= static_cast<char>(1 << random_.Below(8));
    }
    for (const std::optional<std::string>& form : forms) {
      SCOPED_TRACE(fmt::format("{}, form {}", name, &form - forms.data()));
      Image damaged = start_;
      damaged.erase(name);
      if (form) damaged[name] = *form;
      WriteImage(root_, damaged);
      const absl::StatusOr<Contents> found = ReadVerified(path_);
      if (found.ok()) {
        ASSERT_TRUE(*found == contents_);
        continue;
      }
      ++noticed;
      EXPECT_TRUE(absl::IsDataLoss(found.status())) << found.status();
      EXPECT_ERROR(found, std::filesystem::path(name).filename());
      if (const auto index = Snapshot::Open({path_}); index.ok()) {
        EXPECT_TRUE(ReadAll(**index).value_or(contents_) == contents_);
        EXPECT_ERROR(Backup(**index, {scratch_.Path("copy")}, log_),
                     std::filesystem::path(name).filename());
      }

      absl::StatusOr<RebuildOutcome> outcome = Repair(false);
      if (!outcome.ok()) {
        ++with_loss;
        EXPECT_TRUE(ReadImage(root_) == damaged);
        outcome = Repair(true);
      }
      const Contents kept = Must(ReadVerified(path_));
      EXPECT_EQ(kept.size() + Must(outcome).lost, contents_.size());
      for (const auto& [key, entry] : kept) EXPECT_TRUE(contents_.at(key) == entry);

      // A writer may fail, but what could be repaired before still can.
      WriteImage(root_, damaged);
      const FaultyDisk disk(root_);
      Compact({path_, disk.env()}, workers_, log_).IgnoreError();
      ASSERT_OK(Repair(true));
      EXPECT_TRUE(Must(ReadVerified(path_)) == kept);
    }
  }
  EXPECT_GT(with_loss, 0);
  EXPECT_GT(noticed, with_loss);
}

TEST_F(Durability, RepairPassesOverOldFilesThatACopyingToolLeftBehind) {
  for (const bool merged : {false, true}) {
    WriteImage(root_, start_);
    if (merged) {
      ASSERT_OK(Compact({path_}, workers_, log_));
    }
    Image image = ReadImage(root_);
    image.insert(with_removed_.begin(), with_removed_.end());
    image.erase("index/db/CURRENT");
    WriteImage(root_, image);
    ASSERT_OK(Repair(false));
    EXPECT_TRUE(Must(ReadVerified(path_)) == contents_);
  }
}

TEST_F(Durability, RepairSaysWhenEveryAccountOfTheLastCommitIsLost) {
  Image image = with_removed_;
  image.erase("index/nearkin-index");
  image.erase(std::ranges::find_if(image.rbegin(), image.rend(), [](const auto& file) {
                return file.first.ends_with(".sst");
              })->first);
  WriteImage(root_, image);
  EXPECT_ERROR(Repair(false), "no account of");
  EXPECT_EQ(Must(Repair(true)).documents, 10u);
}

}  // namespace
}  // namespace nearkin
