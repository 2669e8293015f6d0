// Changing and checking an index as a whole. A change waits its turn behind another writer.
#pragma once

#include <absl/functional/function_ref.h>

#include <optional>
#include <span>
#include <string>

#include "core/base/observer.h"
#include "core/base/workers.h"
#include "storage/index/index_folder.h"
#include "storage/index/snapshot.h"

namespace nearkin {

// Both remove in one commit and return how many went. An id that is not there is a problem for the
// observer. When they return, the documents' texts, ids and authors are in no file of the index.
absl::StatusOr<uint64_t> RemoveDocuments(const IndexFolder& folder, std::string_view label,
                                         std::span<const std::string> ids, Workers& workers,
                                         Observer& observer);
absl::StatusOr<uint64_t> RemoveLabel(const IndexFolder& folder, std::string_view label,
                                     Workers& workers, Observer& observer);
// The same for those that `unwanted` picks. If it picks none, that is no problem.
absl::StatusOr<uint64_t> RemoveWhere(const IndexFolder& folder,
                                     absl::FunctionRef<bool(const StoredRecord&)> unwanted,
                                     Workers& workers, Observer& observer);

// "without a label", or "under the label ...", for a message.
std::string UnderLabel(std::string_view label);
// Says that there is no such document, and under which label the id does exist, if any.
absl::Status NoSuchDocument(const Snapshot& index, std::string_view label, std::string_view id);

// Leaves one segment, without the hashes of removed documents.
absl::Status Compact(const IndexFolder& folder, Workers& workers, Observer& observer);

// Checks every checksum, and that the tables are exactly what the stored texts give.
absl::Status Verify(const Snapshot& whole, Workers& workers, Observer& observer);

}  // namespace nearkin
