#include "indexer/indexer.h"

#include "core/base/bytes.h"
#include "indexer/exchange.h"
#include "indexer/input/reader.h"
#include "indexer/rebuild.h"
#include "indexer/vectors.h"
#include "storage/index/key_maker.h"
#include "storage/index/turn.h"

namespace nearkin {

// Prepared documents, end to end in shared buffers.
struct Indexer::Slot {
  struct Entry {
    size_t record_bytes;
    size_t phrase_bytes;
    PerTable<size_t> keys;
    SizedSignature signature;
    std::optional<VectorSketch> sketch;
    Admission::Circumstances circumstances;
  };

  explicit Slot(const IndexParameters& parameters) : key_maker(parameters) {}

  KeyMaker key_maker;
  RecordCodec codec;
  Buffer<char> records;  // Each is followed by its phrase filter.
  Buffer<uint64_t> keys;
  std::vector<Entry> entries;
  // Encoding is fastest in bulk, so documents that need it wait for Flush().
  DocumentCopies unencoded;
  size_t longest = 0;  // Of the texts that it has held.
};

absl::StatusOr<std::unique_ptr<Indexer>> Indexer::Open(const IndexFolder& folder,
                                                       const IndexOptions& request, bool replace,
                                                       Workers& workers, Observer& observer) {
  // The writer before may have made the index, or given up making it.
  const auto open = [&]() -> absl::StatusOr<std::unique_ptr<Store>> {
    std::optional<Manifest> first;
    if (folder.IsVacant()) {
      NK_ASSIGN_OR_RETURN(first.emplace().parameters, ChooseParameters(request));
    }
    return Store::Open(folder, workers, first ? &*first : nullptr);
  };
  NK_ASSIGN_OR_RETURN(auto store, WhenFree(folder, workers, observer, open));
  NK_RETURN_IF_ERROR(At(folder.path, CheckAgrees(request, store->snapshot().parameters())));
  while (!store->snapshot().CheckAnalyzer().ok()) {
    store.reset();
    NK_RETURN_IF_ERROR(RebuildForTheseRules(folder, workers, observer));
    NK_ASSIGN_OR_RETURN(store, WhenFree(folder, workers, observer, open));
  }
  return std::make_unique<Indexer>(std::move(store), request, replace, workers, observer);
}

Indexer::Indexer(std::unique_ptr<Store> store, const IndexOptions& request, bool replace,
                 Workers& workers, Observer& observer)
    : store_(std::move(store)),
      parameters_(snapshot().parameters()),
      filler_(request.model, request.cache),
      replace_(replace),
      workers_(workers),
      observer_(observer) {
  for (int i = 0; i < workers.slots(); ++i) slots_.push_back(std::make_unique<Slot>(parameters_));
}

Indexer::~Indexer() = default;

absl::Status Indexer::AddInputs(std::span<const Input> inputs, const InputOptions& options,
                                std::string_view label) {
  NK_RETURN_IF_ERROR(ValidateLabel(label));
  NK_ASSIGN_OR_RETURN(InputOptions with_scope, ReadingVectorsFor(parameters_, options));
  with_scope.extra_field = kExportField;
  return ReadDocuments(
      "indexing", inputs, with_scope, workers_, observer_,
      [&](const Document& document, int slot) {
        Prepare(document, label, slot);
        return absl::OkStatus();
      },
      [&](int slot) { return Flush(slot); });
}

absl::Status Indexer::Add(std::span<const NewDocument> documents) {
  constexpr size_t kAtOnce = 32;
  std::vector<std::span<const NewDocument>> runs(slots_.size());
  return workers_.Pipeline(
      [&](int slot) {
        runs[slot] = documents.first(std::min(kAtOnce, documents.size()));
        documents = documents.subspan(runs[slot].size());
        return !runs[slot].empty();
      },
      [&](int slot) {
        for (const NewDocument& document : runs[slot]) {
          NK_RETURN_IF_ERROR(Validate(document));
          NK_RETURN_IF_ERROR(At(document.id, CheckVectorFor(parameters_, document.vector)));
          Prepare(document, slot);
        }
        return absl::OkStatus();
      },
      [&](int slot) { return Flush(slot); });
}

void Indexer::Prepare(const NewDocument& document, int slot) {
  Slot& into = *slots_[slot];
  if (MeaningFiller::IsWanted(parameters_, document)) return into.unencoded.Add(document);
  const DocumentKeys made = into.key_maker.Make(document.Head(), document.text);
  const size_t start = into.records.size();
  into.codec.Append(document.Head(), document.text, into.records);
  Slot::Entry entry = {.record_bytes = into.records.size() - start,
                       .phrase_bytes = made.phrases.size(),
                       .signature = made.signature,
                       .sketch = made.sketch,
                       .circumstances = {replace_, document.anonymous, document.partial}};
  for (const Table table : kTables) {
    Append(into.keys, made.keys[table]);
    entry.keys[table] = made.keys[table].size();
  }
  Append(into.records, made.phrases);
  into.entries.push_back(entry);
  into.longest = std::max(into.longest, document.text.size());
}

void Indexer::Prepare(const Document& document, std::string_view label, int slot) {
  Prepare(Import(document, label), slot);
}

absl::Status Indexer::AddMeaning(int slot) {
  DocumentCopies copies = std::exchange(slots_[slot]->unencoded, {});
  NK_RETURN_IF_ERROR(filler_.Fill(copies.documents(), snapshot(), workers_));
  for (const NewDocument& document : copies.documents()) Prepare(document, slot);
  return absl::OkStatus();
}

absl::Status Indexer::Flush(int slot) {
  if (!parameters_.model.empty()) NK_RETURN_IF_ERROR(AddMeaning(slot));
  Slot& from = *slots_[slot];
  ByteReader records(View(from.records));
  std::span<const uint64_t> keys = from.keys;
  for (const Slot::Entry& entry : from.entries) {
    const std::string_view record = records.Bytes(entry.record_bytes);
    DocumentKeys made = {.signature = entry.signature,
                         .phrases = records.Bytes(entry.phrase_bytes),
                         .sketch = entry.sketch};
    for (const Table table : kTables) {
      made.keys[table] = keys.first(entry.keys[table]);
      keys = keys.subspan(entry.keys[table]);
    }
    NK_RETURN_IF_ERROR(Insert(record, made, entry.circumstances));
    if (store_->full()) {
      admission_.reset();
      NK_RETURN_IF_ERROR(store_->Commit());
    }
  }
  from.records.clear();
  from.keys.clear();
  from.entries.clear();
  // Or every slot would in time hold enough for the largest document.
  if (from.longest > KeyMaker::kLongBytes) slots_[slot] = std::make_unique<Slot>(parameters_);
  return absl::OkStatus();
}

absl::Status Indexer::Insert(std::string_view record, DocumentKeys keys,
                             Admission::Circumstances circumstances) {
  if (!admission_) admission_.emplace(snapshot());
  NK_ASSIGN_OR_RETURN(const Admission::Ruling ruling, admission_->Rule(record, circumstances));
  const StoredRecord admitted = *StoredRecord::Parse(ruling.record);
  counts_.Count(ruling.effect);
  kept_fields_ += ruling.keeps_other_fields;
  if (ruling.keeps_earlier_reading) {
    observer_.Note(fmt::format(
        "{}: the index keeps its slightly different text, which an earlier nearkin may have read "
        "from this same file. Give `replace` to take the new one.",
        admitted.id));
  }
  if (ruling.effect == Effect::kRefused) observer_.Problem(IdTaken(admitted.id));
  if (!ruling.stores()) return absl::OkStatus();
  if (ruling.stored) store_->Remove(ruling.stored->number, ruling.stored->text_bytes);
  const uint64_t id_key = IdKey(admitted.label, admitted.id);  // It may have been given another.
  keys.keys[Table::kIds] = {&id_key, 1};
  NK_ASSIGN_OR_RETURN(const DocumentNumber number, store_->Add(ruling.record, keys));
  admission_->Remember(number, admitted);
  return absl::OkStatus();
}

absl::Status Indexer::Finish() {
  admission_.reset();
  if (const uint64_t kept = std::exchange(kept_fields_, 0); kept > 0) {
    observer_.Note(fmt::format(
        "Documents that are there already with other fields, and keep those: {}. Give `replace` to "
        "take the new ones.",
        kept));
  }
  return store_->Finish(observer_);
}

}  // namespace nearkin
