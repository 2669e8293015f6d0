#include "server/data/upload.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/base/bytes.h"
#include "indexer/input/streams/encoding.h"
#include "indexer/input/streams/names.h"

namespace nearkin::server {
namespace {

constexpr size_t kMostNameBytes = 1024;
constexpr size_t kMostOptionBytes = 64 << 10;

}  // namespace

std::string NumberedName(std::string_view name, size_t number) {
  const size_t dot = std::min(name.find('.', name.size() - BaseName(name).size()), name.size());
  return fmt::format("{} ({}){}", name.substr(0, dot), number, name.substr(dot));
}

absl::Status Upload::BeginPart(std::string field, std::optional<std::string> file_name) {
  if (std::ranges::count(file_fields_, field) == 0) {
    if (file_name) {
      return BadRequest("\"{}\" takes no file. Send files as `{}`.", field,
                        fmt::join(file_fields_, "`, `"));
    }
    part_ = Part::kOption;
    option_bytes_ += field.size() + 1;
    options_.emplace_back(std::move(field), "");
    return AppendToPart("");
  }
  if (!file_name) {
    return BadRequest("`{0}` takes a file with its name, as curl -F {0}=@essay.docx sends one.",
                      field);
  }
  // A browser sends a part without a name where no file was chosen.
  part_ = file_name->empty() ? Part::kNothing : Part::kFile;
  if (part_ == Part::kNothing) return absl::OkStatus();
  if (file_name->size() > kMostNameBytes)
    return BadRequest("`{}`: a file's name is longer than {} bytes.", field, kMostNameBytes);
  if (taken_.size() == kMostFiles)
    return OverLimit("there are more than {} files. Send them in a zip archive.", kMostFiles);

  if (taken_.empty()) NK_RETURN_IF_ERROR(MakeFolder(folder_));
  NK_ASSIGN_OR_RETURN(file_, File::Create(fmt::format("{}/{}", folder_, taken_.size())));
  const std::string given = EscapeName(*file_name);
  std::string name = given;
  for (size_t& number = repeats_[given]; !taken_.emplace(field, name).second;)
    name = NumberedName(given, ++number + 1);
  PutString(list_, field);
  PutString(list_, name);
  return absl::OkStatus();
}

absl::Status Upload::AppendToPart(std::string_view bytes) {
  if (part_ == Part::kFile) return file_.Write(bytes);
  if (part_ == Part::kNothing)
    return bytes.empty() ? absl::OkStatus() : BadRequest("a file has an empty name. Give it one.");
  option_bytes_ += bytes.size();
  if (option_bytes_ > kMostOptionBytes)
    return OverLimit("the options are longer than {} bytes.", kMostOptionBytes);
  options_.back().second += bytes;
  return absl::OkStatus();
}

absl::Status Upload::Finish() {
  NK_RETURN_IF_ERROR(MakeFolder(folder_));
  NK_ASSIGN_OR_RETURN(file_, File::Create(folder_ + "/list"));
  return std::exchange(file_, {}).Write(list_);
}

size_t Upload::Count(std::string_view field) const {
  return std::ranges::count_if(taken_, [&](const auto& file) { return file.first == field; });
}

absl::Status Upload::KeepAs(const std::string& folder) {
  NK_RETURN_IF_ERROR(SyncTree(folder_));
  NK_RETURN_IF_ERROR(Rename(folder_, folder));
  return SyncParent(folder);
}

absl::StatusOr<std::vector<UploadedFile>> Upload::List(const std::string& folder) {
  NK_ASSIGN_OR_RETURN(const std::string list, ReadFile(folder + "/list"));
  std::vector<UploadedFile> files;
  for (ByteReader reader(list); !reader.done();) {
    const std::string field(reader.String()), name(reader.String());
    const std::string path = fmt::format("{}/{}", folder, files.size());
    NK_ASSIGN_OR_RETURN(const File file, File::OpenToRead(path));
    NK_ASSIGN_OR_RETURN(const uint64_t size, file.Size());
    files.push_back(
        {field,
         {.path = path, .name = name, .relative = name, .size = size, .pipe = name == kBodyName}});
  }
  return files;
}

}  // namespace nearkin::server
