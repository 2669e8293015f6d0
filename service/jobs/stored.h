// Jobs that read what an index stores: list, show, info, export and backup.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "service/figures.h"
#include "service/index/stored_documents.h"
#include "service/job.h"
#include "storage/index/manifest.h"

namespace nearkin {

struct ListRequest {
  static constexpr std::string_view kName = "list";
  static constexpr std::string_view kPurpose = "List the documents of an index";
  void Declare(Fields& fields);

  std::string folder;
  std::optional<std::string> label;
  std::vector<std::string> where;
};
absl::Status RunJob(const ListRequest& request, const JobContext& context,
                    Sink<ListedDocument> take);

struct ShowRequest {
  static constexpr std::string_view kName = "show";
  static constexpr std::string_view kPurpose = "Print the stored text of documents";
  void Declare(Fields& fields);

  std::string folder;
  std::vector<std::string> ids;
  std::string label;
};
// An id that is not there is a problem for the observer.
absl::Status RunJob(const ShowRequest& request, const JobContext& context,
                    Sink<StoredDocument> take);

struct InfoRequest {
  static constexpr std::string_view kName = "info";
  static constexpr std::string_view kPurpose = "Describe an index";
  void Declare(Fields& fields);

  std::string folder;
};
struct IndexInfo {
  static IndexInfo Of(const Snapshot& index);
  Figures figures() const;

  Manifest manifest;   // Its counts include the recent changes.
  uint64_t bytes = 0;  // On disk.
};
absl::StatusOr<IndexInfo> RunJob(const InfoRequest& request, const JobContext& context);

struct ExportRequest {
  static constexpr std::string_view kName = "export";
  static constexpr std::string_view kPurpose = "Print an index's documents as JSON Lines";
  void Declare(Fields& fields);

  std::string folder;
  std::optional<std::string> label;
  std::vector<std::string> where;
};
struct ExportedLines {
  std::string_view text;  // One or more, as indexer/exchange.h describes them.
};
absl::Status RunJob(const ExportRequest& request, const JobContext& context,
                    Sink<ExportedLines> take);
void WriteJson(const ExportedLines& lines, JsonWriter& json);

struct BackupRequest {
  static constexpr std::string_view kName = "backup";
  static constexpr std::string_view kPurpose = "Copy an index or a server's folder, even in use";
  void Declare(Fields& fields);

  std::string folder;
  std::string copy;
};
struct IndexSize {
  Figures figures() const { return {{"documents", documents}, {"bytes", Figure::Bytes{bytes}}}; }

  uint64_t documents = 0;
  uint64_t bytes = 0;  // On disk.
};
absl::StatusOr<IndexSize> RunJob(const BackupRequest& request, const JobContext& context);

}  // namespace nearkin
