#include "indexer/input/archives/archive_reader.h"

#include <absl/strings/ascii.h>
#include <archive.h>
#include <archive_entry.h>

#include <algorithm>

#include "indexer/input/archives/utf8_locale.h"
#include "indexer/input/streams/encoding.h"

namespace nearkin {
namespace {

constexpr size_t kChunkBytes = 64 << 10;

// Names in the West have an accented letter here and there among plain ones. Russian has whole
// words of the bytes that are its letters in code page 866, and are in code page 437 a jumble of
// accents and Greek.
bool IsRussian(std::string_view name) {
  size_t letters = 0, in_words = 0;
  const auto is_letter = [&](size_t at) {
    const auto byte = static_cast<uint8_t>(at < name.size() ? name[at] : 0);
    return (byte >= 0x80 && byte <= 0xAF) || (byte >= 0xE0 && byte <= 0xF7);
  };
  const auto is_plain = [&](size_t at) {
    return at < name.size() && absl::ascii_isalpha(name[at]);
  };
  for (size_t begin = 0, end = 0; begin < name.size(); begin = end + 1) {
    for (end = begin; is_letter(end);) ++end;
    letters += end - begin;
    if (end - begin >= 4 || (end - begin >= 2 && !is_plain(begin - 1) && !is_plain(end)))
      in_words += end - begin;
  }
  return 2 * in_words > letters;
}

// A zip does not say which code page of DOS its names are in. In Chinese, Japanese and Korean that
// is also the encoding of text files, which `encoding` names.
std::string DecodeZipName(std::string_view name, const std::string& encoding) {
  std::string decoded;
  const bool eastern =
      !encoding.empty() && !encoding.starts_with("UTF") && Encode("\u4E00", encoding).size() == 2;
  return std::string(Decode(name,
                            eastern           ? encoding
                            : IsRussian(name) ? "IBM866"
                                              : "IBM437",
                            decoded));
}

}  // namespace

bool BeginsAsTar(std::string_view head) {
  constexpr size_t kTarMagicAt = 257;
  return head.size() > kTarMagicAt && head.substr(kTarMagicAt).starts_with("ustar") &&
         head.find('\0') < kTarMagicAt;
}

struct ArchiveReader::State {
  absl::Status Failure() const {
    if (source && !source->status().ok()) return source->status();
    if (document) return BadInput("it is damaged or cut off. Ask for it again.");
    const char* cause = archive_error_string(handle.get());
    return BadInput("the archive is damaged or cut off ({}). Download or make it again.",
                    EscapeName(cause == nullptr ? "it ends early" : cause));
  }
  bool zip() const {
    return (archive_format(handle.get()) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_ZIP;
  }

  std::unique_ptr<Source> source;
  Buffer<char> chunk;
  std::unique_ptr<archive, decltype(&archive_read_free)> handle{archive_read_new(),
                                                                archive_read_free};
  absl::Status opening;
  bool encrypted = false, document = false;
  uint64_t bytes_out = 0;
};

ArchiveReader::ArchiveReader() : state_(std::make_unique<State>()) {
  archive* const handle = state_->handle.get();
  if (handle == nullptr) throw std::bad_alloc();
  archive_read_support_format_zip(handle);
  archive_read_support_format_tar(handle);
}

ArchiveReader::ArchiveReader(ArchiveReader&&) noexcept = default;
ArchiveReader::~ArchiveReader() = default;

ArchiveReader ArchiveReader::OfBytes(std::string_view bytes, bool document) {
  ArchiveReader reader;
  State& state = *reader.state_;
  state.document = document;
  if (archive_read_open_memory(state.handle.get(), bytes.data(), bytes.size()) != ARCHIVE_OK)
    state.opening = state.Failure();
  return reader;
}

ArchiveReader ArchiveReader::OfFile(const std::string& path) {
  ArchiveReader reader;
  State& state = *reader.state_;
  if (archive_read_open_filename(state.handle.get(), path.c_str(), kChunkBytes) != ARCHIVE_OK)
    state.opening = state.Failure();
  return reader;
}

ArchiveReader ArchiveReader::OfStream(std::unique_ptr<Source> source) {
  ArchiveReader reader;
  State& state = *reader.state_;
  state.source = std::move(source);
  state.chunk.resize(kChunkBytes);
  const auto read = [](archive*, void* data, const void** bytes) -> la_ssize_t {
    State& from = *static_cast<State*>(data);
    *bytes = from.chunk.data();
    const size_t count = from.source->Read(from.chunk);
    return from.source->status().ok() ? static_cast<la_ssize_t>(count) : -1;
  };
  if (archive_read_open(state.handle.get(), &state, nullptr, read, nullptr) != ARCHIVE_OK)
    state.opening = state.Failure();
  return reader;
}

absl::StatusOr<std::optional<ArchiveEntry>> ArchiveReader::Next(const std::string& encoding) {
  NK_RETURN_IF_ERROR(state_->opening);
  const Utf8Locale locale;
  while (true) {
    archive_entry* entry = nullptr;
    const int result = archive_read_next_header(state_->handle.get(), &entry);
    if (result == ARCHIVE_EOF) return std::nullopt;
    if (result != ARCHIVE_OK && result != ARCHIVE_WARN) return state_->Failure();
    if (archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry) != nullptr)
      continue;
    state_->encrypted = archive_entry_is_data_encrypted(entry) != 0;
    const char* stored = archive_entry_pathname(entry);
    std::string name = stored != nullptr
                           ? stored
                           : fmt::format("entry {}", archive_file_count(state_->handle.get()));
    if (!IsUtf8(name)) name = state_->zip() ? DecodeZipName(name, encoding) : EscapeName(name);
    while (name.starts_with("./")) name.erase(0, 2);
    return ArchiveEntry{std::move(name),
                        static_cast<uint64_t>(std::max<int64_t>(0, archive_entry_size(entry)))};
  }
}

std::unique_ptr<Source> ArchiveReader::Content() {
  return std::make_unique<Source>(
      [state = state_.get()](std::span<char> out) -> absl::StatusOr<size_t> {
        if (state->encrypted)
          return BadInput("it is protected by a password. Ask for it without one.");
        const la_ssize_t count = archive_read_data(state->handle.get(), out.data(), out.size());
        if (count < 0) return state->Failure();
        state->bytes_out += count;
        return count;
      });
}

uint64_t ArchiveReader::bytes_out() const { return state_->bytes_out; }

uint64_t ArchiveReader::bytes_in() const {
  if (state_->source) return state_->source->stored_bytes();
  return state_->opening.ok() ? archive_filter_bytes(state_->handle.get(), -1) : 0;
}

bool ArchiveReader::sequential() const { return state_->source || !state_->zip(); }

}  // namespace nearkin
