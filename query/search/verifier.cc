#include "query/search/verifier.h"

#include <algorithm>
#include <array>

#include "storage/index/shingle_cache.h"

namespace nearkin {
namespace {

// A document that few queries meet is not worth the memory. One among so many candidates has kin,
// whose like will ask for it again.
constexpr size_t kLeastToCache = 4;

}  // namespace

struct Verifier::Task {
  std::string_view text;
  const ShingleSet& query;
  Ranking& ranking;
  bool caching;
  bool crowded;
  uint64_t compared = 0;
};

Verifier::Verifier(const Snapshot& index, const SearchPlan& plan)
    : index_(index),
      plan_(plan),
      analyzer_(index.parameters().text),
      documents_(index),
      crowds_(index) {}

double Verifier::Compare(const ShingleSet& query, std::string_view text) {
  analyzer_.Analyze(text);
  document_.Assign(analyzer_.shingles(), plan_.measure().weights);
  return Similarity(plan_.measure().metric, query, document_);
}

absl::StatusOr<std::optional<uint64_t>> Verifier::Verify(std::string_view text,
                                                         const ShingleSet& query,
                                                         std::span<const Candidate> candidates,
                                                         uint64_t most, Ranking& ranking) {
  Task task = {text, query, ranking, plan_.uses_signatures() && candidates.size() >= kLeastToCache,
               plan_.uses_signatures() && candidates.size() >= kLeastCrowd};
  if (task.caching) marks_.Assign(query.hashes());
  crowds_.SetQuery(query.hashes());
  // The likeliest come first, to raise the bar for the rest.
  ChooseLikeliest(candidates);
  for (const uint64_t i : likeliest_) NK_RETURN_IF_ERROR(VerifyOne(candidates[i], task));
  auto done = likeliest_.begin();
  for (size_t i = 0; i < candidates.size(); ++i) {
    if (done != likeliest_.end() && *done == i) {
      ++done;
    } else {
      NK_RETURN_IF_ERROR(VerifyOne(candidates[i], task));
    }
    if (task.compared > most) return std::nullopt;
  }
  return task.compared;
}

void Verifier::ChooseLikeliest(std::span<const Candidate> candidates) {
  likeliest_.clear();
  const uint64_t top = plan_.request().top;
  if (top == 0 || top >= candidates.size() || top + Ranking::kCounted >= candidates.size()) return;
  std::array<size_t, Signature::kHashes + 1> counts{};
  for (const Candidate& candidate : candidates) ++counts[candidate.agreements];
  int least = Signature::kHashes;
  size_t places = top + Ranking::kCounted;  // In the end, those left for candidates at `least`.
  while (counts[least] < places) places -= counts[least--];
  for (size_t i = 0; i < candidates.size(); ++i) {
    const bool placed = candidates[i].agreements == least && places > 0;
    places -= placed;
    if (placed || candidates[i].agreements > least) likeliest_.push_back(i);
  }
}

double Verifier::SimilarityAt(uint64_t shared, uint64_t query_shingles, uint64_t shingles) const {
  return Similarity(plan_.measure().metric, std::min({shared, query_shingles, shingles}),
                    query_shingles, shingles);
}

// From the cheapest way to turn a candidate away to the dearest.
absl::Status Verifier::VerifyOne(const Candidate& candidate, Task& task) {
  const auto [number, size, agreements] = candidate;
  const ShingleSet& query = task.query;
  Ranking& ranking = task.ranking;
  // At the threshold, its size and its signature have passed already.
  if (ranking.full() &&
      (!ranking.Wants(plan_.uses_signatures() ? SimilarityAt(size, query.size(), size) : 1,
                      number) ||
       !plan_.MayReach(ranking.bar(), query.size(), size, agreements))) {
    return absl::OkStatus();
  }
  if (plan_.request().skip && plan_.request().skip(number)) return absl::OkStatus();
  const auto wanted_at = [&](uint64_t shared) {
    return ranking.Wants(SimilarityAt(shared, query.size(), candidate.shingles), candidate.number);
  };
  bool limit_known = false;
  if (task.crowded) {
    const double least = plan_.SharedAt(ranking.bar(), query.size(), size);
    NK_ASSIGN_OR_RETURN(const uint64_t shared, crowds_.MostShared(number, size, least));
    if (static_cast<double>(shared) < least || !wanted_at(shared)) return absl::OkStatus();
    limit_known = shared < size;
  }

  ShingleCache& cache = index_.shingle_cache();
  const std::optional<ShingleCache::Entry> kept = task.caching ? cache.Find(number) : std::nullopt;
  if (kept && !plan_.Covers(kept->label, kept->fields)) return absl::OkStatus();
  if (kept && !kept->shingles.empty()) {
    if (!limit_known && !wanted_at(marks_.MostShared(kept->shingles))) return absl::OkStatus();
    ++task.compared;
    const uint64_t shared = CountShared(query.hashes(), kept->shingles);
    ranking.Offer(number, kept->label, kept->id, kept->fields,
                  SimilarityAt(shared, query.size(), kept->shingles.size()));
    return absl::OkStatus();
  }

  NK_RETURN_IF_ERROR(documents_.Read(number));
  const StoredRecord& record = documents_.record();
  ShingleCache::Entry entry = {record.label, record.id, record.fields};
  if (plan_.Covers(record.label, record.fields)) {
    NK_ASSIGN_OR_RETURN(const std::string_view text, documents_.Text());
    ++task.compared;
    const bool same = text == task.text;  // The commonest kind of duplicate.
    ranking.Offer(number, record.label, record.id, record.fields, same ? 1 : Compare(query, text));
    entry.shingles = same ? query.hashes() : document_.hashes();
  }
  if (task.caching) cache.Keep(number, entry);
  return absl::OkStatus();
}

}  // namespace nearkin
