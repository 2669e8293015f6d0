#include "storage/index/posting_page.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace nearkin {
namespace {

constexpr uint64_t kLeastPagePostings = 400;

// Fields are at most kKeyBits wide. Stores eight bytes at a time, into the page's padding.
class BitWriter {
 public:
  explicit BitWriter(char* out) : out_(out) {}

  void Put(uint64_t value, int width) {
    pending_ |= value << used_;
    used_ += width;
    std::memcpy(out_, &pending_, sizeof pending_);
    out_ += used_ / 8;
    pending_ >>= used_ & ~7;
    used_ &= 7;
  }

 private:
  char* out_;
  uint64_t pending_ = 0;
  int used_ = 0;
};

}  // namespace

PageShape::PageShape(int page_bits, uint32_t documents)
    : page_bits(page_bits), document_bits(std::bit_width(std::max(documents, 1u) - 1)) {}

PageShape PageShape::For(uint64_t postings, uint32_t documents) {
  PageShape shape(std::bit_width(postings / kLeastPagePostings / 2), documents);
  // Pack() must fit in 64 bits.
  shape.page_bits = std::clamp(shape.page_bits, shape.document_bits + kKeyBits - 64, kMaxPageBits);
  return shape;
}

PageView::PageView(const PageShape& shape, uint64_t count)
    : count_(count),
      bucket_bits_(std::min<int>(std::bit_width(count / 8), shape.key_bits())),
      position_bits_(std::bit_width(count)),
      key_bits_(shape.key_bits() - bucket_bits_),
      document_bits_(shape.document_bits) {}

void EncodePage(const PageShape& shape, std::span<const uint64_t> postings, Buffer<char>& out) {
  const PageView page(shape, postings.size());
  std::string head;
  PutVarint(head, postings.size());
  Append(out, head);
  out.resize(out.size() + page.bytes());
  std::memset(&out[out.size() - 8], 0, 8);
  BitWriter bits(&out[out.size() - page.bytes()]);

  // Counted, since a search for each bucket's end would mispredict once a bucket.
  std::vector<uint64_t> sizes(size_t{1} << page.bucket_bits_);
  for (const uint64_t posting : postings) ++sizes[posting >> page.document_bits_ >> page.key_bits_];
  uint64_t start = 0;
  for (const uint64_t size : sizes)
    bits.Put(std::exchange(start, start + size), page.position_bits_);
  bits.Put(start, page.position_bits_);
  for (const uint64_t posting : postings) {
    bits.Put(LowBits(posting >> page.document_bits_, page.key_bits_), page.key_bits_);
  }
  for (const uint64_t posting : postings) {
    bits.Put(LowBits(posting, page.document_bits_), page.document_bits_);
  }
}

std::optional<PageView> PageView::Open(const PageShape& shape, std::string_view bytes) {
  ByteReader reader(bytes);
  const uint64_t count = reader.Varint();
  if (!reader.ok() || count > 8 * bytes.size()) return std::nullopt;
  PageView page(shape, count);
  if (page.bytes() != reader.rest().size()) return std::nullopt;
  page.packed_ = reader.rest().data();
  return page;
}

uint64_t PageView::BucketStart(uint64_t bucket) const {
  return std::min(count_, Bits(bucket * position_bits_, position_bits_));
}

std::pair<uint64_t, uint64_t> PageView::Find(uint64_t key) const {
  const uint64_t bucket = LowBits(key >> key_bits_, bucket_bits_);
  const uint64_t wanted = LowBits(key, key_bits_);
  const uint64_t begin = BucketStart(bucket);
  const uint64_t end = BucketStart(bucket + 1);
  if (begin >= end) return {begin, begin};
  const auto stored = [&, at = keys_at()](uint64_t i) {
    return Bits(at + i * key_bits_, key_bits_);
  };
  // Both ends by halves, side by side and without branches.
  uint64_t first = begin;
  uint64_t last = begin;
  for (uint64_t size = end - begin; size > 1;) {
    const uint64_t half = size / 2;
    first += half * (stored(first + half) < wanted);
    last += half * (stored(last + half) <= wanted);
    size -= half;
  }
  return {first + (stored(first) < wanted), last + (stored(last) <= wanted)};
}

void PageView::Prefetch(uint64_t key) const {
  const uint64_t bucket = LowBits(key >> key_bits_, bucket_bits_);
  __builtin_prefetch(packed_ + bucket * position_bits_ / 8);
  // Keys are uniform, so a bucket is seldom more than a cache line from its share of the page.
  const uint64_t position = bucket * count_ >> bucket_bits_;
  for (const uint64_t bit :
       {keys_at() + position * key_bits_, documents_at() + position * document_bits_}) {
    __builtin_prefetch(packed_ + std::max<uint64_t>(bit / 8, 24) - 24);
    __builtin_prefetch(packed_ + std::min(bit / 8 + 40, bytes()));
  }
}

void PageView::Decode(Buffer<Posting>& out) const {
  // First marks where each bucket begins, then sums the marks.
  out.assign(count_ + 1, Posting{});
  for (uint64_t bucket = 1; bucket >> bucket_bits_ == 0; ++bucket) ++out[BucketStart(bucket)].key;
  out.pop_back();
  uint64_t bucket = 0;
  for (uint64_t i = 0; i < count_; ++i) {
    bucket += out[i].key;
    out[i] = {bucket << key_bits_ | Bits(keys_at() + i * key_bits_, key_bits_), document(i)};
  }
}

}  // namespace nearkin
