// A page of a posting table: the postings of one segment whose keys begin with the same bits.
//
//   page       varint count, directory, keys, documents, 8 zero bytes
//   directory  where each bucket of about six postings begins, and `count`
//   keys       the bits of each key that neither page nor bucket gives
//   documents  each number, less the segment's first
//
// The three arrays are packed end to end at the least width that fits, lowest bit first.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/base/buffer.h"
#include "core/base/bytes.h"

namespace nearkin {

// A table keeps this many high bits of a key. Among a billion postings, one lookup in a thousand
// meets a stranger, which verification rejects.
inline constexpr int kKeyBits = 40;

constexpr uint64_t StoredKey(uint64_t key) { return key >> (64 - kKeyBits); }
constexpr uint64_t LowBits(uint64_t value, int bits) { return value & ~(~uint64_t{0} << bits); }

// How one table of one segment is cut into pages. Keys here are stored keys.
struct PageShape {
  static constexpr int kMaxPageBits = 30;

  PageShape(int page_bits, uint32_t documents);
  // Pages of 400 to 800 postings, about the block that RocksDB reads in any case.
  static PageShape For(uint64_t postings, uint32_t documents);

  uint32_t pages() const { return uint32_t{1} << page_bits; }
  int key_bits() const { return kKeyBits - page_bits; }
  uint32_t PageOf(uint64_t key) const { return static_cast<uint32_t>(key >> key_bits()); }
  // A posting as one number that sorts by key, then by document.
  uint64_t Pack(uint64_t key, uint32_t document) const {
    return LowBits(key, key_bits()) << document_bits | document;
  }

  int page_bits;
  int document_bits;
};

// `postings` are packed and ascending. Appends to `out`.
void EncodePage(const PageShape& shape, std::span<const uint64_t> postings, Buffer<char>& out);

// Reads a page in place.
class PageView {
 public:
  struct Posting {
    uint64_t key;  // Without the page's bits.
    uint32_t document;
  };

  // Nothing if the bytes are not a page of that shape.
  static std::optional<PageView> Open(const PageShape& shape, std::string_view bytes);

  // The positions [first, second) of a key's postings.
  std::pair<uint64_t, uint64_t> Find(uint64_t key) const;
  // Asks for the memory that Find() and document() are likely to read.
  void Prefetch(uint64_t key) const;
  uint32_t document(uint64_t position) const {
    return Bits(documents_at() + position * document_bits_, document_bits_);
  }
  void Decode(Buffer<Posting>& out) const;

 private:
  friend void EncodePage(const PageShape&, std::span<const uint64_t>, Buffer<char>&);

  PageView(const PageShape& shape, uint64_t count);

  uint64_t Bits(uint64_t at, int width) const {
    return LowBits(LoadFixed<uint64_t>(packed_ + at / 8) >> at % 8, width);
  }
  uint64_t BucketStart(uint64_t bucket) const;
  uint64_t keys_at() const { return ((uint64_t{1} << bucket_bits_) + 1) * position_bits_; }
  uint64_t documents_at() const { return keys_at() + count_ * key_bits_; }
  uint64_t bytes() const { return (documents_at() + count_ * document_bits_ + 7) / 8 + 8; }

  const char* packed_ = nullptr;
  uint64_t count_;
  uint8_t bucket_bits_;
  uint8_t position_bits_;
  uint8_t key_bits_;
  uint8_t document_bits_;
};

}  // namespace nearkin
