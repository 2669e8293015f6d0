// Carries out writes on a snapshot, in memory.
#pragma once

#include "indexer/admission.h"
#include "indexer/meaning.h"
#include "query/corpus/dedup/shingler.h"
#include "service/index/searcher_pool.h"
#include "service/index/write.h"

namespace nearkin {

// For one thread at a time. The snapshot must outlive it, and may change between calls.
class Editor {
 public:
  Editor(Snapshot& index, LazyModel model)
      : index_(index), reader_(index), admission_(index), filler_(std::move(model)) {}

  // After an error, the snapshot is as it was. `searchers` are those of its commit.
  absl::StatusOr<Written> Apply(const Write& write, SearcherPool& searchers);

 private:
  absl::Status Remove(const Write& write, Written& written);
  absl::StatusOr<Written::Outcome> Add(const NewDocument& document, const Write& write,
                                       SearcherPool& searchers);
  // The best match that is not the document with the number `own`.
  absl::StatusOr<std::optional<Match>> Nearest(const NewDocument& document, SearchOptions options,
                                               std::optional<DocumentNumber> own,
                                               SearcherPool& searchers);

  Snapshot& index_;
  DocumentReader reader_;
  Admission admission_;
  MeaningFiller filler_;
  RecordCodec codec_;
  Buffer<char> record_;
  const TemplateShingles no_template_;
  std::optional<Shingler> shingler_;
};

}  // namespace nearkin
