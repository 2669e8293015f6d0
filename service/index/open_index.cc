#include "service/index/open_index.h"

#include <atomic>
#include <chrono>
#include <future>
#include <utility>

#include "indexer/indexer.h"
#include "indexer/input/streams/encoding.h"
#include "service/index/index_writer.h"

namespace nearkin {
namespace {

constexpr std::chrono::milliseconds kInterruptCheckEvery(20);

absl::Status ValidateAll(const Write& write) {
  for (const NewDocument& document : write.add) {
    NK_RETURN_IF_ERROR(Validate(document));
    if (document.id.empty() || !IsUtf8(document.id))
      return BadRequest("a document's id must be UTF-8 text, and not empty.");
    if (!IsUtf8(document.text) || !IsUtf8(document.author) || !IsUtf8(document.fields))
      return BadRequest("{}: it is not in UTF-8. Convert it first.", document.id);
  }
  return absl::OkStatus();
}

}  // namespace

struct OpenIndex::State {
  absl::StatusOr<BorrowedSearcher> Borrow(SearcherPool& searchers, const Snapshot& snapshot,
                                          const SearchOptions& request) const {
    if (!request.by_vector) return searchers.Borrow(snapshot, request);
    SearchOptions with_model = request;
    with_model.model = &model;
    return searchers.Borrow(snapshot, with_model);
  }

  const LazyModel model;
  IndexFollower index;
  IndexWriter writer{index, model};
  // The writes in batches, and how many of them have been committed.
  std::atomic<uint64_t> batched = 0;
  std::atomic<uint64_t> committed = 0;
};

OpenIndex::OpenIndex(const IndexFolder& folder, const LazyModel& model)
    : state_(new State{model, IndexFollower(folder)}) {}
OpenIndex::~OpenIndex() = default;

absl::StatusOr<std::unique_ptr<OpenIndex>> OpenIndex::Open(const IndexFolder& folder,
                                                           const IndexOptions& options) {
  std::unique_ptr<OpenIndex> index(new OpenIndex(folder, options.model));
  NK_ASSIGN_OR_RETURN(const Snapshot latest, index->Latest());
  NK_RETURN_IF_ERROR(At(folder.path, CheckAgrees(options, latest.parameters())));
  return index;
}

absl::Status OpenIndex::CreateIfVacant(const std::string& path, const IndexOptions& options,
                                       Workers& workers, Observer& observer) {
  if (!IndexFolder{path}.IsVacant()) return absl::OkStatus();
  NK_ASSIGN_OR_RETURN(const auto indexer,
                      Indexer::Open({path}, options, /*replace=*/false, workers, observer));
  return indexer->Finish();
}

absl::StatusOr<Snapshot> OpenIndex::Latest() {
  NK_ASSIGN_OR_RETURN(const auto view, state_->index.Latest());
  return view->snapshot;
}

absl::StatusOr<BorrowedSearcher> OpenIndex::Borrow(const SearchOptions& request) {
  NK_ASSIGN_OR_RETURN(const auto view, state_->index.Latest());
  return state_->Borrow(*view->searchers, view->snapshot, request);
}

absl::StatusOr<BorrowedSearcher> OpenIndex::TryBorrow(const SearchOptions& request) {
  const auto view = state_->index.LatestAtHand();
  return view ? state_->Borrow(*view->searchers, view->snapshot, request) : BorrowedSearcher();
}

absl::StatusOr<std::optional<StoredDocument>> OpenIndex::Get(std::string_view label,
                                                             std::string_view id) {
  NK_ASSIGN_OR_RETURN(const Snapshot latest, Latest());
  return GetDocument(latest, label, id);
}

absl::StatusOr<DocumentPage> OpenIndex::List(const ListOptions& options) {
  NK_ASSIGN_OR_RETURN(const Snapshot latest, Latest());
  DocumentPage page;
  NK_ASSIGN_OR_RETURN(page.next, ListDocuments(latest, options, [&](ListedDocument&& document) {
                        page.documents.push_back(std::move(document));
                        return absl::OkStatus();
                      }));
  return page;
}

absl::StatusOr<uint64_t> OpenIndex::Size() {
  NK_ASSIGN_OR_RETURN(const Snapshot latest, Latest());
  return latest.documents();
}

absl::StatusOr<IndexParameters> OpenIndex::Parameters() {
  NK_ASSIGN_OR_RETURN(const Snapshot latest, Latest());
  return latest.parameters();
}

void OpenIndex::Submit(Write write, std::function<void(absl::StatusOr<Written>)> done) {
  if (absl::Status valid = ValidateAll(write); !valid.ok()) return done(std::move(valid));
  state_->writer.Submit(std::move(write), std::move(done));
}

absl::StatusOr<Written> OpenIndex::Apply(Write write, Workers& workers, Observer& observer) {
  NK_RETURN_IF_ERROR(ValidateAll(write));
  const auto promise = std::make_shared<std::promise<absl::StatusOr<Written>>>();
  std::future<absl::StatusOr<Written>> result = promise->get_future();
  const uint64_t ticket = state_->writer.Submit(
      std::move(write),
      [promise](absl::StatusOr<Written> written) { promise->set_value(std::move(written)); });
  for (bool noted = false; result.wait_for(kInterruptCheckEvery) != std::future_status::ready;) {
    if (state_->writer.waits_for_turn() && !std::exchange(noted, true))
      NoteWaiting(state_->index.folder().path, observer);
    absl::Status interrupt = workers.CheckInterrupt();
    if (!interrupt.ok() && state_->writer.Withdraw(ticket)) return interrupt;
  }
  return result.get();
}

absl::StatusOr<Written> OpenIndex::ApplyInBatch(Write write, Workers& workers, Observer& observer) {
  NK_RETURN_IF_ERROR(ValidateAll(write));
  write.erase_later = true;
  std::optional<absl::StatusOr<Written>> written = state_->writer.TryWithoutSync(write);
  if (!written) written = Apply(std::move(write), workers, observer);
  ++state_->batched;
  return *std::move(written);
}

absl::Status OpenIndex::Commit(Workers& workers, Observer& observer) {
  const uint64_t batched = state_->batched;
  if (batched == state_->committed) return Latest().status();
  NK_RETURN_IF_ERROR(Apply({}, workers, observer).status());
  state_->committed = batched;
  return absl::OkStatus();
}

void OpenIndex::Rest() { state_->writer.Rest(); }

absl::Status OpenIndex::Close(Workers& workers, Observer& observer) {
  if (state_->batched != state_->committed) NK_RETURN_IF_ERROR(Commit(workers, observer));
  do {
    Rest();
  } while (!state_->index.Close());
  return absl::OkStatus();
}

}  // namespace nearkin
