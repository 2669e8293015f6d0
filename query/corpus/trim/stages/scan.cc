#include <absl/container/flat_hash_set.h>

#include <deque>
#include <vector>

#include "core/base/hash.h"
#include "core/text/code_points.h"
#include "core/text/signs.h"
#include "query/corpus/trim/messages.h"
#include "query/corpus/trim/stages/stages.h"

namespace nearkin {
namespace {

// Whether it may be a line of wrapped prose, in the middle of a sentence.
bool IsLeftOpen(std::string_view line) {
  constexpr size_t kNarrowestWrap = 45, kWidestWrap = 130;
  if (line.size() < kNarrowestWrap || line.size() > kWidestWrap) return false;
  const UChar32 last = LastCodePoint(TrimSpaceAfter(line));
  return u_isalnum(last) || last == ',';
}

// Turns blocks into keys, whose positions count from the block's first.
class Scanner {
 public:
  struct BoxedKey {
    WideKey key;
    size_t box;
  };

  Scanner(const Trimmer& trimmer, const WordHashing& hashing)
      : boilerplate_(trimmer.rules().boilerplate),
        partitions_(trimmer.partitions()),
        hashing_(hashing),
        analyzer_(trimmer.rules().compares_signs()),
        chunker_(trimmer.rules().words) {}

  void Scan(Block& block) {
    keys.clear();
    records.clear();
    counts = {};
    auto skip = skipped.begin();
    for (size_t i = 0; i < block.size(); ++i) {
      if (skip != skipped.end() && *skip == i) {
        ++skip;
        records.emplace_back();
      } else {
        records.push_back(ScanDocument(block.Parse(i)));
      }
      counts.words += records.back().words;
    }
  }

  std::vector<size_t> skipped;  // Set before each block: its records with earlier rulings.
  Buffer<BoxedKey> keys;
  std::vector<ScannedRecord> records;
  PieceWords counts;

 private:
  ScannedRecord ScanDocument(const Document& document) {
    // Nothing exact can be said of a text that was only partly read, so it matches nothing.
    if (document.state != Document::State::kWhole) {
      ++(document.readable()     ? counts.partial
         : document.problem.ok() ? counts.fragments
                                 : counts.unread);
      return {0, ScannedRecord::kFaulty};
    }
    first_position_ = counts.words + records.size();
    text_ = document.text;
    words_ = 0;
    carried_signs_ = 0;
    if (boilerplate_) {
      ScanLines(document.text);
    } else {
      for (std::string_view rest = document.text; !rest.empty();) ScanSlice(TakeSlice(rest));
    }
    AddChunks(chunker_.Finish());
    return {words_, words_ == 0 ? 0 : TextChecksum(document.text)};
  }

  void ScanLines(std::string_view text) {
    lines_.clear();
    const char line_end = text.find('\n') == std::string_view::npos ? '\r' : '\n';
    const auto take_line = [&] {
      const std::string_view line = text.substr(0, text.find(line_end));
      text.remove_prefix(std::min(line.size() + 1, text.size()));
      return line;
    };
    std::string_view next = take_line();
    for (bool carried_on = false; !next.empty() || !text.empty();) {
      std::string_view line = std::exchange(next, take_line());
      const bool open = IsLeftOpen(line);
      const bool goes_on = open && u_islower(FirstCodePoint(next));
      // The tail of a sentence may also be a name or a number: "Corp." or "1986."
      const bool wrapped =
          std::exchange(carried_on, goes_on || (open && TrimSpaceAfter(next).ends_with('.'))) ||
          goes_on;
      if (line.empty()) continue;
      const std::string_view slice = TakeSlice(line);
      const std::span<const uint64_t> words = ScanSlice(slice);
      if (!wrapped && line.empty() && !words.empty() && words.size() < TrimRules::kShortLineWords) {
        const uint64_t hash = HashBytes(AsBytes(words)) ^ SignsOf(slice);
        keys.push_back({LineKey::Of(hash, words.size(), !lines_.insert(hash).second,
                                    first_position_ + words_ - words.size()),
                        partitions_ + ScaleHash(hash, partitions_)});
      }
      while (!line.empty()) ScanSlice(TakeSlice(line));
    }
  }

  // Returns the hashes of its words.
  std::span<const uint64_t> ScanSlice(std::string_view slice) {
    carried_signs_ = analyzer_.Analyze(
        text_, slice, hashing_.plain() ? Analyzer::Detail::kHashes : Analyzer::Detail::kWords,
        carried_signs_);
    const std::span<const uint64_t> words = analyzer_.Hashes({0, analyzer_.size()}, hashing_);
    words_ += words.size();
    AddChunks(chunker_.Add(words));
    return words;
  }

  void AddChunks(std::span<const Chunk> chunks) {
    for (const Chunk& chunk : chunks) {
      keys.push_back({ChunkKey::Of(chunk, first_position_ + chunk.first_word),
                      chunk.anchor & (partitions_ - 1)});
    }
  }

  bool boilerplate_;
  size_t partitions_;
  WordHashing hashing_;
  SliceAnalyzer analyzer_;
  Chunker chunker_;

  // Of the document in hand.
  std::string_view text_;
  uint64_t first_position_ = 0;
  uint32_t words_ = 0;
  uint64_t carried_signs_ = 0;
  absl::flat_hash_set<uint64_t> lines_;
};

absl::Status ListRuled(const EarlierRulings& earlier, uint64_t first, size_t count,
                       std::vector<size_t>& records) {
  records.clear();
  while (earlier.rulings) {
    NK_ASSIGN_OR_RETURN(const std::optional<Ruling> ruling,
                        earlier.rulings->NextBefore(earlier.first_number + first + count));
    if (!ruling) break;
    records.push_back(ruling->record - earlier.first_number - first);
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ScanPiece(const Trimmer& trimmer, size_t piece, const TaskResources& resources) {
  const Job& job = trimmer.job();
  const size_t boxes = 2 * trimmer.partitions();
  NK_ASSIGN_OR_RETURN(const WordHashing hashing, trimmer.Hashing());
  NK_ASSIGN_OR_RETURN(TaskWriter out,
                      TaskWriter::Create(job.PathOf(kScanStage, piece), kFirstBox + boxes));
  EarlierRulings earlier;
  if (trimmer.earlier() && !job.corpus().pieces[piece].reference) {
    NK_ASSIGN_OR_RETURN(earlier, trimmer.earlier()(piece, resources.memory / 4));
  }
  ItemWriter<WideKey> keys(out, kFirstBox, boxes, resources.memory / 2);
  ItemWriter<ScannedRecord> records(out, kScannedKey, 1, resources.memory);
  std::deque<Scanner> slots;
  const auto renew = [&] {
    slots.clear();
    for (int i = 0; i < resources.workers.slots(); ++i) slots.emplace_back(trimmer, hashing);
  };
  renew();
  PieceWords total;
  uint64_t position = 0;
  const auto assign = [&](Block& block, uint64_t first, int slot) {
    total.Add(block);
    return ListRuled(earlier, first, block.size(), slots[slot].skipped);
  };
  const auto work = [&](Block& block, int slot) {
    slots[slot].Scan(block);
    return absl::OkStatus();
  };
  const auto consume = [&](Block&, int slot) {
    const Scanner& done = slots[slot];
    for (const auto& [key, box] : done.keys) keys.Add(box, key + position);
    for (const ScannedRecord& record : done.records) records.Add(0, record);
    position += done.counts.words + done.records.size();
    for (const auto field :
         {&PieceWords::unread, &PieceWords::fragments, &PieceWords::partial, &PieceWords::words})
      total.*field += done.counts.*field;
    return absl::OkStatus();
  };
  NK_RETURN_IF_ERROR(ReadPiece(job, piece, nullptr, resources, {assign, work, consume, renew}));
  NK_RETURN_IF_ERROR(keys.Finish());
  NK_RETURN_IF_ERROR(records.Finish());
  NK_RETURN_IF_ERROR(WriteOne(out, kFiguresKey, total));
  return out.Commit();
}

}  // namespace nearkin
