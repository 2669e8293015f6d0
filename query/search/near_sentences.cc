#include "query/search/near_sentences.h"

#include <algorithm>

#include "core/vectors/sketch_table.h"
#include "indexer/meaning.h"
#include "indexer/parameters.h"

namespace nearkin {
namespace {

// Stored sentences are taken in runs that stay in the second cache. The first runs are short, since
// every sentence passes until a query has its neighbours.
constexpr size_t kShortestRun = 128;
constexpr size_t kLongestRun = 1024;
constexpr size_t kQueriesAtOnce = 128;
// There is a filter for each step of cosine from 0 to 1.
constexpr int kFilterSteps = 100;

struct Query {
  const TextMeaning& text;
  size_t sentence;
  VectorSketch sketch;
  std::vector<NearSentence>& found;
};

// The sentences of a run of documents.
class StoredRun {
 public:
  size_t size() const { return places_.size(); }

  void Add(DocumentNumber number, StoredSentences stored) {
    for (uint32_t i = 0; i < stored.sketches.size(); ++i) {
      sketches_.Add(stored.sketches[i]);
      places_.push_back({number, i, static_cast<uint32_t>(meanings_.size())});
    }
    meanings_.push_back(std::move(stored.meaning));
  }

  void Clear() {
    sketches_.Clear();
    places_.clear();
    meanings_.clear();
  }

  void Search(const Query& query, const SketchFilter& filter, size_t most,
              Buffer<uint32_t>& scratch) const {
    std::vector<NearSentence>& found = query.found;
    for (const uint32_t passed : sketches_.Find(query.sketch, filter, 0, size(), scratch)) {
      const Place place = places_[passed];
      const float cosine =
          query.text.Cosine(query.sentence, meanings_[place.meaning], place.sentence);
      if (found.size() == most && cosine <= found.back().cosine) continue;
      if (const auto same = std::ranges::find(found, place.document, &NearSentence::document);
          same != found.end()) {
        if (cosine <= same->cosine) continue;
        found.erase(same);
      }
      if (found.size() == most) found.pop_back();
      found.insert(std::ranges::upper_bound(found, cosine, std::greater(), &NearSentence::cosine),
                   {place.document, place.sentence, cosine});
    }
  }

 private:
  struct Place {
    DocumentNumber document;
    uint32_t sentence;
    uint32_t meaning;
  };

  SketchTable sketches_;
  std::vector<Place> places_;
  std::vector<TextMeaning> meanings_;
};

}  // namespace

absl::StatusOr<std::vector<NearSentences>> FindNearSentences(const Snapshot& index,
                                                             std::span<const TextMeaning> texts,
                                                             const NearSentenceOptions& options,
                                                             Workers& workers, Observer& observer) {
  if (index.parameters().model.empty()) return At(index.folder().path, HasNoMeaning());
  const size_t dimensions = index.parameters().dimensions;
  const SentenceSketcher sketcher(dimensions);
  std::vector<NearSentences> found(texts.size());
  std::vector<Query> queries;
  for (size_t text = 0; text < texts.size(); ++text) {
    found[text].resize(texts[text].size());
    const std::vector<VectorSketch> sketches = sketcher.Sketch(texts[text]);
    for (size_t i = 0; i < sketches.size(); ++i)
      queries.push_back({texts[text], i, sketches[i], found[text][i]});
  }
  if (queries.empty()) return found;

  std::vector<SketchFilter> filters(kFilterSteps + 1, SketchFilter::Open());
  for (int step = 1; step <= kFilterSteps && options.recall < 1; ++step)
    filters[step] = SketchFilter::For(double{1} * step / kFilterSteps, 1 - options.recall);
  const auto filter_for = [&](const Query& query) -> const SketchFilter& {
    const float bar = query.found.size() < options.documents ? 0 : query.found.back().cosine;
    return filters[std::clamp(static_cast<int>(bar * kFilterSteps), 0, kFilterSteps)];
  };

  StoredRun run;
  size_t searched = 0;
  std::vector<Buffer<uint32_t>> scratch(workers.slots());
  const auto search_some = [&](size_t part, int slot) {
    const size_t end = std::min(queries.size(), (part + 1) * kQueriesAtOnce);
    for (size_t i = part * kQueriesAtOnce; i < end; ++i)
      run.Search(queries[i], filter_for(queries[i]), options.documents, scratch[slot]);
    return absl::OkStatus();
  };
  const auto search_run = [&] {
    NK_RETURN_IF_ERROR(workers.ForEach((queries.size() - 1) / kQueriesAtOnce + 1, search_some));
    searched += run.size();
    run.Clear();
    return absl::OkStatus();
  };
  observer.Begin("searching by meaning", index.documents(), Observer::Unit::kItems);
  NK_RETURN_IF_ERROR(index.ForEachRecord([&](DocumentNumber number, const StoredRecord& record) {
    observer.Advance(1);
    if (options.skip && options.skip(number, record)) return absl::OkStatus();
    std::optional<StoredSentences> stored = StoredSentences::Of(record, dimensions);
    if (!stored) return BadRecord(index, number);
    run.Add(number, *std::move(stored));
    return run.size() < std::clamp(searched / 2, kShortestRun, kLongestRun) ? absl::OkStatus()
                                                                            : search_run();
  }));
  NK_RETURN_IF_ERROR(search_run());
  return found;
}

}  // namespace nearkin
