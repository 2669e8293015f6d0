// The files of one request, in a folder. They are stored under numbers, so that no name that a
// client chose is ever a path. The file "list" has each one's field and name, as two strings.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "indexer/input/streams/input.h"
#include "server/http/multipart.h"
#include "storage/files/file.h"

namespace nearkin::server {

// "essay (2).docx"
std::string NumberedName(std::string_view name, size_t number);

struct UploadedFile {
  std::string field;
  Input input;
};

// For one thread at a time. The folder goes with it, unless it has been kept.
class Upload : public MultipartReader::Parts {
 public:
  static constexpr size_t kMostFiles = 20'000;
  // The name of records that came as a request's body, as if through a pipe.
  static constexpr std::string_view kBodyName = "-";

  // Parts with other names than `file_fields` are options.
  Upload(std::string folder, std::vector<std::string_view> file_fields)
      : folder_(std::move(folder)), file_fields_(std::move(file_fields)) {}
  ~Upload() override { RemoveAll(folder_).IgnoreError(); }

  // The second of two files with one name is called "essay (2).docx".
  absl::Status BeginPart(std::string field, std::optional<std::string> file_name) override;
  absl::Status AppendToPart(std::string_view bytes) override;
  absl::Status Finish();

  const std::string& folder() const { return folder_; }
  size_t Count(std::string_view field) const;
  const std::vector<std::pair<std::string, std::string>>& options() const { return options_; }

  // Moves the folder, and makes it durable.
  absl::Status KeepAs(const std::string& folder);

  static absl::StatusOr<std::vector<UploadedFile>> List(const std::string& folder);

 private:
  enum class Part { kFile, kOption, kNothing };

  const std::string folder_;
  const std::vector<std::string_view> file_fields_;
  Part part_ = Part::kNothing;
  File file_;
  std::string list_;
  std::set<std::pair<std::string, std::string>> taken_;  // Fields and names.
  std::map<std::string, size_t> repeats_;
  std::vector<std::pair<std::string, std::string>> options_;
  size_t option_bytes_ = 0;
};

}  // namespace nearkin::server
