#include "query/corpus/dedup/benchmarks.h"

#include <absl/strings/str_replace.h>

#include <algorithm>
#include <bit>

#include "core/base/hash.h"
#include "core/text/utf8.h"
#include "indexer/input/named_fields.h"
#include "indexer/input/records/system_prompt.h"
#include "indexer/input/streams/encoding.h"
#include "query/corpus/dedup/given_texts.h"

namespace nearkin {
namespace {

// A benchmark's fields have an option of their own.
absl::Status AboutBenchmarks(const absl::Status& status) {
  return {status.code(),
          absl::StrReplaceAll(status.message(), {{"`text_field", "`decontaminate_field"}})};
}

}  // namespace

void Benchmarks::AddHash(uint64_t hash, ItemOfHash& items) {
  const uint32_t set = items_.back().set;
  if (items_[items.try_emplace(hash, items_.size() - 1).first->second].set == set) return;
  std::vector<uint32_t>& others = other_sets_[hash];
  if (others.empty() || others.back() != set) others.push_back(set);
}

bool Benchmarks::AddShortItem(std::span<const uint64_t> words, Buffer<uint64_t>& runs) {
  if (!words.empty()) AddHash(HashBytes(AsBytes(words)), short_items_);
  Shingle(words, kLeastQuote, runs);
  if (!runs.empty()) lengths_[runs[0]] |= uint64_t{1} << words.size();
  return !runs.empty();
}

bool Benchmarks::AddItem(const Document& item, uint32_t set, Analyzer& analyzer,
                         Buffer<uint64_t>& runs) {
  // A system prompt is no part of a test, and would remove every conversation that has it.
  std::string storage;
  const std::string_view text = Conversation::Of(item, storage).turns;
  items_.push_back(
      {std::string(item.id), std::string(item.file), item.line, std::string(text), set});
  ++sets_[set].items;
  const std::span parts(std::ranges::find(item.parts, false, &TextPart::prompt), item.parts.end());
  if (parts.size() > 1 && parts[1].field != parts[0].field) {
    analyzer.Analyze(text.substr(0, parts[0].span.size()));
    const std::span<const uint64_t> question = analyzer.words();
    if (question.size() >= kLeastQuote && question.size() < width_) AddShortItem(question, runs);
  }
  analyzer.Analyze(text);
  Shingle(analyzer.words(), width_, runs);
  for (const uint64_t run : runs) AddHash(run, item_of_run_);
  return !runs.empty() || AddShortItem(analyzer.words(), runs);
}

absl::StatusOr<Benchmarks> Benchmarks::Read(const DedupOptions& options, Observer& observer) {
  InputOptions input = options.join.input;
  input.format = InputFormat::kAuto;
  if (!options.benchmark_fields.empty()) input.text_fields = options.benchmark_fields;
  const InputOptions named = {.text_fields = options.benchmark_fields};
  FieldWatch watch(named);
  Benchmarks all;
  all.width_ = options.benchmark_words;
  Analyzer analyzer(options.join.text);
  Buffer<uint64_t> runs;
  std::vector<uint32_t> tiny;
  absl::flat_hash_map<std::string, uint32_t> set_of_name;
  for (const std::string& path : options.benchmarks) {
    const auto take = [&](const Document& item) {
      if (item.line > 0) watch.See(item.present, item.file);
      const std::string name = item.line > 0 ? std::string(item.file) : EscapeName(path);
      const auto [set, fresh] = set_of_name.try_emplace(name, all.sets_.size());
      if (fresh) all.sets_.push_back({name});
      if (!all.AddItem(item, set->second, analyzer, runs)) tiny.push_back(all.items_.size() - 1);
      return absl::OkStatus();
    };
    NK_RETURN_IF_ERROR(AboutBenchmarks(
        ReadGivenTexts("decontaminate", options.working_folder, {path}, input, take)));
  }
  NK_RETURN_IF_ERROR(AboutBenchmarks(watch.Verdict()));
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
  if (!quote) {
    ForEachShortItem(analyzer.words(), runs, [&](const Quote& first, uint64_t) {
      quote = first;
      return false;
    });
  }
  if (!quote) return std::nullopt;
  analyzer.Analyze(text, Analyzer::Detail::kOffsets);
  const Span bytes = {analyzer.source(quote->begin).begin, analyzer.source(quote->end - 1).end};
  const Item& item = items_[quote->item];
  return Verdict{.kind = Verdict::Kind::kContaminated,
                 .other = {quote->item, item.id, item.file, item.line},
                 .span = CodePointOffsets(text)(bytes)};
}

std::vector<bool> Benchmarks::SetsQuoted(std::string_view text, Analyzer& analyzer,
                                         Buffer<uint64_t>& runs) const {
  std::vector<bool> quoted(sets_.size());
  const auto mark = [&](uint32_t item, uint64_t hash) {
    quoted[items_[item].set] = true;
    if (const auto others = other_sets_.find(hash); others != other_sets_.end()) {
      for (const uint32_t set : others->second) quoted[set] = true;
    }
  };
  analyzer.Analyze(text);
  Shingle(analyzer.words(), width_, runs);
  for (const uint64_t run : runs) {
    if (const auto found = item_of_run_.find(run); found != item_of_run_.end())
      mark(found->second, run);
  }
  ForEachShortItem(analyzer.words(), runs, [&](const Quote& quote, uint64_t hash) {
    mark(quote.item, hash);
    return true;
  });
  return quoted;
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

void Benchmarks::ForEachShortItem(std::span<const uint64_t> words, Buffer<uint64_t>& runs,
                                  absl::FunctionRef<bool(const Quote&, uint64_t)> visit) const {
  const auto look = [&](size_t begin, size_t size) {
    if (begin + size > words.size()) return true;
    const auto found = short_items_.find(HashBytes(AsBytes(words.subspan(begin, size))));
    return found == short_items_.end() || visit({found->second, begin, begin + size}, found->first);
  };
  if (words.size() < kLeastQuote) look(0, words.size());
  if (lengths_.empty()) return;
  Shingle(words, kLeastQuote, runs);
  for (size_t at = 0; at < runs.size(); ++at) {
    const auto found = lengths_.find(runs[at]);
    for (uint64_t sizes = found == lengths_.end() ? 0 : found->second; sizes != 0;
         sizes &= sizes - 1) {
      if (!look(at, std::countr_zero(sizes))) return;
    }
  }
}

}  // namespace nearkin
