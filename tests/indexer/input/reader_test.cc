#include "indexer/input/reader.h"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <thread>

#include "core/platform/files.h"
#include "indexer/input/streams/memory.h"
#include "indexer/output/archive_writer.h"
#include "storage/files/file.h"
#include "tests/support/testing.h"

namespace nearkin {
namespace {

using Texts = std::vector<std::string>;

// What `part` gives of each document, or "unread".
absl::StatusOr<Texts> Read(const std::string& name, std::string bytes,
                           const InputOptions& options = {},
                           std::string_view (*part)(const Document&) = nullptr) {
  const Input input = BytesAsInput(name, std::move(bytes));
  BlockReader reader({&input, 1}, options);
  Texts texts;
  for (Block block;;) {
    NK_ASSIGN_OR_RETURN(const bool more, reader.Next(block));
    if (!more) return texts;
    for (size_t i = 0; i < block.size(); ++i) {
      const Document& document = block.Parse(i);
      texts.emplace_back(!document.readable() ? "unread" : part ? part(document) : document.text);
    }
  }
}

TEST(Reader, AShardCutAtAnyByteLosesOnlyItsFirstLine) {
  const std::string first = R"({"id": 1, "tags": [{"k": {}}], "text": "é {\"a\": 1}"})";
  for (const char* name : {"part-00000", "a.jsonl", "-"}) {
    for (size_t cut = 1; cut < first.size(); ++cut) {
      for (const std::string& start : {first.substr(cut), first.substr(0, cut)}) {
        ASSERT_EQ(Must(Read(name, start + "\n{\"text\": \"one\"}\n")), (Texts{"unread", "one"}))
            << name << ": " << start;
      }
    }
  }
}

TEST(Reader, AnyDamageToTheFirstLineLeavesTheRestAsRecords) {
  for (const std::string& damage :
       {std::string(3000, '\0'), std::string(200000, 'x'), std::string("a\rb\xFF\1\2\3"),
        std::string(R"({"schema": 2})")}) {
    for (const char* name : {"part-00000", "a.jsonl"}) {
      EXPECT_EQ(Must(Read(name, damage + "\n{\"text\": \"one\"}\n{\"text\": \"two\"}")),
                (Texts{"unread", "one", "two"}))
          << name << ": " << damage.substr(0, 20);
    }
  }
}

TEST(Reader, ADamagedFirstLineOnAPipeIsKnownBeforeAWholeRecordHasArrived) {
  for (const std::string_view start : {"cut off\"}\n", "noise\n{\"text\": \"a long"}) {
    int ends[2];
    ASSERT_EQ(pipe(ends), 0);
    const File from(ends[0], "pipe"), to(ends[1], "pipe");
    ASSERT_EQ(write(ends[1], start.data(), start.size()), start.size());
    const Input input = {.path = PathOfDescriptor(ends[0]), .name = "pipe", .pipe = true};
    const InputOptions options;
    Block block;
    ASSERT_OK(BlockReader({&input, 1}, options).Next(block));
    EXPECT_FALSE(block.Parse(0).readable()) << start;
  }
}

TEST(Reader, AnArchiveInMemoryIsReadAsAFileIs) {
  const Scratch scratch;
  ArchiveWriter tar =
      Must(ArchiveWriter::CreateLike(scratch.Write("model", ""), scratch.Path("a")));
  ASSERT_OK(tar.Add("essay.txt", 3));
  ASSERT_OK(tar.Write("one"));
  ASSERT_OK(tar.Finish());
  EXPECT_EQ(Must(Read("class.tar", scratch.Read("a"))), Texts{"one"});
}

TEST(Reader, TextThatQuotesARecordStaysOneDocument) {
  for (const std::string text : {"For example:\n{\"text\": \"one\"}\nis a record.\n",
                                 "int main()\n{\n}\n", "{\"presets\": []}\n"}) {
    EXPECT_EQ(Must(Read("notes", text)), Texts{text});
  }
  EXPECT_EQ(Must(Read("a.json", "[\n{\"text\": \"one\"}\n]\n")), Texts{"one"});
}

TEST(Reader, RecordsWithAnotherFieldAreNotTakenForOneDocument) {
  EXPECT_ERROR(Read("part-00000", "{\"body\": \"one\"}\n{\"body\": \"two\"}\n"), "found \"body\"");
}

TEST(Reader, TheTextFormatKeepsMarkup) {
  const std::string page = "<p>Loading</p><script>pay(1)</script>";
  EXPECT_EQ(Must(Read("a.html", page, {.format = InputFormat::kText})), Texts{page});
  EXPECT_EQ(Must(Read("a.html", page))[0].find("pay"), std::string::npos);
}

TEST(Reader, NumbersComeAsTheyAreSpelled) {
  for (const std::string number : {"1700000000000000001", "18446744073709551615", "-1.50e3",
                                   "0.10000000000000000001", "123456789012345678901234567890"}) {
    const std::string lines = fmt::format(
        "{{\"text\": \"\\\\\", \"m\": {{\"x\": [\"}}\"], \"at\" : {0} }}}}\n"
        "{{\"text\": \"\", \"m.\\u0061t\": {0}}}\n",
        number);
    EXPECT_EQ(Must(Read("a.jsonl", lines, {.extra_field = "m.at"},
                        [](const Document& document) { return *document.extra; })),
              (Texts{number, number}));
  }
}

TEST(Reader, OnlyRecordsWithoutAnIdOrALastingFileAreAnonymous) {
  const Scratch scratch;
  Input input = Must(ListInputs({scratch.Write("a.jsonl", R"({"text": "a"}
{"id": 1, "text": "b"}
)")}))[0];
  const InputOptions options;
  for (const bool pipe : {false, true}) {
    input.pipe = pipe;
    Block block;
    ASSERT_OK(BlockReader({&input, 1}, options).Next(block));
    ASSERT_EQ(block.size(), 2);
    EXPECT_EQ(block.Parse(0).anonymous, pipe);
    EXPECT_FALSE(block.Parse(1).anonymous);
  }
}

TEST(MemoryBudget, ThreadsTogetherStayWithinItUnlessOneIsAlone) {
  constexpr uint64_t kMiB = 1 << 20;
  MemoryBudget budget(100 * kMiB);
  std::atomic<uint64_t> held = 0;
  std::vector<std::jthread> threads;
  for (const uint64_t size : {40, 50, 60, 300}) {
    threads.emplace_back([&, size] {
      for (int i = 0; i < 100; ++i) {
        const MemoryBudget::Lease lease(budget, size * kMiB);
        const uint64_t now = held += size;
        EXPECT_TRUE(now <= 100 || now == 300) << now;
        std::this_thread::yield();
        held -= size;
      }
    });
  }
}

}  // namespace
}  // namespace nearkin
