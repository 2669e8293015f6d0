#include "indexer/input/archives/archive_walk.h"

#include <algorithm>

#include "indexer/input/streams/file_choice.h"
#include "indexer/input/streams/limits.h"
#include "indexer/input/streams/names.h"

namespace nearkin {
namespace {

// So many inner archives may each reach their own limit before the one that holds them is refused.
constexpr uint64_t kInnerAllowances = 4;

bool IsInLitter(std::string_view path) {
  for (size_t slash = 0; slash != path.npos; path.remove_prefix(slash + 1)) {
    slash = path.find('/');
    if (IsLitter(path.substr(0, slash))) return true;
  }
  return false;
}

}  // namespace

ArchiveWalk::ArchiveWalk(const Input& input, std::unique_ptr<Source> source, std::string encoding)
    : input_(input), encoding_(std::move(encoding)) {
  const bool seekable = !IsStream(input) && source->compression() == Compression::kNone;
  levels_.push_back({.name = input.name, .size = input.size});
  levels_.back().reader.emplace(!seekable     ? ArchiveReader::OfStream(std::move(source))
                                : input.bytes ? ArchiveReader::OfBytes(*input.bytes)
                                              : ArchiveReader::OfFile(input.path));
}

absl::Status ArchiveWalk::CheckExpansion(const Level& level) const {
  const uint64_t earned = kMaxExpansion * std::max(level.size, level.reader->bytes_in());
  if (level.reader->bytes_out() <= earned + kExpansionAllowance &&
      level.inner_bytes <= earned + kInnerAllowances * kExpansionAllowance) {
    return absl::OkStatus();
  }
  return OverLimit(
      "the archive expands to more than {} times its size, so the rest of it was not "
      "read. Unpack it yourself if you trust it.",
      kMaxExpansion);
}

std::unique_ptr<Source> ArchiveWalk::LimitedContent(Level& level) {
  return std::make_unique<Source>(
      [this, &level, content = std::shared_ptr(level.reader->Content())](
          std::span<char> out) -> absl::StatusOr<size_t> {
        NK_RETURN_IF_ERROR(CheckExpansion(level));
        const size_t count = content->Read(out);
        NK_RETURN_IF_ERROR(content->status());
        return count;
      });
}

bool ArchiveWalk::IsChosen(std::string_view name) const {
  if (!input_.choice) return true;
  const FileChoice& choice = *input_.choice;
  const std::string_view path = name.substr(input_.name.size() + 1);
  // An archive that is included is like a folder that is.
  return !choice.Excludes(path) &&
         (choice.Includes(path) || choice.Includes(input_.relative) || HasArchiveExtension(path));
}

std::optional<ArchiveWalk::Entry> ArchiveWalk::Next() {
  while (!levels_.empty()) {
    Level& level = levels_.back();
    // What is passed over must count towards the limit too.
    if (!level.empty && level.reader->sequential()) {
      char skipped[16 << 10];
      for (const auto rest = LimitedContent(level); rest->Read(skipped) > 0;) {
      }
    }
    absl::Status status = CheckExpansion(level);
    if (++entries_ > kMaxArchiveEntries) {
      status = OverLimit("the archive has more than {} files, so the rest were not read. Split it.",
                         kMaxArchiveEntries);
    }
    const absl::StatusOr<std::optional<ArchiveEntry>> entry =
        status.ok() ? level.reader->Next(encoding_) : status;
    stored_bytes_ = std::max(stored_bytes_, levels_.front().reader->bytes_in());
    if (!entry.ok() || !*entry) {
      if (std::optional<Entry> refused = Leave(entry.status())) return refused;
      continue;
    }
    level.empty = false;
    if (IsInLitter((*entry)->name)) continue;
    level.holds_files = true;
    std::string name = level.name + "/" + (*entry)->name;
    if (IsChosen(name)) return Entry{std::move(name), (*entry)->size, LimitedContent(level)};
  }
  return std::nullopt;
}

absl::Status ArchiveWalk::Enter(const Entry& entry, Source& content) {
  if (levels_.size() == kMaxArchiveNesting) {
    return OverLimit("archives are nested more than {} deep. Unpack it.", kMaxArchiveNesting);
  }
  Level inner = {.name = entry.name};
  NK_RETURN_IF_ERROR(content.ReadAll(inner.bytes, entry.size));
  inner.size = std::min<uint64_t>(inner.bytes.size(), levels_.back().size);
  inner.reader.emplace(ArchiveReader::OfBytes(View(inner.bytes)));
  levels_.push_back(std::move(inner));
  return absl::OkStatus();
}

std::optional<ArchiveWalk::Entry> ArchiveWalk::Leave(const absl::Status& why) {
  const Level level = std::move(levels_.back());
  levels_.pop_back();
  if (!levels_.empty()) levels_.back().inner_bytes += level.reader->bytes_out() + level.inner_bytes;
  if (why.ok() && level.holds_files) return std::nullopt;
  // A student who hands in an empty archive must not vanish from the result.
  return Entry{.name = level.name,
               .refusal = why.ok() ? BadInput("the archive holds no files.") : why};
}

}  // namespace nearkin
