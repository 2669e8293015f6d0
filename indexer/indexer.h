// Adds documents to an index.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/observer.h"
#include "core/base/workers.h"
#include "indexer/admission.h"
#include "indexer/input/streams/input.h"
#include "indexer/meaning.h"
#include "indexer/parameters.h"
#include "storage/index/store.h"

namespace nearkin {

struct Document;

// Holds the index's lock while it lives. Work is committed in batches as memory fills, and the rest
// by Finish(), after which it can go on. A document whose id has another text is a problem for the
// observer, unless replacing.
class Indexer {
 public:
  // Creates the index if the folder is vacant, and waits for its turn if another writer is at work.
  static absl::StatusOr<std::unique_ptr<Indexer>> Open(const IndexFolder& folder,
                                                       const IndexOptions& request, bool replace,
                                                       Workers& workers, Observer& observer);
  Indexer(std::unique_ptr<Store> store, const IndexOptions& request, bool replace, Workers& workers,
          Observer& observer);
  ~Indexer();

  // Records that `export` wrote carry their own label and author; `label` is for the others.
  absl::Status AddInputs(std::span<const Input> inputs, const InputOptions& options,
                         std::string_view label);
  absl::Status Add(std::span<const NewDocument> documents);

  // The two halves of adding, for callers that run their own pipeline: any thread prepares
  // documents in a slot, and one at a time flushes it.
  void Prepare(const NewDocument& document, int slot);
  // For one that was read with kExportField as its extra field.
  void Prepare(const Document& document, std::string_view label, int slot);
  absl::Status Flush(int slot);

  absl::Status Finish();

  const IndexCounts& counts() const { return counts_; }
  const Snapshot& snapshot() const { return store_->snapshot(); }

 private:
  struct Slot;

  // Encodes and prepares the documents that Prepare() set aside.
  absl::Status AddMeaning(int slot);
  absl::Status Insert(std::string_view record, DocumentKeys keys,
                      Admission::Circumstances circumstances);

  std::unique_ptr<Store> store_;
  const IndexParameters parameters_;  // A commit replaces the snapshot, and may come at any time.
  MeaningFiller filler_;
  bool replace_;
  Workers& workers_;
  Observer& observer_;
  std::vector<std::unique_ptr<Slot>> slots_;
  std::optional<Admission> admission_;  // Since the last commit.
  uint64_t kept_fields_ = 0;
  IndexCounts counts_;
};

}  // namespace nearkin
