#include "query/corpus/dedup/benchmarks.h"

#include <algorithm>
#include <bit>

#include "core/base/hash.h"
#include "core/text/utf8.h"
#include "query/corpus/dedup/given_texts.h"

namespace nearkin {

absl::StatusOr<Benchmarks> Benchmarks::Read(const DedupOptions& options, Observer& observer) {
  InputOptions input = options.join.input;
  input.format = InputFormat::kAuto;
  if (!options.benchmark_field.empty()) input.text_fields = {options.benchmark_field};
  Benchmarks all;
  all.width_ = options.benchmark_words;
  Analyzer analyzer(options.join.text);
  Buffer<uint64_t> runs;
  std::vector<uint32_t> tiny;
  const auto take = [&](const Document& item) {
    const uint32_t number = all.items_.size();
    all.items_.push_back(
        {std::string(item.id), std::string(item.file), item.line, std::string(item.text)});
    analyzer.Analyze(item.text);
    const std::span<const uint64_t> words = analyzer.words();
    Shingle(words, all.width_, runs);
    for (const uint64_t run : runs) all.item_of_run_.try_emplace(run, number);
    if (!runs.empty()) return absl::OkStatus();
    if (!words.empty()) all.short_items_.try_emplace(HashBytes(AsBytes(words)), number);
    Shingle(words, kLeastQuote, runs);
    if (runs.empty()) tiny.push_back(number);
    if (!runs.empty()) all.lengths_[runs[0]] |= uint64_t{1} << words.size();
    return absl::OkStatus();
  };
  NK_RETURN_IF_ERROR(ReadGivenTexts("decontaminate", options.working_folder, options.benchmarks,
                                    input, " For a benchmark, the option is `decontaminate_field`.",
                                    take));
  if (!tiny.empty()) {
    observer.Note(fmt::format(
        "benchmark items of under {} words ({}, such as {}) remove only documents that have no "
        "other words. To find them inside documents, lower `decontaminate_words`.",
        std::min(kLeastQuote, all.width_), tiny.size(), all.items_[tiny[0]].id));
  }
  return all;
}

std::optional<Verdict> Benchmarks::FindQuote(std::string_view text, Analyzer& analyzer,
                                             Buffer<uint64_t>& runs) const {
  analyzer.Analyze(text);
  std::optional<Quote> quote = FindRun(analyzer.words(), runs);
  if (!quote) quote = FindShortItem(analyzer.words(), runs);
  if (!quote) return std::nullopt;
  analyzer.Analyze(text, Analyzer::Detail::kOffsets);
  const Span bytes = {analyzer.source(quote->begin).begin, analyzer.source(quote->end - 1).end};
  const Item& item = items_[quote->item];
  return Verdict{.kind = Verdict::Kind::kContaminated,
                 .other = {quote->item, item.id, item.file, item.line},
                 .span = CodePointOffsets(text)(bytes)};
}

std::optional<Benchmarks::Quote> Benchmarks::FindRun(std::span<const uint64_t> words,
                                                     Buffer<uint64_t>& runs) const {
  Shingle(words, width_, runs);
  const auto shared = [&](uint64_t run) { return item_of_run_.contains(run); };
  const auto first = std::ranges::find_if(runs, shared);
  if (first == runs.end()) return std::nullopt;
  const size_t end = std::find_if_not(first, runs.end(), shared) - runs.begin();
  return Quote{item_of_run_.at(*first), static_cast<size_t>(first - runs.begin()),
               end + width_ - 1};
}

std::optional<Benchmarks::Quote> Benchmarks::FindShortItem(std::span<const uint64_t> words,
                                                           Buffer<uint64_t>& runs) const {
  const auto quote = [&](size_t begin, size_t size) -> std::optional<Quote> {
    if (begin + size > words.size()) return std::nullopt;
    const auto found = short_items_.find(HashBytes(AsBytes(words.subspan(begin, size))));
    if (found == short_items_.end()) return std::nullopt;
    return Quote{found->second, begin, begin + size};
  };
  if (words.size() < kLeastQuote) return quote(0, words.size());
  if (lengths_.empty()) return std::nullopt;
  Shingle(words, kLeastQuote, runs);
  for (size_t at = 0; at < runs.size(); ++at) {
    const auto found = lengths_.find(runs[at]);
    for (uint64_t sizes = found == lengths_.end() ? 0 : found->second; sizes != 0;
         sizes &= sizes - 1) {
      if (const auto whole = quote(at, std::countr_zero(sizes))) return whole;
    }
  }
  return std::nullopt;
}

}  // namespace nearkin
