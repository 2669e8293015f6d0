#include "indexer/input/streams/source.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "core/platform/files.h"
#include "indexer/input/streams/limits.h"
#include "indexer/input/streams/line_start.h"
#include "storage/files/file.h"

namespace nearkin {
namespace {

constexpr size_t kChunkBytes = 64 << 10;

absl::Status Cannot(std::string_view action) {
  return BadInput("cannot {}: {}", action, std::generic_category().message(errno));
}

absl::StatusOr<Source::Reader> OpenReader(const Input& input, bool ranged) {
  const int descriptor =
      input.path == "-"
          ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
          : Uninterrupted([&] { return open(input.path.c_str(), O_RDONLY | O_CLOEXEC); });
  if (descriptor < 0) return Cannot("open");
  auto file = std::make_shared<File>(descriptor, std::string());
  uint64_t left = Input::kToEnd;
  if (ranged) {
    const std::optional<uint64_t> begin = NextLineStart(*file, input.begin);
    const std::optional<uint64_t> end = NextLineStart(*file, input.end);
    if (!begin || !end || lseek(descriptor, static_cast<off_t>(*begin), SEEK_SET) < 0)
      return Cannot("read");
    left = *end - std::min(*begin, *end);
  }
  return [file, left](std::span<char> out) mutable -> absl::StatusOr<size_t> {
    const ssize_t count = Uninterrupted(
        [&] { return read(file->descriptor(), out.data(), std::min<uint64_t>(out.size(), left)); });
    if (count < 0) return Cannot("read");
    left -= count;
    return count;
  };
}

}  // namespace

bool IsStream(const Input& input) { return input.path == "-" || input.pipe; }

absl::Status TooLarge(std::string_view what) {
  return OverLimit("the {} is larger than the limit of {} MiB. Split it.", what,
                   kMaxInputBytes >> 20);
}

std::unique_ptr<Source> Source::Open(const Input& input, bool ranged) {
  if (input.bytes) return Of(*input.bytes);
  absl::StatusOr<Reader> reader = OpenReader(input, ranged);
  if (!reader.ok()) {
    return std::make_unique<Source>([status = reader.status()](std::span<char>) { return status; });
  }
  struct stat info {};
  const bool redirected =
      input.path == "-" && fstat(STDIN_FILENO, &info) == 0 && S_ISREG(info.st_mode);
  return std::make_unique<Source>(*std::move(reader), IsStream(input) && !redirected);
}

std::unique_ptr<Source> Source::Of(std::string_view bytes) {
  return std::make_unique<Source>([bytes](std::span<char> out) mutable {
    const size_t count = bytes.copy(out.data(), out.size());
    bytes.remove_prefix(count);
    return count;
  });
}

std::unique_ptr<Source> Source::Decompress(std::unique_ptr<Source> stored) {
  const Compression compression = RecogniseCompression(stored->Peek(kCompressionMagicBytes));
  if (compression == Compression::kNone) return stored;
  auto source = Decompress(std::move(stored), Decompressor::Create(compression));
  source->compression_ = compression;
  return source;
}

std::unique_ptr<Source> Source::Decompress(std::unique_ptr<Source> stored,
                                           std::unique_ptr<Decompressor> decompressor) {
  auto reader = [from = stored.get(), codec = std::shared_ptr(std::move(decompressor)),
                 chunk = std::make_shared<Buffer<char>>(kChunkBytes), in = std::string_view(),
                 failure = absl::Status()](std::span<char> out) mutable -> absl::StatusOr<size_t> {
    for (std::span<char> room = out; failure.ok();) {
      failure = codec->Step(in, room);
      if (room.size() < out.size()) return out.size() - room.size();
      if (!failure.ok() || !in.empty()) continue;
      in = {chunk->data(), from->Read(*chunk)};
      if (!in.empty()) continue;
      NK_RETURN_IF_ERROR(from->status());
      if (codec->complete()) return 0;
      return BadInput("the compressed data is cut off. Copy or download it again.");
    }
    return failure;
  };
  auto source = std::make_unique<Source>(std::move(reader), stored->live());
  source->stored_ = std::move(stored);
  return source;
}

size_t Source::Fetch(std::span<char> out) {
  if (ended_) return 0;
  const absl::StatusOr<size_t> result = reader_(out);
  status_ = result.status();
  const size_t count = result.value_or(0);
  ended_ = count == 0;
  fetched_ += count;
  return count;
}

std::string_view Source::Peek(size_t size) {
  const auto ahead = [&] { return View(ahead_).substr(ahead_used_); };
  const auto has_line = [&] {
    // The bytes of a byte-order mark count as blank.
    const size_t first = ahead().find_first_not_of(" \t\r\n\xEF\xBB\xBF");
    return ahead().find('\n', first) != std::string_view::npos;
  };
  while (!ended_ && ahead().size() < size && !(live_ && has_line())) {
    const size_t have = ahead_.size();
    ahead_.resize(have + std::max<size_t>(size - ahead().size(), 4096));
    ahead_.resize(have + Fetch(std::span(ahead_).subspan(have)));
  }
  return ahead();
}

size_t Source::Read(std::span<char> out) {
  if (ahead_used_ == ahead_.size()) return Fetch(out);
  const size_t count = View(ahead_).copy(out.data(), out.size(), ahead_used_);
  ahead_used_ += count;
  if (ahead_used_ == ahead_.size()) {
    ahead_ = Buffer<char>();  // Looking for the end of a long line can have made it large.
    ahead_used_ = 0;
  }
  return count;
}

absl::Status Source::ReadAll(Buffer<char>& out, uint64_t expected) {
  out.clear();
  if (expected > kMaxInputBytes) return TooLarge("file");
  // One byte more shows the end without growing.
  for (size_t room = expected > 0 ? expected + 1 : kChunkBytes;;
       room = std::min(4 * room, kMaxInputBytes + 1)) {
    size_t size = out.size();
    out.reserve(room);
    out.resize(room);
    while (size < room) {
      const size_t count = Read(std::span(out).subspan(size));
      if (count == 0) {
        out.resize(size);
        return status_;
      }
      size += count;
    }
    if (size > kMaxInputBytes) {
      out = Buffer<char>();
      return TooLarge("file");
    }
  }
}

}  // namespace nearkin
