#include "server/data/indexes.h"

#include "service/index/open_index.h"

namespace nearkin::server {
namespace {

using Clock = std::chrono::steady_clock;

// What it has acknowledged is on disk, whatever becomes of this.
void Close(const ServedIndex& served) {
  Workers workers(1);
  Observer nobody;
  served.index->Close(workers, nobody).IgnoreError();
}

absl::Status CheckCost(const IndexOptions& options) {
  NK_ASSIGN_OR_RETURN(const IndexParameters chosen, ChooseParameters(options, nullptr));
  for (const Bands bands : {chosen.minhash, chosen.simhash}) {
    if (int64_t{bands.r} * bands.t <= Indexes::kMostHashes) continue;
    return BadRequest(
        "these settings need {} bands of {} hashes, and the limit is {} hashes. Raise `threshold`, "
        "or lower `recall`, `r` or `t`.",
        bands.t, bands.r, Indexes::kMostHashes);
  }
  return absl::OkStatus();
}

}  // namespace

std::shared_ptr<ServedIndex> Indexes::FindOpen(const User& user, std::string_view name) {
  const Key key(user.id, name);
  const std::lock_guard lock(open_mutex_);
  const auto found = open_.find(key);
  if (found == open_.end()) return nullptr;
  found->second->last_used = Clock::now();
  return found->second;
}

absl::StatusOr<std::string> Indexes::PathOf(const User& user, std::string_view name) const {
  const IndexFolder folder = {fmt::format("{}/{}", data_.IndexesOf(user.name), name)};
  if (IsPlainName(name) && Exists(folder.marker())) return folder.path;
  return Missing("you have no index {0}. Create it with PUT /v1/indexes/{0}.", name);
}

absl::StatusOr<std::shared_ptr<ServedIndex>> Indexes::Open(const User& user,
                                                           std::string_view name) {
  if (auto served = FindOpen(user, name)) return served;
  const std::lock_guard changing(change_mutex_);
  if (auto served = FindOpen(user, name)) return served;
  const auto served = std::make_shared<ServedIndex>();
  NK_ASSIGN_OR_RETURN(served->path, PathOf(user, name));
  NK_ASSIGN_OR_RETURN(served->index, OpenIndex::Open({served->path}, {.model = model_}));
  NK_ASSIGN_OR_RETURN(served->parameters, served->index->Parameters());
  served->last_used = Clock::now();
  const std::lock_guard lock(open_mutex_);
  return open_[Key(user.id, name)] = served;
}

absl::StatusOr<bool> Indexes::Create(const User& user, std::string_view name,
                                     IndexOptions options) {
  NK_RETURN_IF_ERROR(ValidateName(name));
  options.model = model_;
  const std::lock_guard changing(change_mutex_);
  if (const absl::StatusOr<std::string> path = PathOf(user, name); path.ok()) {
    NK_ASSIGN_OR_RETURN(const Manifest manifest, IndexFolder{*path}.ReadMarker());
    const absl::Status agrees = CheckAgrees(options, manifest.parameters);
    if (agrees.ok()) return false;
    return absl::AlreadyExistsError(agrees.message());
  }
  NK_RETURN_IF_ERROR(CheckCost(options));
  if (Names(user).size() >= kMostForUser)
    return BadRequest("you have {} indexes, which is the limit. Delete one.", kMostForUser);
  const std::string folder = data_.IndexesOf(user.name);
  NK_RETURN_IF_ERROR(MakeFolder(folder));
  NK_RETURN_IF_ERROR(SyncParent(folder));

  // Made aside, so that a failure leaves nothing under the name.
  const std::string draft = data_.NewTemporaryPath(), path = fmt::format("{}/{}", folder, name);
  Workers workers(1);
  Observer nobody;
  absl::Status status = OpenIndex::CreateIfVacant(draft, options, workers, nobody);
  if (status.ok()) status = Rename(draft, path);
  RemoveAll(draft).IgnoreError();
  NK_RETURN_IF_ERROR(status);
  NK_RETURN_IF_ERROR(SyncParent(path));
  return true;
}

absl::Status Indexes::Erase(const User& user, std::string_view name) {
  const std::lock_guard changing(change_mutex_);
  NK_ASSIGN_OR_RETURN(const std::string path, PathOf(user, name));
  std::unique_lock lock(open_mutex_);
  const auto was_open = open_.extract(Key(user.id, name));
  lock.unlock();
  if (was_open) Close(*was_open.mapped());
  return data_.Erase(path);
}

std::vector<std::string> Indexes::Names(const User& user) const {
  std::vector<std::string> names = ListFolder(data_.IndexesOf(user.name));
  std::erase_if(names, [&](const std::string& name) { return !PathOf(user, name).ok(); });
  return names;
}

size_t Indexes::open_count() {
  const std::lock_guard lock(open_mutex_);
  return open_.size();
}

void Indexes::CloseIdle(std::chrono::seconds idle) {
  const std::lock_guard changing(change_mutex_);
  // Only the holder of change_mutex_ changes the map, so it can be read without the other.
  for (auto each = open_.begin(); each != open_.end();) {
    const bool gone = !Exists(each->second->path);
    std::unique_lock lock(open_mutex_);
    const bool unused =
        each->second.use_count() == 1 && Clock::now() - each->second->last_used.load() >= idle;
    if (!gone && !unused && idle.count() > 0) {
      ++each;
      continue;
    }
    const auto closed = open_.extract(each++);
    lock.unlock();
    Close(*closed.mapped());
  }
}

}  // namespace nearkin::server
