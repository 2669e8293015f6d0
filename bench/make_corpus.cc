// Writes a JSONL corpus of any size to standard output.
//
//   make_corpus SOURCE DOCUMENTS WORDS DUPLICATE_SHARE
//
// A document is random three-word runs of SOURCE, so it has real words at their real frequencies.
// A duplicate is an earlier original with about one run in a hundred changed.
#include <cstdio>
#include <string>
#include <vector>

#include "core/base/hash.h"
#include "core/base/json_writer.h"
#include "indexer/input/reader.h"

namespace nearkin {
namespace {

constexpr size_t kMostSourceBytes = 8 << 20;

absl::StatusOr<std::vector<std::string>> ReadRuns(const std::string& source) {
  NK_ASSIGN_OR_RETURN(const std::vector<Input> inputs, ListInputs({source}));
  const InputOptions options;
  BlockReader reader(inputs, options);
  std::vector<std::string> runs(1);
  size_t bytes = 0;
  size_t words = 0;
  for (Block block; bytes < kMostSourceBytes;) {
    NK_ASSIGN_OR_RETURN(const bool more, reader.Next(block));
    if (!more) break;
    for (size_t i = 0; i < block.size(); ++i) {
      for (const char c : block.Parse(i).text) {
        runs.back() += c;
        ++bytes;
        if (c == ' ' && ++words % 3 == 0) runs.emplace_back();
      }
    }
  }
  return runs;
}

void WriteCorpus(const std::vector<std::string>& runs, uint64_t documents, uint64_t words,
                 double duplicate_share) {
  const auto is_duplicate = [&](uint64_t i) {
    return i > 0 && Random(~i).Uniform() < duplicate_share;
  };
  Random chance(0);
  JsonWriter json;
  std::string text;
  for (uint64_t i = 0; i < documents; ++i) {
    uint64_t original = i;
    while (is_duplicate(original)) original = chance.Below(i);
    Random content(original + 1);
    text.clear();
    for (uint64_t made = 0; made < words; made += 3) {
      const uint64_t run = content.Below(runs.size());
      text += runs[original != i && chance.Below(100) == 0 ? chance.Below(runs.size()) : run];
    }
    json.Clear();
    json.BeginObject().Field("id", std::to_string(i)).Field("text", text).EndObject().EndLine();
    std::fwrite(json.text().data(), 1, json.text().size(), stdout);
  }
}

}  // namespace
}  // namespace nearkin

int main(int argc, char** argv) {
  const auto runs =
      argc == 5 ? nearkin::ReadRuns(argv[1])
                : nearkin::BadRequest("usage: make_corpus SOURCE DOCUMENTS WORDS DUPLICATE_SHARE");
  if (!runs.ok()) {
    fmt::print(stderr, "{}\n", nearkin::Message(runs.status()));
    return 2;
  }
  nearkin::WriteCorpus(*runs, std::stoull(argv[2]), std::stoull(argv[3]), std::stod(argv[4]));
  return std::fflush(stdout) == 0 ? 0 : 2;
}
