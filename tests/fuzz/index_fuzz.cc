#include <algorithm>
#include <string>

#include "core/base/bytes.h"
#include "core/base/hash.h"
#include "indexer/record_fields.h"
#include "storage/index/index_folder.h"
#include "storage/index/posting_page.h"
#include "storage/index/record.h"
#include "tests/fuzz/fuzz.h"

namespace nearkin {
namespace {

void FuzzManifest(std::string_view bytes) {
  const std::optional<Manifest> manifest = DecodeManifest(bytes);
  if (!manifest) return;
  const std::string encoded = EncodeManifest(*manifest);
  const std::optional<Manifest> again = DecodeManifest(encoded);
  Require(again && EncodeManifest(*again) == encoded, "a manifest comes back whole");
  for (const DocumentNumber number : manifest->erasing) {
    Require(manifest->SegmentOf(number) < manifest->segments.size(), "a number has a segment");
  }
}

void FuzzMarker(std::string_view bytes) {
  const IndexFolder folder;
  folder.DecodeMarker(bytes).IgnoreError();
  std::string sealed = "nearkin index " + std::string(bytes);
  PutFixed(sealed, HashBytes(sealed));
  folder.DecodeMarker(sealed).IgnoreError();
}

void FuzzPage(std::string_view bytes) {
  const int page_bits = static_cast<int>(TakeByte(bytes) % (PageShape::kMaxPageBits + 1));
  const PageShape shape(page_bits, ~uint32_t{0} >> TakeByte(bytes) % 32);
  const std::optional<PageView> page = PageView::Open(shape, bytes);
  if (!page) return;
  Buffer<PageView::Posting> postings;
  page->Decode(postings);
  for (const PageView::Posting& posting : postings) {
    Require(posting.key >> shape.key_bits() == 0, "a key lies in its page");
    const auto [begin, end] = page->Find(posting.key);
    Require(begin <= end && end <= postings.size(), "a key's postings lie in the page");
  }
}

void FuzzRecord(std::string_view bytes) {
  static RecordCodec codec;
  if (const auto record = StoredRecord::Parse(bytes); record && record->text_bytes < 1 << 20) {
    const std::optional<std::string_view> text = codec.Text(*record);
    Require(!text || text->size() == record->text_bytes, "a text has its stated size");
  }
  Buffer<char> encoded;
  codec.Append({.id = bytes, .vector = bytes}, bytes, encoded);
  const std::optional<StoredRecord> record = StoredRecord::Parse(View(encoded));
  Require(record && record->id == bytes && codec.Text(*record) == bytes, "a record comes back");
}

// The first line is a condition, and the rest a record's fields.
void FuzzFields(std::string_view bytes) {
  const std::string condition(bytes.substr(0, bytes.find('\n')));
  const std::string_view fields = bytes.substr(std::min(condition.size() + 1, bytes.size()));
  const absl::StatusOr<FieldFilter> filter = FieldFilter::Parse({&condition, 1});
  if (filter.ok() && IsObjectOnOneLine(fields)) filter->Passes(fields);
}

const FuzzTarget kIndex("index", [](std::string_view bytes) {
  constexpr std::array kDecoders = {FuzzManifest, FuzzMarker, FuzzPage, FuzzRecord};
  const unsigned choice = TakeByte(bytes);
  kDecoders[choice % kDecoders.size()](bytes);
  FuzzFields(bytes);
});

}  // namespace
}  // namespace nearkin
