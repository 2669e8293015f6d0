// Times the search for an archive's nearest sentences, and compares it with exhaustive cosine.
//
//   near_sentences INDEX TEXTS [--avx2]
//
// INDEX was made with --meaning. Recall is measured on every tenth text.
#include "query/search/near_sentences.h"

#include <algorithm>
#include <chrono>
#include <ctime>

#include "bench/harness.h"
#include "core/base/cpu.h"
#include "indexer/meaning.h"

namespace nearkin {
namespace {

template <typename Work>
auto Timed(std::string_view what, Work work) {
  const auto started = std::chrono::steady_clock::now();
  const std::clock_t ticks = std::clock();
  auto result = work().value();
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - started;
  fmt::print("{}: {:.2f} s, and {:.2f} s of processor time\n", what, taken.count(),
             static_cast<double>(std::clock() - ticks) / CLOCKS_PER_SEC);
  return result;
}

absl::Status Run(const std::string& folder, const std::string& path) {
  Workers workers;
  Observer quiet;
  NK_ASSIGN_OR_RETURN(const auto index, Snapshot::Open({folder}));
  NK_ASSIGN_OR_RETURN(const Encoder encoder, EncoderFor(index->parameters(), LazyModel()));
  NK_ASSIGN_OR_RETURN(const std::vector<std::string> texts, ReadTexts(path));
  const std::vector<std::string_view> views(texts.begin(), texts.end());

  const auto meanings = Timed("Encoding", [&] { return encoder.Read(views, workers, quiet); });
  const auto found =
      Timed("Searching", [&] { return FindNearSentences(*index, meanings, {}, workers, quiet); });
  constexpr size_t kStep = 10;
  std::vector<TextMeaning> sample;
  for (size_t i = 0; i < meanings.size(); i += kStep) sample.push_back(meanings[i]);
  const auto exact = Timed("Exhaustive, for a tenth", [&] {
    return FindNearSentences(*index, sample, {.recall = 1}, workers, quiet);
  });

  for (const size_t nearest : {size_t{1}, NearSentenceOptions().documents}) {
    size_t wanted = 0, met = 0;
    for (size_t text = 0; text < exact.size(); ++text) {
      for (size_t i = 0; i < exact[text].size(); ++i) {
        const std::span best(exact[text][i]);
        for (const NearSentence& each : best.first(std::min(nearest, best.size()))) {
          met += std::ranges::count(found[text * kStep][i], each.cosine, &NearSentence::cosine) > 0;
          ++wanted;
        }
      }
    }
    fmt::print("Of the nearest {}, found {} of {}\n", nearest, met, wanted);
  }
  return absl::OkStatus();
}

}  // namespace
}  // namespace nearkin

int main(int count, char** arguments) {
  if (count > 3) nearkin::AvoidAvx512();
  const absl::Status status =
      count < 3 ? nearkin::BadRequest("See the top of bench/near_sentences.cc for the arguments.")
                : nearkin::Run(arguments[1], arguments[2]);
  if (!status.ok()) fmt::print(stderr, "{}\n", nearkin::Message(status));
  return status.ok() ? 0 : 2;
}
