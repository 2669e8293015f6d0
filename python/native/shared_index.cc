#include "python/native/shared_index.h"

#include <sys/stat.h>

#include <algorithm>
#include <map>

#include "cli/index_flags.h"
#include "indexer/exchange.h"
#include "query/search/searcher.h"

namespace nearkin {
namespace {

// Someone who gives each query a threshold of its own must not fill memory with plans.
constexpr size_t kMostPlans = 32;

struct FirstProblem : Observer {
  void Problem(const absl::Status& problem) override { status.Update(problem); }

  absl::Status status;  // An indexer reports from one thread at a time.
};

}  // namespace

// One commit, and searchers over it.
struct SharedIndex::View {
  struct Pool {
    SearchPlan plan;
    std::vector<std::unique_ptr<Searcher>> idle;
  };

  // Every commit replaces the marker, and no new file can take the inode of one that is held open.
  bool IsCurrent() const {
    struct stat now {};
    return stat(marker.path().c_str(), &now) == 0 && now.st_ino == inode;
  }

  absl::StatusOr<std::shared_ptr<Pool>> PoolFor(const Arguments& arguments) {
    if (const auto found = pools.find(arguments); found != pools.end()) return found->second;
    SearchRequest request;
    NK_RETURN_IF_ERROR(
        ParseArguments(arguments, [&](Flags& flags) { AddSearchFlags(flags, &request); }));
    NK_ASSIGN_OR_RETURN(SearchPlan plan, SearchPlan::Make(snapshot->parameters(), request));
    if (pools.size() == kMostPlans) pools.clear();
    return pools[arguments] = std::make_shared<Pool>(Pool{std::move(plan)});
  }

  File marker;
  ino_t inode = 0;
  std::unique_ptr<Snapshot> snapshot;
  std::map<Arguments, std::shared_ptr<Pool>> pools;
};

absl::StatusOr<std::unique_ptr<SharedIndex>> SharedIndex::Open(const std::string& path,
                                                               const IndexRequest& request,
                                                               bool create, int threads) {
  std::unique_ptr<SharedIndex> index(new SharedIndex({path}, threads));
  if (create && index->folder_.IsVacant()) {
    Workers workers(1);
    Observer quiet;
    NK_ASSIGN_OR_RETURN(const auto indexer, Indexer::Open({path}, request, false, workers, quiet));
    NK_RETURN_IF_ERROR(indexer->Finish());
  }
  NK_RETURN_IF_ERROR(index->Refresh());
  NK_RETURN_IF_ERROR(At(path, CheckAgrees(request, index->view_->snapshot->parameters())));
  return index;
}

absl::Status SharedIndex::Refresh() {
  if (closed_) return BadRequest("{}: the index is closed.", folder_.path);
  if (view_ && view_->IsCurrent()) return absl::OkStatus();
  const auto view = std::make_shared<View>();
  // The marker first: a commit between the two only makes the view look older than it is.
  absl::StatusOr<File> marker = File::OpenToRead(folder_.marker());
  NK_ASSIGN_OR_RETURN(view->snapshot, Snapshot::Open(folder_));
  NK_RETURN_IF_ERROR(view->snapshot->CheckAnalyzer());
  NK_ASSIGN_OR_RETURN(view->marker, std::move(marker));
  if (struct stat info{}; fstat(view->marker.descriptor(), &info) == 0) view->inode = info.st_ino;
  view_ = view;
  return absl::OkStatus();
}

absl::StatusOr<std::optional<std::string>> SharedIndex::FindText(std::string_view label,
                                                                 std::string_view id) {
  NK_RETURN_IF_ERROR(Refresh());
  if (const auto waiting = backlog_ ? backlog_->Find(label, id) : std::nullopt)
    return std::string(*waiting);
  DocumentReader reader(*view_->snapshot);
  NK_ASSIGN_OR_RETURN(const auto number, reader.Find(label, id));
  if (!number) return std::nullopt;
  NK_ASSIGN_OR_RETURN(const std::string_view text, reader.Text());
  return std::string(text);
}

absl::StatusOr<bool> SharedIndex::Add(const NewDocument& document, bool replace, bool defer) {
  NK_RETURN_IF_ERROR(ValidateLabel(document.label));
  NK_RETURN_IF_ERROR(CheckTextSize(document.text));
  const std::lock_guard writing(write_mutex_);
  const std::lock_guard lock(mutex_);
  NK_ASSIGN_OR_RETURN(const auto known, FindText(document.label, document.id));
  const bool changes = known != document.text;
  if (changes && known && !replace) return IdTaken(document.id);
  const bool waiting = backlog_ && backlog_->Find(document.label, document.id);
  if (!defer || (changes && (waiting || known.has_value() != replacing_)))
    NK_RETURN_IF_ERROR(CommitBacklog());
  if (!changes) return false;
  if (!defer) {
    NK_RETURN_IF_ERROR(CommitDocuments({&document, 1}, replace));
    return true;
  }
  if (!backlog_) backlog_.emplace(view_->snapshot->parameters());
  replacing_ = known.has_value();
  backlog_->Add(document);
  if (backlog_->full()) NK_RETURN_IF_ERROR(CommitBacklog());
  return true;
}

absl::Status SharedIndex::CommitDocuments(std::span<const NewDocument> documents, bool replace) {
  // Fails if the index has been deleted, where an indexer would make one with other parameters.
  NK_RETURN_IF_ERROR(folder_.ReadMarker().status());
  Workers workers(documents.size() == 1 ? 1 : threads_);
  FirstProblem refusal;  // Another process took an id in the meantime.
  NK_ASSIGN_OR_RETURN(const auto indexer, Indexer::Open(folder_, {}, replace, workers, refusal));
  NK_RETURN_IF_ERROR(indexer->Add(documents));
  NK_RETURN_IF_ERROR(indexer->Finish());
  backlog_.reset();
  return refusal.status;
}

absl::Status SharedIndex::CommitBacklog() {
  return backlog_ ? CommitDocuments(backlog_->documents(), replacing_) : absl::OkStatus();
}

absl::Status SharedIndex::Commit() {
  const std::lock_guard writing(write_mutex_);
  const std::lock_guard lock(mutex_);
  return CommitBacklog();
}

absl::Status SharedIndex::Write(absl::FunctionRef<absl::Status(const IndexFolder&)> write) {
  const std::lock_guard writing(write_mutex_);
  {
    const std::lock_guard lock(mutex_);
    NK_RETURN_IF_ERROR(Refresh());
    NK_RETURN_IF_ERROR(CommitBacklog());
  }
  return write(folder_);
}

absl::Status SharedIndex::Close() {
  const std::lock_guard writing(write_mutex_);
  const std::lock_guard lock(mutex_);
  NK_RETURN_IF_ERROR(CommitBacklog());
  closed_ = true;
  view_.reset();
  return absl::OkStatus();
}

absl::StatusOr<std::optional<std::vector<Match>>> SharedIndex::Query(std::string_view text,
                                                                     const Arguments& arguments,
                                                                     Workers* workers) {
  NK_RETURN_IF_ERROR(CheckTextSize(text));
  if (workers != nullptr) NK_RETURN_IF_ERROR(Committed().status());
  std::unique_lock lock(mutex_);
  NK_RETURN_IF_ERROR(Refresh());
  const std::shared_ptr<View> view = view_;
  NK_ASSIGN_OR_RETURN(const auto pool, view->PoolFor(arguments));
  const SearchPlan& plan = pool->plan;
  const bool search_backlog = backlog_ && !replacing_ && plan.family() == Family::kMinHash;
  if (workers == nullptr && (!plan.family() || (backlog_ && !search_backlog))) return std::nullopt;
  const std::vector<Match> waiting =
      search_backlog ? backlog_->Search(text, plan) : std::vector<Match>();
  if (pool->idle.empty()) pool->idle.push_back(std::make_unique<Searcher>(*view->snapshot, plan));
  std::unique_ptr<Searcher> searcher = std::move(pool->idle.back());
  pool->idle.pop_back();
  lock.unlock();

  Workers alone(1);
  NK_RETURN_IF_ERROR(searcher->Ask("", text));
  NK_ASSIGN_OR_RETURN(auto answers, searcher->Finish(workers != nullptr ? *workers : alone));
  std::vector<Match> matches = std::move(answers[0].matches);
  if (!waiting.empty()) {
    matches.insert(matches.end(), waiting.begin(), waiting.end());
    std::ranges::stable_sort(matches, std::greater(), &Match::similarity);
    if (const uint64_t top = plan.request().top; top > 0 && matches.size() > top)
      matches.resize(top);
  }
  lock.lock();
  pool->idle.push_back(std::move(searcher));
  return matches;
}

absl::StatusOr<std::optional<std::string>> SharedIndex::Text(std::string_view label,
                                                             std::string_view id) {
  const std::lock_guard lock(mutex_);
  return FindText(label, id);
}

absl::StatusOr<uint64_t> SharedIndex::Size() {
  const std::lock_guard lock(mutex_);
  NK_RETURN_IF_ERROR(Refresh());
  const size_t waiting = backlog_ && !replacing_ ? backlog_->documents().size() : 0;
  return view_->snapshot->manifest().documents + waiting;
}

absl::StatusOr<std::shared_ptr<const Snapshot>> SharedIndex::Committed() {
  std::unique_lock lock(mutex_);
  if (backlog_) {
    lock.unlock();
    NK_RETURN_IF_ERROR(Commit());
    lock.lock();
  }
  NK_RETURN_IF_ERROR(Refresh());
  return std::shared_ptr<const Snapshot>(view_, view_->snapshot.get());
}

}  // namespace nearkin
