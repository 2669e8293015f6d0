#include "query/search/candidates.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <map>
#include <utility>

#include "core/base/sort.h"
#include "core/text/fingerprints.h"
#include "storage/index/key_maker.h"
#include "storage/index/phrase_filters.h"

namespace nearkin {
namespace {

// Such a text shares nothing with any but its equal, which has all of its bands.
bool IsOneShortShingle(const Analyzer& text) {
  return text.options().chars == 0 && std::cmp_less(text.words().size(), text.options().shingle);
}

}  // namespace

CandidateFinder::CandidateFinder(const Snapshot& index, const SearchPlan& plan)
    : index_(index),
      plan_(plan),
      minhash_(MakeBander(index.parameters(), Family::kMinHash)),
      signatures_(index) {
  if (plan.family() == Family::kSimHash)
    simhash_ = MakeBander(index.parameters(), Family::kSimHash);
}

absl::StatusOr<std::span<const Candidate>> CandidateFinder::Find(const Analyzer& text,
                                                                 const ShingleSet& query,
                                                                 uint64_t most, Answer& answer) {
  candidates_.clear();
  hits_.clear();
  const std::span<const uint64_t> minhash_keys = minhash_.Keys(query.hashes());
  query_ = {query.size(), Signature::Of(minhash_.minima())};
  if (plan_.family() == Family::kSimHash) {
    NK_RETURN_IF_ERROR(FindByBands(Table::kSimHash, simhash_->Keys(text.shingles()), answer));
  } else if (plan_.family() == Family::kMinHash ||
             (IsOneShortShingle(text) && !minhash_keys.empty())) {
    NK_RETURN_IF_ERROR(FindByBands(Table::kMinHash, minhash_keys, answer));
  } else if (const std::optional<SearchPlan::Sample> sample = plan_.SampleFor(query.size())) {
    NK_RETURN_IF_ERROR(FindBySample(query, *sample, answer));
  } else if (plan_.uses_signatures()) {
    NK_RETURN_IF_ERROR(FindWithoutTables(text, most, answer));
  }
  return candidates_;
}

absl::Status CandidateFinder::FindByBands(Table table, std::span<const uint64_t> keys,
                                          Answer& answer) {
  answer.route = table == Table::kMinHash ? Route::kMinHash : Route::kSimHash;
  answer.lookups = keys.size();
  // A near-copy comes up in most bands. Among very many, a pass over every signature costs less.
  constexpr size_t kAll = std::numeric_limits<size_t>::max();
  const DocumentNumber end = index_.next_number();
  const size_t enough = plan_.signatures_suffice() ? std::max<size_t>(end, 64 << 10) : kAll;
  NK_RETURN_IF_ERROR(index_.Lookup(table, keys, hits_, kAll, enough));
  if (hits_.size() <= enough) return SiftHits(1, answer);
  answer.route = Route::kSignatures;
  answer.candidates = index_.documents();
  return SiftRange(0, end);
}

absl::Status CandidateFinder::FindBySample(const ShingleSet& query, SearchPlan::Sample sample,
                                           Answer& answer) {
  keys_.clear();
  for (const uint64_t shingle : query.hashes()) {
    if (!IsSampled(shingle, sample.rate)) break;
    keys_.push_back(PassageKey(shingle));
  }
  answer.route = Route::kPassages;
  answer.lookups = keys_.size();
  NK_RETURN_IF_ERROR(index_.Lookup(Table::kPassages, keys_, hits_));
  return SiftHits(sample.least_hits, answer);
}

absl::Status CandidateFinder::FindWithoutTables(const Analyzer& text, uint64_t most,
                                                Answer& answer) {
  // Chance sets all the bits of about one shingle in sixteen.
  const uint64_t shared = plan_.LeastShared(query_.shingles);
  std::optional<PhraseQuery> phrases;
  if (HasPhrases(text.options()) && !IsOneShortShingle(text) && query_.shingles <= 16 * shared) {
    phrases.emplace(text);
  }
  answer.route = Route::kSignatures;
  for (size_t i = 0; i < index_.manifest().segments.size() && candidates_.size() <= most; ++i) {
    const Segment& segment = index_.manifest().segments[i];
    NK_ASSIGN_OR_RETURN(const PhraseFilters table, PhraseFilters::Open(index_.segment(i)));
    if (!phrases || !table.exists()) {
      answer.candidates += segment.postings[Table::kIds] - segment.removed.size();
      NK_RETURN_IF_ERROR(SiftRange(segment.first, segment.end));
      continue;
    }
    answer.route = Route::kPhrases;
    numbers_.clear();
    NK_RETURN_IF_ERROR(table.Find(*phrases, shared, numbers_));
    SortKeys(numbers_);
    NK_RETURN_IF_ERROR(SiftNumbers(answer));
  }
  if (phrases) {
    NK_RETURN_IF_ERROR(FindRecentByPhrases(*phrases, shared, answer));
  } else {
    answer.candidates += index_.recently_added();
    NK_RETURN_IF_ERROR(SiftRange(index_.manifest().next_number(), index_.next_number()));
  }
  if (candidates_.size() > most) {
    answer.route = Route::kScan;
    candidates_.clear();
  }
  return absl::OkStatus();
}

absl::Status CandidateFinder::FindRecentByPhrases(const PhraseQuery& phrases, uint64_t shared,
                                                  Answer& answer) {
  std::map<size_t, std::vector<uint32_t>> bits_by_size;
  numbers_.clear();
  for (DocumentNumber number = index_.manifest().next_number(); number < index_.next_number();
       ++number) {
    answer.route = Route::kPhrases;
    NK_ASSIGN_OR_RETURN(const DocumentKeys* document, index_.RecentKeys(number));
    const std::string_view filter = document->phrases;
    std::vector<uint32_t>& bits = bits_by_size[filter.size()];
    if (bits.empty()) bits = phrases.Bits(8 * filter.size());
    keys_.clear();
    for (const uint32_t bit : bits) keys_.push_back(filter[bit / 8] >> bit % 8 & 1);
    if ((phrases.MayHold(shared, keys_) & 1) != 0) numbers_.push_back(number);
  }
  return SiftNumbers(answer);
}

absl::Status CandidateFinder::SiftHits(uint64_t least_hits, Answer& answer) {
  numbers_.clear();
  const DocumentNumber end = index_.next_number();
  if (least_hits == 1 && hits_.size() > end / 1024) {  // Then a bitmap costs less than sorting.
    seen_.assign(end / 64 + 1, 0);
    for (const Hit& hit : hits_) seen_[hit.number / 64] |= uint64_t{1} << hit.number % 64;
    for (size_t word = 0; word < seen_.size(); ++word) {
      for (uint64_t bits = seen_[word]; bits != 0; bits &= bits - 1)
        numbers_.push_back(64 * word + std::countr_zero(bits));
    }
  } else if (hits_.size() > end / 4) {  // So does counting.
    counts_.assign(end, 0);
    for (const Hit& hit : hits_) ++counts_[hit.number];
    for (DocumentNumber number = 0; number < end; ++number) {
      if (counts_[number] >= least_hits) numbers_.push_back(number);
    }
  } else {
    for (const Hit& hit : hits_) numbers_.push_back(hit.number);
    SortKeys(numbers_);
    size_t kept = 0;
    for (size_t begin = 0, after = 0; begin < numbers_.size(); begin = after) {
      while (after < numbers_.size() && numbers_[after] == numbers_[begin]) ++after;
      if (after - begin >= least_hits) numbers_[kept++] = numbers_[begin];
    }
    numbers_.resize(kept);
  }
  return SiftNumbers(answer);
}

absl::Status CandidateFinder::SiftNumbers(Answer& answer) {
  answer.candidates += numbers_.size();
  for (const DocumentNumber number : numbers_) NK_RETURN_IF_ERROR(SiftRange(number, number + 1));
  return absl::OkStatus();
}

absl::Status CandidateFinder::SiftRange(DocumentNumber first, DocumentNumber end) {
  for (DocumentNumber number = first; number < end; ++number) {
    NK_ASSIGN_OR_RETURN(const SizedSignature document, signatures_.Get(number));
    const int agreements = query_.bits.Agreements(document.bits);
    if (plan_.MayReach(plan_.threshold(), query_.shingles, document.shingles, agreements)) {
      candidates_.push_back({number, static_cast<uint32_t>(document.shingles), agreements});
    }
  }
  return absl::OkStatus();
}

}  // namespace nearkin
