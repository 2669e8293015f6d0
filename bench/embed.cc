// Runs the sentence encoder on the lines of a file, for encoder.py and for experiments.
//
//   embed MODEL LINES [--vectors FILE] [--tokens FILE] [--threads N] [--avx2]
//         [--documents [--cache FOLDER [--cache-bytes N]]]
//
// Each line is a sentence, or with --documents a whole text, in which \v stands for a line end.
// --vectors gets a row of float32 for each line, and --tokens a line of numbers. It prints what
// the work cost, as JSON.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <fstream>
#include <string>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/cpu.h"
#include "core/embed/encoder.h"
#include "core/embed/whole_texts.h"
#include "storage/models/meaning_cache.h"

namespace nearkin {
namespace {

absl::Status Run(const std::vector<std::string>& arguments) {
  if (arguments.size() < 2) return BadRequest("See the top of bench/embed.cc for the arguments.");
  const auto has = [&](std::string_view flag) { return std::ranges::count(arguments, flag) > 0; };
  const auto value = [&](std::string_view flag) {
    return arguments.at(std::ranges::find(arguments, flag) - arguments.begin() + 1);
  };
  if (has("--avx2")) AvoidAvx512();
  Workers workers(has("--threads") ? std::stoi(value("--threads")) : 1);
  std::vector<std::string> lines;
  std::ifstream file(arguments[1]);
  for (std::string line; std::getline(file, line);) {
    if (has("--documents")) std::ranges::replace(line, '\v', '\n');
    lines.push_back(line);
  }

  using Clock = std::chrono::steady_clock;
  const auto started = Clock::now();
  NK_ASSIGN_OR_RETURN(const Encoder encoder, Encoder::Load(arguments[0], workers));
  const auto loaded = Clock::now();
  const std::clock_t ticks = std::clock();
  std::vector<Encoder::Tokens> sentences;
  std::vector<float> vectors;
  size_t tokens = 0;
  if (has("--documents")) {
    const std::vector<std::string_view> texts(lines.begin(), lines.end());
    Observer quiet;
    const MeaningCache cache(
        has("--cache") ? value("--cache") : "",
        has("--cache-bytes") ? std::stoull(value("--cache-bytes")) : MeaningCache::kDefaultBytes);
    NK_ASSIGN_OR_RETURN(const auto meanings, cache.Read(encoder, texts, workers, quiet));
    for (size_t i = 0; i < texts.size(); ++i) {
      std::ranges::copy(WholeVector(texts[i], meanings[i]), std::back_inserter(vectors));
      for (const TextMeaning::Sentence& sentence : meanings[i].sentences())
        tokens += sentence.tokens;
    }
  } else {
    for (const std::string& line : lines) sentences.push_back(encoder.Tokenize(line));
    if (has("--vectors") || !has("--tokens")) {
      NK_ASSIGN_OR_RETURN(vectors, encoder.Embed(sentences, workers));
    }
  }
  const std::chrono::duration<double> loading = loaded - started, working = Clock::now() - loaded;
  const double processor_seconds = static_cast<double>(std::clock() - ticks) / CLOCKS_PER_SEC;

  if (has("--vectors")) std::ofstream(value("--vectors"), std::ios::binary) << AsBytes(vectors);
  if (has("--tokens")) {
    std::ofstream out(value("--tokens"));
    for (const auto& tokens : sentences) out << fmt::format("{}\n", fmt::join(tokens, " "));
  }
  for (const auto& sentence : sentences) tokens += sentence.size();
  fmt::print(R"({{"model": "{}", "load_seconds": {:.3f}, "seconds": {:.3f}, )"
             R"("processor_seconds": {:.3f}, "tokens": {}}}{})",
             encoder.fingerprint(), loading.count(), working.count(), processor_seconds, tokens,
             '\n');
  return absl::OkStatus();
}

}  // namespace
}  // namespace nearkin

int main(int count, char** arguments) {
  const absl::Status status = nearkin::Run({arguments + 1, arguments + count});
  if (!status.ok()) fmt::print(stderr, "{}\n", nearkin::Message(status));
  return status.ok() ? 0 : 2;
}
