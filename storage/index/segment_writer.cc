#include "storage/index/segment_writer.h"

#include <algorithm>

#include "core/base/bytes.h"
#include "core/base/sort.h"
#include "storage/index/crowd_writer.h"
#include "storage/index/keys.h"
#include "storage/index/phrase_filters.h"
#include "storage/index/posting_page.h"
#include "storage/index/record_files.h"
#include "storage/index/segment_reader.h"
#include "storage/index/sketch_pages.h"
#include "storage/index/snapshot.h"

namespace nearkin {
namespace {

// Writes every page of one table. `collect` appends the packed postings of each page in turn;
// `sorted` says whether it gives them in order.
absl::Status WriteTable(
    Segment& segment, Table table, uint64_t expected, bool sorted,
    absl::FunctionRef<absl::Status(const PageShape&, uint32_t page, Buffer<uint64_t>&)> collect,
    SortedWriter& out, Workers& workers) {
  if (expected == 0) return absl::OkStatus();
  const PageShape shape = PageShape::For(expected, segment.end - segment.first);
  segment.page_bits[table] = shape.page_bits;

  constexpr uint32_t kPagesAtOnce = 64;
  struct Run {
    Buffer<uint64_t> postings;
    Buffer<char> bytes;
    std::vector<size_t> ends;  // Of each page, in postings and then in bytes.
  };
  std::vector<Run> runs(workers.slots());
  uint32_t collected = 0;
  uint32_t written = 0;
  return workers.Pipeline(
      [&](int slot) -> absl::StatusOr<bool> {
        Run& run = runs[slot];
        run.postings.clear();
        run.ends.clear();
        while (collected < shape.pages() && run.ends.size() < kPagesAtOnce) {
          NK_RETURN_IF_ERROR(collect(shape, collected++, run.postings));
          run.ends.push_back(run.postings.size());
        }
        return !run.ends.empty();
      },
      [&](int slot) {
        Run& run = runs[slot];
        run.bytes.clear();
        size_t begin = 0;
        for (size_t& end : run.ends) {
          const auto page = std::span(run.postings).subspan(begin, end - begin);
          if (!sorted) SortKeys(page);
          EncodePage(shape, page, run.bytes);
          begin = std::exchange(end, run.bytes.size());
        }
        return absl::OkStatus();
      },
      [&](int slot) {
        const Run& run = runs[slot];
        segment.postings[table] += run.postings.size();
        size_t begin = 0;
        for (const size_t end : run.ends) {
          NK_RETURN_IF_ERROR(out.Put(SegmentKey(segment.id, static_cast<uint8_t>(table), written++),
                                     View(run.bytes).substr(begin, end - begin)));
          begin = end;
        }
        return absl::OkStatus();
      });
}

absl::Status WriteSignatures(const Segment& segment,
                             absl::FunctionRef<absl::StatusOr<SizedSignature>(DocumentNumber)> get,
                             SortedWriter& out) {
  std::vector<SizedSignature> signatures;
  uint32_t page = 0;
  for (DocumentNumber number = segment.first; number < segment.end; ++number) {
    NK_ASSIGN_OR_RETURN(signatures.emplace_back(), get(number));
    if (signatures.size() < kSignaturesPerPage && number + 1 < segment.end) continue;
    if (std::ranges::none_of(signatures, &SizedSignature::shingles)) signatures.clear();
    NK_RETURN_IF_ERROR(
        out.Put(SegmentKey(segment.id, kSignaturePart, page++), AsBytes(signatures)));
    signatures.clear();
  }
  return absl::OkStatus();
}

// Without the texts, a merged segment can have the filters only if all its sources do.
absl::Status MergePhrases(const Snapshot& snapshot, size_t from, const Segment& segment,
                          SortedWriter& out) {
  std::vector<PhraseFilters> tables;
  for (size_t i = from; i < snapshot.manifest().segments.size(); ++i) {
    NK_ASSIGN_OR_RETURN(PhraseFilters table, PhraseFilters::Open(snapshot.segment(i)));
    const Segment& source = snapshot.manifest().segments[i];
    if (!table.exists() && source.postings[Table::kIds] > source.removed.size())
      return absl::OkStatus();
    tables.push_back(std::move(table));
  }
  PhraseFiltersWriter writer(segment, out);
  for (const PhraseFilters& table : tables) {
    NK_RETURN_IF_ERROR(table.ForEachFilter([&](DocumentNumber number, std::string_view filter) {
      return writer.Add(number, filter);
    }));
  }
  return writer.Finish();
}

}  // namespace

static_assert(kKeyBits + SegmentBuilder::kDocumentBits == 64);

void SegmentBuilder::Add(const DocumentKeys& document) {
  const uint64_t position = signatures_.size();
  for (const Table table : kTables) {
    for (const uint64_t key : document.keys[table]) {
      postings_[table][key >> (64 - kPartBits)].push_back(StoredKey(key) << kDocumentBits |
                                                          position);
    }
    keys_ += document.keys[table].size();
  }
  signatures_.push_back(document.signature);
  if (document.sketch) {
    sketches_.push_back(*document.sketch);
    keys_ += VectorSketch::kWords;
  }
  if (!document.phrases.empty()) PutString(phrases_, document.phrases);
  // A large batch takes all its address space at once, rather than be copied to grow.
  if (keys_ < kBatchKeys / 16) return;
  for (Parts& parts : postings_) {
    for (Buffer<uint64_t>& part : parts) {
      if (part.size() >= kBatchKeys / 32 / parts.size())
        part.reserve(kBatchKeys / parts.size() * 9 / 8);
    }
  }
}

absl::StatusOr<Segment> SegmentBuilder::Write(const Manifest& manifest, RecordWriter& records,
                                              SortedWriter& out, Workers& workers) {
  const DocumentNumber first = manifest.next_number();
  Segment segment = {.id = manifest.generation + 1, .first = first, .end = first + documents()};
  for (const Table table : kTables) {
    Parts& parts = postings_[table];
    NK_RETURN_IF_ERROR(workers.ForEach(parts.size(), [&](size_t i, int) {
      parts[i].resize(SortDistinct(parts[i]));
      return absl::OkStatus();
    }));
    uint64_t count = 0;
    for (const Buffer<uint64_t>& part : parts) count += part.size();
    size_t part = 0;
    size_t at = 0;
    const auto collect = [&](const PageShape shape, uint32_t page, Buffer<uint64_t>& packed) {
      for (; part < parts.size(); ++part, at = 0) {
        const auto rest = std::span(parts[part]).subspan(at);
        size_t size = 0;
        while (size < rest.size() && shape.PageOf(rest[size] >> kDocumentBits) == page) ++size;
        packed.resize(packed.size() + size);
        std::ranges::transform(rest.first(size), packed.end() - size, [shape](uint64_t posting) {
          return shape.Pack(posting >> kDocumentBits, LowBits(posting, kDocumentBits));
        });
        at += size;
        if (size < rest.size()) break;
      }
      return absl::OkStatus();
    };
    NK_RETURN_IF_ERROR(WriteTable(segment, table, count, /*sorted=*/true, collect, out, workers));
    for (Buffer<uint64_t>& emptied : parts) emptied.clear();
  }
  if (manifest.parameters.dimensions > 0) {
    const auto sketch = [&](DocumentNumber number) { return sketches_[number - first]; };
    NK_RETURN_IF_ERROR(WriteSketches(segment, sketch, out));
  }
  const auto signature = [&](DocumentNumber number) { return signatures_[number - first]; };
  const auto read = [&](DocumentNumber number, std::string& record) {
    return records.Read(number, record);
  };
  NK_RETURN_IF_ERROR(
      WriteCrowds(segment, {manifest.parameters.text, signature, read}, out, workers));
  PhraseFiltersWriter phrases(segment, out);
  ByteReader filters(phrases_);
  for (DocumentNumber number = first; !filters.done(); ++number) {
    NK_RETURN_IF_ERROR(phrases.Add(number, filters.String()));
  }
  NK_RETURN_IF_ERROR(phrases.Finish());
  NK_RETURN_IF_ERROR(WriteSignatures(segment, signature, out));
  phrases_.clear();
  signatures_.clear();
  sketches_.clear();
  keys_ = 0;
  return segment;
}

absl::StatusOr<Segment> MergeSegments(const Snapshot& snapshot, size_t from, uint64_t id,
                                      SortedWriter& out, Workers& workers) {
  const auto sources = std::span(snapshot.manifest().segments).subspan(from);
  Segment segment = {.id = id, .first = sources.front().first, .end = sources.back().end};
  for (const Table table : kTables) {
    std::vector<PostingStream> streams;
    uint64_t expected = 0;
    for (const Segment& source : sources) {
      streams.push_back(snapshot.Postings(source, table));
      expected += source.postings[table];
    }
    const auto collect = [&](const PageShape shape, uint32_t page, Buffer<uint64_t>& packed) {
      for (PostingStream& stream : streams) {
        while (true) {
          NK_ASSIGN_OR_RETURN(const auto run,
                              stream.NextBelow(uint64_t{page + 1} << shape.key_bits()));
          if (run.empty()) break;
          packed.resize(packed.size() + run.size());
          std::ranges::transform(run, packed.end() - run.size(), [&, shape](const auto& posting) {
            return shape.Pack(posting.key, posting.document - segment.first);
          });
        }
      }
      return absl::OkStatus();
    };
    NK_RETURN_IF_ERROR(
        WriteTable(segment, table, expected, /*sorted=*/false, collect, out, workers));
  }
  SignatureReader signatures(snapshot);
  const auto signature = [&](DocumentNumber number) { return signatures.Get(number); };
  if (snapshot.parameters().dimensions > 0) {
    SketchReader sketches(snapshot);
    const auto sketch = [&](DocumentNumber number) -> absl::StatusOr<VectorSketch> {
      NK_ASSIGN_OR_RETURN(const SizedSignature document, signature(number));
      return document.shingles == 0 ? VectorSketch{} : sketches.Get(number);
    };
    NK_RETURN_IF_ERROR(WriteSketches(segment, sketch, out));
  }
  // A missing record is for `verify` to report.
  const auto read = [&](DocumentNumber number, std::string& record) {
    record.clear();
    return snapshot.database()->Get(DocumentKey(number), record).status();
  };
  if (snapshot.CheckAnalyzer().ok()) {
    NK_RETURN_IF_ERROR(
        WriteCrowds(segment, {snapshot.parameters().text, signature, read}, out, workers));
  }
  NK_RETURN_IF_ERROR(MergePhrases(snapshot, from, segment, out));
  NK_RETURN_IF_ERROR(WriteSignatures(segment, signature, out));
  return segment;
}

}  // namespace nearkin
