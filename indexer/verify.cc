// Verify(), of upkeep.h.
#include <algorithm>
#include <deque>

#include "core/base/hash.h"
#include "core/base/sort.h"
#include "indexer/upkeep.h"
#include "storage/index/crowd_reader.h"
#include "storage/index/key_maker.h"
#include "storage/index/phrase_filters.h"
#include "storage/index/sketch_pages.h"

namespace nearkin {
namespace {

// Summed over a table's postings, so that their order does not matter.
uint64_t Digest(uint64_t stored_key, DocumentNumber number) {
  return Mix(Mix(stored_key) + number);
}

absl::StatusOr<uint64_t> StoredDigest(const Snapshot& index, Table table) {
  uint64_t digest = 0;
  for (const Segment& segment : index.manifest().segments) {
    for (PostingStream stream = index.Postings(segment, table);;) {
      NK_ASSIGN_OR_RETURN(const auto run, stream.NextBelow(uint64_t{1} << kKeyBits));
      if (run.empty()) break;
      for (const auto [key, number] : run) digest += Digest(key, number);
    }
  }
  return digest;
}

absl::Status Disagrees(const Snapshot& index) {
  return Damaged(
      "{}: the tables do not agree with the stored texts. Run `nearkin verify --repair`.",
      index.folder().path);
}

}  // namespace

absl::Status Verify(const Snapshot& whole, Workers& workers, Observer& observer) {
  // The journal has no tables, and its checksums were checked when it was read.
  const Snapshot index = whole.Committed();
  for (DocumentNumber number = index.next_number(); number < whole.next_number(); ++number) {
    NK_RETURN_IF_ERROR(whole.RecentKeys(number).status());
  }
  NK_RETURN_IF_ERROR(index.CheckAnalyzer());
  NK_RETURN_IF_ERROR(index.VerifyChecksums());
  struct Slot {
    std::optional<KeyMaker> key_maker;
    SignatureReader signatures;
    CrowdReader crowds;
    SketchReader sketches;
    std::vector<uint64_t> keys;
    PerTable<uint64_t> digests{};
    uint64_t phrase_digest = 0;
  };
  std::deque<Slot> slots;
  for (int i = 0; i < workers.slots(); ++i) {
    slots.push_back({KeyMaker(index.parameters()), SignatureReader(index), CrowdReader(index),
                     SketchReader(index)});
  }
  std::vector<bool> has_phrases;  // For each segment.
  uint64_t phrase_digest = 0;
  for (size_t i = 0; i < index.manifest().segments.size(); ++i) {
    NK_ASSIGN_OR_RETURN(const PhraseFilters table, PhraseFilters::Open(index.segment(i)));
    has_phrases.push_back(table.exists());
    NK_RETURN_IF_ERROR(table.ForEachFilter([&](DocumentNumber number, std::string_view filter) {
      phrase_digest += Digest(HashBytes(filter), number);
      return absl::OkStatus();
    }));
  }
  const auto derive = [&](DocumentNumber number, const StoredRecord& record, std::string_view text,
                          int position) {
    Slot& slot = slots[position];
    const DocumentKeys made = slot.key_maker->Make(record, text);
    for (const Table table : kTables) {
      slot.keys.resize(made.keys[table].size());
      std::ranges::transform(made.keys[table], slot.keys.begin(), StoredKey);
      slot.keys.resize(SortDistinct(slot.keys));
      for (const uint64_t key : slot.keys) slot.digests[table] += Digest(key, number);
    }
    if (has_phrases[index.manifest().SegmentOf(number)]) {
      slot.phrase_digest += Digest(HashBytes(made.phrases), number);
    }
    if (made.sketch) {
      NK_ASSIGN_OR_RETURN(const VectorSketch sketch, slot.sketches.Get(number));
      if (sketch != made.sketch) return Disagrees(index);
    }
    slot.crowds.SetQuery(slot.key_maker->SortShingles());
    NK_ASSIGN_OR_RETURN(const uint64_t shared,
                        slot.crowds.MostShared(number, made.signature.shingles, 0));
    if (shared != made.signature.shingles) return Disagrees(index);
    if (text.size() > KeyMaker::kLongBytes) {
      slot.key_maker.emplace(index.parameters());
      slot.keys = std::vector<uint64_t>();
    }
    NK_ASSIGN_OR_RETURN(const SizedSignature stored, slot.signatures.Get(number));
    return stored == made.signature ? absl::OkStatus() : Disagrees(index);
  };
  observer.Begin("verifying", index.manifest().text_bytes, Observer::Unit::kBytes);
  NK_RETURN_IF_ERROR(
      index.ForEachDocument(workers, observer, derive, [](int) { return absl::OkStatus(); }));
  for (const Table table : kTables) {
    NK_ASSIGN_OR_RETURN(uint64_t digest, StoredDigest(index, table));
    for (const Slot& slot : slots) digest -= slot.digests[table];
    if (digest != 0) return Disagrees(index);
  }
  for (const Slot& slot : slots) phrase_digest -= slot.phrase_digest;
  return phrase_digest == 0 ? absl::OkStatus() : Disagrees(index);
}

}  // namespace nearkin
