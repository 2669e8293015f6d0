#include "query/search/vector_search.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/base/bytes.h"
#include "core/base/sort.h"
#include "core/vectors/sketch_table.h"
#include "storage/index/segment_writer.h"

namespace nearkin {
namespace {

constexpr size_t kQueriesInPass = 32;
constexpr size_t kMostCandidates = 16 << 10;  // That one query holds.
constexpr int kNumberBits = 8 * sizeof(DocumentNumber);

}  // namespace

VectorSearch::VectorSearch(const Snapshot& index, const SearchPlan& plan)
    : index_(index),
      plan_(plan),
      sketcher_(*index.planes()),
      signatures_(index),
      documents_(index) {}

SketchFilter VectorSearch::FilterFor(double bar) {
  constexpr double kSteps = 200;  // A filter is dear to work out, so bars share them.
  const double cosine = std::max(plan_.threshold(), std::floor(bar * kSteps) / kSteps);
  const auto [found, added] = filters_.try_emplace(cosine);
  if (added) found->second = SketchFilter::For(cosine, plan_.candidate_miss());
  return found->second;
}

absl::Status VectorSearch::Ask(std::span<const float> vector, Answer& answer) {
  DenseVector query;
  query.Assign(AsBytes(vector));
  NK_RETURN_IF_ERROR(query.Check(index_.parameters().dimensions));
  sketcher_.Add(query.values());
  waiting_.push_back(
      {std::move(query), answer, Ranking(plan_, answer), FilterFor(plan_.threshold())});
  return waiting_.size() < kQueriesInPass ? absl::OkStatus() : Finish();
}

absl::Status VectorSearch::Finish() {
  if (waiting_.empty()) return absl::OkStatus();
  std::vector<Query> queries = std::exchange(waiting_, {});
  const std::span<const VectorSketch> sketches = sketcher_.Finish();
  for (size_t i = 0; i < queries.size(); ++i) queries[i].sketch = sketches[i];
  NK_RETURN_IF_ERROR(SearchCommitted(queries));
  NK_RETURN_IF_ERROR(SearchRecent(queries));
  for (Query& query : queries) {
    NK_RETURN_IF_ERROR(Verify(query));
    query.ranking.Close();
  }
  return absl::OkStatus();
}

absl::Status VectorSearch::SearchCommitted(std::span<Query> queries) {
  SketchReader sketches(index_);
  std::array<uint32_t, kSketchesPerPage> places;
  for (DocumentNumber first = 0; first < index_.manifest().next_number();) {
    NK_ASSIGN_OR_RETURN(const SketchReader::Page page, sketches.PageOf(first));
    for (Query& query : queries) {
      const size_t found =
          FindInTiles(page.tiles, 0, page.size, query.sketch, query.filter, places.data());
      for (const uint32_t place : std::span(places).first(found))
        NK_RETURN_IF_ERROR(AddCandidate(query, first + place, SketchInTiles(page.tiles, place)));
    }
    first += page.size;
  }
  return absl::OkStatus();
}

absl::Status VectorSearch::SearchRecent(std::span<Query> queries) {
  for (auto number = index_.manifest().next_number(); number < index_.next_number(); ++number) {
    NK_ASSIGN_OR_RETURN(const DocumentKeys* keys, index_.RecentKeys(number));
    for (Query& query : queries) {
      if (query.filter.Passes(query.sketch, *keys->sketch))
        NK_RETURN_IF_ERROR(AddCandidate(query, number, *keys->sketch));
    }
  }
  return absl::OkStatus();
}

absl::Status VectorSearch::AddCandidate(Query& query, DocumentNumber number,
                                        const VectorSketch& sketch) {
  ++query.answer.candidates;
  query.candidates.push_back(uint64_t{query.sketch.Distance(sketch)} << kNumberBits | number);
  return query.candidates.size() < kMostCandidates ? absl::OkStatus() : Verify(query);
}

absl::Status VectorSearch::Verify(Query& query) {
  SortKeys(query.candidates);
  for (const uint64_t candidate : query.candidates) {
    if (candidate >> kNumberBits > query.filter.most.back()) break;
    NK_RETURN_IF_ERROR(Compare(query, static_cast<DocumentNumber>(candidate)));
  }
  query.candidates.clear();
  return absl::OkStatus();
}

absl::Status VectorSearch::Compare(Query& query, DocumentNumber number) {
  if (!query.ranking.Wants(1, number) || (plan_.request().skip && plan_.request().skip(number)))
    return absl::OkStatus();
  NK_ASSIGN_OR_RETURN(const SizedSignature signature, signatures_.Get(number));
  if (signature.shingles == 0) return absl::OkStatus();  // It has been removed.
  NK_RETURN_IF_ERROR(documents_.Read(number));
  const StoredRecord& record = documents_.record();
  if (record.vector.empty() || !plan_.Covers(record.label, record.fields)) return absl::OkStatus();
  stored_.Assign(record.vector);
  if (!stored_.Check(query.vector.values().size()).ok()) return BadRecord(index_, number);
  ++query.answer.fetched;
  query.ranking.Offer(number, record.label, record.id, record.fields, query.vector.Cosine(stored_));
  query.filter = FilterFor(query.ranking.bar());
  return absl::OkStatus();
}

}  // namespace nearkin
