// What an index keeps about one document.
//
//   record     string label, string id, string author, varint text bytes, fixed64 XXH3 of the text,
//              any extras, and the text as one zstd frame
//   extra      a byte that no frame begins with, and a string: 1 fields, 2 vector, 3 file hash,
//              4 sentences
//   signature  fixed64 distinct shingles, then the bits as four fixed64
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/buffer.h"
#include "core/sketch/signature.h"

namespace nearkin {

// Views into encoded bytes.
struct StoredRecord {
  // Nothing if the bytes are not a record.
  static std::optional<StoredRecord> Parse(std::string_view bytes);
  void AppendTo(Buffer<char>& out) const;

  std::string_view label;
  std::string_view id;
  std::string_view author;
  uint64_t text_bytes = 0;
  uint64_t text_hash = 0;
  std::string_view compressed;
  std::string_view fields;     // For UnpackFields(): a JSON object, or a zstd frame of a long one.
  std::string_view vector;     // Opaque here.
  uint64_t file_hash = 0;      // Of the file that a reader took the text from; 0 if not known.
  std::string_view sentences;  // Their places and vectors. Opaque here.
};

// A record's other fields as a JSON object, or nothing if it has none.
std::string UnpackFields(std::string_view stored);

// A document's key in the table of ids.
uint64_t IdKey(std::string_view label, std::string_view id);

// Enough about a document to rule it out as a match without its text.
struct SizedSignature {
  uint64_t shingles;  // 0 where there is no document.
  Signature bits;

  bool operator==(const SizedSignature&) const = default;
};

// Not thread-safe: it keeps zstd's working memory.
class RecordCodec {
 public:
  RecordCodec();
  RecordCodec(RecordCodec&&) noexcept;
  ~RecordCodec();

  // Encodes `record` with this text in place of its own.
  void Append(StoredRecord record, std::string_view text, Buffer<char>& out);
  // The text, until the next call; nothing if it is damaged.
  std::optional<std::string_view> Text(const StoredRecord& record);

 private:
  struct Zstd;

  void Compress(std::string_view bytes, Buffer<char>& out);

  std::unique_ptr<Zstd> zstd_;
  Buffer<char> text_;
};

}  // namespace nearkin
