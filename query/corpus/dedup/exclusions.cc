#include "query/corpus/dedup/exclusions.h"

#include <algorithm>

#include "core/base/hash.h"
#include "indexer/input/records/system_prompt.h"
#include "indexer/rebuild.h"
#include "query/corpus/dedup/compared.h"
#include "query/corpus/dedup/containment.h"
#include "query/corpus/dedup/particulars.h"
#include "query/corpus/jobs/output_names.h"
#include "query/corpus/jobs/sources.h"
#include "query/search/searcher.h"

namespace nearkin {
namespace {

SearchOptions RequestFor(const JoinOptions& join, bool by_vector) {
  SearchOptions request = {join.measure.metric, join.measure.weights, join.threshold, join.recall};
  request.top = join.identical ? 0 : 1;
  request.by_vector = by_vector;
  if (by_vector) request.weights.reset();
  return request;
}

// An id that is a place can be spelled in several ways, and an index may have added "~hash" to it.
bool IsOwnEntry(const Document& document, const Match& match) {
  if (match.id == document.id) return true;
  if (!document.id.starts_with(document.file)) return false;
  const size_t tilde = match.id.rfind('~');
  const bool marked = document.line > 0 && tilde != match.id.npos && tilde > match.id.rfind(':');
  const std::string place = match.id.substr(0, marked ? tilde : match.id.npos);
  return !place.empty() && !document.id.empty() &&
         AbsolutePath(place) == AbsolutePath(std::string(document.id));
}

}  // namespace

Exclusions::Exclusions(const DedupOptions& options, uint32_t dimensions)
    : options_(options), dimensions_(dimensions) {}
Exclusions::~Exclusions() = default;

absl::StatusOr<std::unique_ptr<Exclusions>> Exclusions::Open(const DedupOptions& options,
                                                             uint32_t dimensions,
                                                             size_t page_memory, Workers& workers,
                                                             Observer& observer) {
  std::unique_ptr<Exclusions> all(new Exclusions(options, dimensions));
  NK_ASSIGN_OR_RETURN(all->benchmarks_, Benchmarks::Read(options, observer));
  for (const Benchmarks::Item& item : all->benchmarks_.items())
    all->fingerprint_ = HashBytes(item.id, HashBytes(item.text, all->fingerprint_));
  if (!options.index.empty()) NK_RETURN_IF_ERROR(all->OpenIndex(page_memory, workers, observer));
  return all;
}

absl::Status Exclusions::OpenIndex(size_t page_memory, Workers& workers, Observer& observer) {
  const JoinOptions& join = options_.join;
  if (!join.templates.empty()) {
    return BadRequest(
        "an `index` finds documents by their whole text, so it cannot leave out a `template`. Give "
        "the earlier documents as a `reference`.");
  }
  NK_ASSIGN_OR_RETURN(index_, OpenToSearch({PathFrom(options_.working_folder, options_.index)},
                                           workers, observer, page_memory));
  if (dimensions_ > 0 &&
      (index_->parameters().dimensions != dimensions_ ||
       index_->parameters().model != (join.embedder ? join.embedder->fingerprint() : ""))) {
    return BadRequest("{}: the index does not hold the same kind of vectors, of {} numbers each.",
                      options_.index, dimensions_);
  }
  if (dimensions_ == 0 && !join.identical && index_->parameters().text != join.text) {
    return BadRequest(
        "{}: the index has another `shingle`, `chars` or `symbols`. Give the ones "
        "that `nearkin info` shows.",
        options_.index);
  }
  fingerprint_ = HashBytes(fmt::format("{} {} {}", EncodeManifest(index_->manifest()),
                                       index_->next_number(), index_->documents()),
                           fingerprint_);
  return SearchPlan::Make(index_->parameters(), RequestFor(join, dimensions_ > 0)).status();
}

absl::StatusOr<std::string> Exclusions::TextOf(const Verdict& verdict) const {
  if (verdict.kind == Verdict::Kind::kIndexed) return IndexedText(verdict.other.number);
  return benchmarks_.items()[verdict.other.number].text;
}

absl::StatusOr<std::string> Exclusions::IndexedText(uint64_t number) const {
  DocumentReader reader(*index_);
  NK_RETURN_IF_ERROR(reader.Read(number));
  NK_ASSIGN_OR_RETURN(const std::string_view text, reader.Text());
  return std::string(text);
}

Exclusions::Checker::Checker(const Exclusions& exclusions)
    : exclusions_(exclusions),
      analyzer_(exclusions.options_.join.text),
      shingler_(exclusions.options_.join, no_template_) {
  if (!exclusions.index_) return;
  SearchOptions request = RequestFor(exclusions.options_.join, exclusions.dimensions_ > 0);
  request.skip = [this](DocumentNumber number) {
    return number >= end_ || std::ranges::count(rejected_, number) > 0;
  };
  const Snapshot& index = *exclusions.index_;
  searcher_ = std::make_unique<Searcher>(index, *SearchPlan::Make(index.parameters(), request));
  if (request.metric != Metric::kContainment) return;
  request.metric = Metric::kJaccard;
  short_searcher_ =
      std::make_unique<Searcher>(index, *SearchPlan::Make(index.parameters(), request));
}

Exclusions::Checker::~Checker() = default;

absl::StatusOr<std::optional<Verdict>> Exclusions::Checker::Check(const Document& document,
                                                                  std::span<const float> vector) {
  met_itself_ = false;
  if (!exclusions_.benchmarks_.items().empty()) {
    if (auto quote = exclusions_.benchmarks_.FindQuote(document.text, analyzer_, runs_))
      return quote;
  }
  if (!searcher_ || document.shows_more_than_its_text()) return std::nullopt;
  const JoinOptions& join = exclusions_.options_.join;
  if (!join.identical && join.input.vector_field.empty())
    NK_RETURN_IF_ERROR(CheckNoPrompt(document));
  return FindInIndex(document, vector);
}

absl::StatusOr<std::optional<Verdict>> Exclusions::Checker::FindInIndex(
    const Document& document, std::span<const float> vector) {
  NK_ASSIGN_OR_RETURN(std::optional<Match> match, BestBefore(~uint64_t{0}, document.text, vector));
  if (match && IsOwnEntry(document, *match)) {
    // The input was indexed too, so its records could remove one another until none was left. Only
    // an earlier entry counts, and only one that nothing removes in turn.
    NK_ASSIGN_OR_RETURN(match, BestBefore(match->number, document.text, vector));
    if (match) {
      DocumentReader entry(*exclusions_.index_);
      NK_RETURN_IF_ERROR(entry.Read(match->number));
      NK_ASSIGN_OR_RETURN(const std::string_view text, entry.Text());
      DenseVector stored;
      if (exclusions_.dimensions_ > 0) stored.Assign(entry.record().vector);
      NK_ASSIGN_OR_RETURN(const std::optional<Match> earlier,
                          BestBefore(match->number, text, stored.values()));
      if (earlier || IsOwnEntry(document, *match)) match.reset();
    }
    met_itself_ = !match;
  }
  if (!match) return std::nullopt;
  match_ = match->id;
  return Verdict{.kind = Verdict::Kind::kIndexed,
                 .other = {match->number, match_, exclusions_.options_.index},
                 .similarity = match->similarity};
}

absl::StatusOr<std::optional<Match>> Exclusions::Checker::BestBefore(
    uint64_t end, std::string_view text, std::span<const float> vector) {
  const bool too_short = short_searcher_ && IsTooShortToBeContained(shingler_.Shingles(text),
                                                                    exclusions_.options_.join.text);
  Searcher& searcher = too_short ? *short_searcher_ : *searcher_;
  Workers alone(1);
  end_ = end;
  for (rejected_.clear();;) {
    NK_RETURN_IF_ERROR(searcher.Ask("", text, vector));
    NK_ASSIGN_OR_RETURN(const std::deque<Answer> answers, searcher.Finish(alone));
    for (const Match& match : answers[0].matches) {
      NK_ASSIGN_OR_RETURN(const bool differ, Differ(text, match));
      if (!differ) return match;
      rejected_.push_back(match.number);
    }
    if (answers[0].matches.empty() || exclusions_.options_.join.identical) return std::nullopt;
  }
}

absl::StatusOr<bool> Exclusions::Checker::Differ(std::string_view text, const Match& match) {
  const JoinOptions& join = exclusions_.options_.join;
  const Basis basis = BasisOf(join, exclusions_.dimensions_ > 0);
  if (basis == Basis::kWording && match.similarity < 1) return false;
  NK_ASSIGN_OR_RETURN(const std::string stored, exclusions_.IndexedText(match.number));
  return join.identical ? stored != text : AreToldApart(basis, text, stored, shingler_);
}

}  // namespace nearkin
