#include "indexer/upkeep.h"

#include <absl/container/flat_hash_set.h>

#include "storage/index/store.h"
#include "storage/index/turn.h"

namespace nearkin {
namespace {

absl::StatusOr<std::unique_ptr<Store>> OpenInTurn(const IndexFolder& folder, Workers& workers,
                                                  Observer& observer) {
  return WhenFree(folder, workers, observer, [&] { return Store::Open(folder, workers); });
}

}  // namespace

absl::StatusOr<uint64_t> RemoveDocuments(const IndexFolder& folder, std::string_view label,
                                         std::span<const std::string> ids, Workers& workers,
                                         Observer& observer) {
  NK_ASSIGN_OR_RETURN(const auto store, OpenInTurn(folder, workers, observer));
  absl::flat_hash_set<DocumentNumber> removed;
  DocumentReader reader(store->snapshot());
  bool hinted = false;  // The hint takes a pass over the index.
  for (const std::string& id : ids) {
    NK_ASSIGN_OR_RETURN(const std::optional<DocumentNumber> number, reader.Find(label, id));
    if (!number) {
      observer.Problem(std::exchange(hinted, true) ? Missing("{}: not in the index.", id)
                                                   : NoSuchDocument(store->snapshot(), label, id));
    } else if (removed.insert(*number).second) {
      store->Remove(*number, reader.record().text_bytes);
    }
  }
  NK_RETURN_IF_ERROR(store->Finish(observer));
  return removed.size();
}

absl::StatusOr<uint64_t> RemoveLabel(const IndexFolder& folder, std::string_view label,
                                     Workers& workers, Observer& observer) {
  const auto has_label = [&](const StoredRecord& record) { return record.label == label; };
  NK_ASSIGN_OR_RETURN(const uint64_t removed, RemoveWhere(folder, has_label, workers, observer));
  if (removed == 0) observer.Problem(Missing("no document has the label \"{}\".", label));
  return removed;
}

absl::StatusOr<uint64_t> RemoveWhere(const IndexFolder& folder,
                                     absl::FunctionRef<bool(const StoredRecord&)> unwanted,
                                     Workers& workers, Observer& observer) {
  NK_ASSIGN_OR_RETURN(const auto store, OpenInTurn(folder, workers, observer));
  uint64_t removed = 0;
  NK_RETURN_IF_ERROR(
      store->snapshot().ForEachRecord([&](DocumentNumber number, const StoredRecord& record) {
        if (unwanted(record)) {
          store->Remove(number, record.text_bytes);
          ++removed;
        }
        return absl::OkStatus();
      }));
  NK_RETURN_IF_ERROR(store->Finish(observer));
  return removed;
}

std::string UnderLabel(std::string_view label) {
  return label.empty() ? "without a label" : fmt::format("under the label \"{}\"", label);
}

absl::Status NoSuchDocument(const Snapshot& index, std::string_view label, std::string_view id) {
  std::string hint = "List its documents to see their ids.";
  NK_RETURN_IF_ERROR(index.ForEachRecord([&](DocumentNumber, const StoredRecord& record) {
    if (record.id == id) hint = fmt::format("It is there with `label={}`.", record.label);
    return absl::OkStatus();
  }));
  return Missing("{}: not in the index {}. {}", id, UnderLabel(label), hint);
}

absl::Status Compact(const IndexFolder& folder, Workers& workers, Observer& observer) {
  NK_ASSIGN_OR_RETURN(const auto store, OpenInTurn(folder, workers, observer));
  return store->Finish(observer, /*thorough=*/true);
}

}  // namespace nearkin
