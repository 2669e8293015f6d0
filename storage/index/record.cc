#include "storage/index/record.h"

#include <zstd.h>

#include <new>

#include "core/base/bytes.h"
#include "core/base/hash.h"
#include "core/text/analyzer.h"

namespace nearkin {
namespace {

enum Extra : char { kFields = 1, kVector, kFileHash, kSentences };
constexpr char kFrameStart = ZSTD_MAGICNUMBER & 0xFF;
// Shorter fields gain little, and a filter reads them in place.
constexpr size_t kLeastPackedBytes = 1 << 10;

}  // namespace

std::optional<StoredRecord> StoredRecord::Parse(std::string_view bytes) {
  ByteReader reader(bytes);
  StoredRecord record = {reader.String(), reader.String(), reader.String(), reader.Varint(),
                         reader.Fixed<uint64_t>()};
  while (!reader.done() && !reader.rest().starts_with(kFrameStart)) {
    const char extra = reader.Fixed<char>();
    const std::string_view value = reader.String();
    if (extra == kFields) {
      record.fields = value;
    } else if (extra == kVector) {
      record.vector = value;
    } else if (extra == kFileHash) {
      record.file_hash = ByteReader(value).Fixed<uint64_t>();
    } else if (extra == kSentences) {
      record.sentences = value;
    } else {
      return std::nullopt;
    }
  }
  record.compressed = reader.rest();
  if (!reader.ok() || record.text_bytes > kMaxDocumentBytes) return std::nullopt;
  return record;
}

void StoredRecord::AppendTo(Buffer<char>& out) const {
  std::string head;
  for (const std::string_view name : {label, id, author}) PutString(head, name);
  PutVarint(head, text_bytes);
  PutFixed(head, text_hash);
  const std::string_view hash = AsBytes(std::span(&file_hash, file_hash != 0 ? 1 : 0));
  for (const auto& [extra, value] :
       {std::pair(kFields, fields), std::pair(kVector, vector), std::pair(kFileHash, hash),
        std::pair(kSentences, sentences)}) {
    if (!value.empty()) PutString(head += extra, value);
  }
  Append(out, head);
  Append(out, compressed);
}

std::string UnpackFields(std::string_view stored) {
  if (!stored.starts_with(kFrameStart)) return std::string(stored);
  const uint64_t size = ZSTD_getFrameContentSize(stored.data(), stored.size());
  std::string fields(size <= kMaxDocumentBytes ? size : 0, 0);
  const size_t made = ZSTD_decompress(fields.data(), fields.size(), stored.data(), stored.size());
  return made == size ? fields : std::string();
}

uint64_t IdKey(std::string_view label, std::string_view id) {
  return HashBytes(id, HashBytes(label));
}

// Each is made on first use: a reader never compresses.
struct RecordCodec::Zstd {
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> compressor{nullptr, ZSTD_freeCCtx};
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> decompressor{nullptr, ZSTD_freeDCtx};
};

RecordCodec::RecordCodec() : zstd_(std::make_unique<Zstd>()) {}
RecordCodec::RecordCodec(RecordCodec&&) noexcept = default;
RecordCodec::~RecordCodec() = default;

void RecordCodec::Append(StoredRecord record, std::string_view text, Buffer<char>& out) {
  Buffer<char> packed;
  if (record.fields.size() >= kLeastPackedBytes && !record.fields.starts_with(kFrameStart)) {
    Compress(record.fields, packed);
    record.fields = View(packed);
  }
  record.text_bytes = text.size();
  record.text_hash = HashBytes(text);
  record.compressed = {};
  record.AppendTo(out);
  Compress(text, out);
}

void RecordCodec::Compress(std::string_view bytes, Buffer<char>& out) {
  // No shared dictionary: it would keep the words of documents that have been removed.
  if (!zstd_->compressor) {
    zstd_->compressor.reset(ZSTD_createCCtx());
    if (!zstd_->compressor) throw std::bad_alloc();
    ZSTD_CCtx_setParameter(zstd_->compressor.get(), ZSTD_c_compressionLevel, 1);
    // On short texts the level's own is 5, which takes a tenth longer to save 1.5%.
    ZSTD_CCtx_setParameter(zstd_->compressor.get(), ZSTD_c_minMatch, 6);
  }
  const size_t start = out.size();
  out.resize(start + ZSTD_compressBound(bytes.size()));
  const size_t size = ZSTD_compress2(zstd_->compressor.get(), &out[start], out.size() - start,
                                     bytes.data(), bytes.size());
  if (ZSTD_isError(size)) throw std::bad_alloc();  // Given enough room, nothing else can fail.
  out.resize(start + size);
}

std::optional<std::string_view> RecordCodec::Text(const StoredRecord& record) {
  if (!zstd_->decompressor) zstd_->decompressor.reset(ZSTD_createDCtx());
  if (!zstd_->decompressor) throw std::bad_alloc();
  text_.clear();
  text_.resize(record.text_bytes);
  const size_t size = ZSTD_decompressDCtx(zstd_->decompressor.get(), text_.data(), text_.size(),
                                          record.compressed.data(), record.compressed.size());
  if (size != text_.size() || HashBytes(View(text_)) != record.text_hash) return std::nullopt;
  return View(text_);
}

}  // namespace nearkin
