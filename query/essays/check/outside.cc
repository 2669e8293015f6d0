#include "query/essays/check/outside.h"

#include <algorithm>
#include <iterator>

#include "core/base/hash.h"
#include "indexer/input/reader.h"
#include "query/essays/check/submissions.h"
#include "storage/index/snapshot.h"

namespace nearkin {
namespace {

// An index with less than this much text for each word submitted is read through: the passage
// table would name most of its documents anyway.
constexpr uint64_t kScanBytesPerWord = 400;
// A loose fingerprint in more documents than this is a set phrase.
constexpr size_t kMostLooseHolders = 32;
constexpr size_t kDocumentsPerTask = 64;

// Finds the submissions' phrases in one text after another.
class Scanner {
 public:
  explicit Scanner(const ClassSearch& search)
      : search_(&search), analyzer_({.symbols = search.text.symbols}) {}

  // The new last element of `found`, or null if the text holds none.
  OutsideText* Scan(std::string_view text) {
    analyzer_.Analyze(text, Analyzer::Detail::kWords);
    for (std::vector<uint32_t>& phrases : held_) phrases.clear();
    ScanExact();
    keys_.clear();
    for (const Fingerprint& print : fingerprinter_.Loose(analyzer_, false))
      keys_.push_back(print.key);
    Hold(kLoose, keys_);
    if (held_[kFiveWords].empty() && held_[kLoose].empty()) return nullptr;
    for (std::vector<uint32_t>& phrases : held_) {
      std::ranges::sort(phrases);
      phrases.erase(std::unique(phrases.begin(), phrases.end()), phrases.end());
    }
    return &found.emplace_back(OutsideText{.phrases = held_});
  }

  void Scan(DocumentNumber number, const StoredRecord& record, std::string_view text) {
    if (OutsideText* outside = Scan(text)) DescribeIndexed(number, record, *outside);
  }

  absl::Status MoveTo(std::vector<OutsideText>& all) {
    std::ranges::move(found, std::back_inserter(all));
    found.clear();
    return absl::OkStatus();
  }

  std::vector<OutsideText> found;

 private:
  // Leaves each key's phrase in `phrases_`.
  void Hold(PhraseKind kind, std::span<const uint64_t> keys) {
    search_->tables[kind].Find(keys, phrases_, scratch_);
    std::ranges::remove_copy(phrases_, std::back_inserter(held_[kind]), PhraseTable::kNone);
  }

  void ScanExact() {
    constexpr size_t kFive = kPhraseWords[kFiveWords];
    constexpr size_t kTwelve = kPhraseWords[kTwelveWords];
    std::span<const uint64_t> words = analyzer_.words();
    std::span<const uint64_t> fives = analyzer_.shingles();
    if (!search_->template_text.empty()) {
      const std::vector<uint8_t> covered = search_->template_text.Cover(words);
      kept_.clear();
      for (size_t i = 0; i < words.size(); ++i) {
        if (!covered[i]) kept_.push_back(words[i]);
      }
      words = kept_;
      Shingle(words, kFive, fives_);
      fives = fives_;
    }
    static_assert(TextOptions{}.shingle == kFive);
    Hold(kFiveWords, fives);
    keys_.clear();
    size_t streak = 0;
    for (size_t i = 0; i < fives.size(); ++i) {
      streak = phrases_[i] != PhraseTable::kNone ? streak + 1 : 0;
      if (streak <= kTwelve - kFive) continue;
      Shingle(words.subspan(i + kFive - kTwelve, kTwelve), kTwelve, twelve_);
      keys_.push_back(twelve_[0]);
    }
    Hold(kTwelveWords, keys_);
  }

  const ClassSearch* search_;
  Analyzer analyzer_;
  Fingerprinter fingerprinter_;
  HeldPhrases held_;
  std::vector<uint64_t> kept_;
  std::vector<uint64_t> keys_;
  std::vector<uint32_t> phrases_;
  std::vector<uint8_t> scratch_;
  Buffer<uint64_t> fives_;
  Buffer<uint64_t> twelve_;
};

std::vector<Scanner> MakeScanners(const ClassSearch& search) {
  std::vector<Scanner> scanners;
  while (std::ssize(scanners) < search.workers.slots()) scanners.emplace_back(search);
  return scanners;
}

// The documents that the passage table names for any submission, ascending.
absl::StatusOr<std::vector<DocumentNumber>> LookUp(const ClassSearch& search,
                                                   const Snapshot& index) {
  std::vector<std::vector<bool>> named(search.workers.slots());
  NK_RETURN_IF_ERROR(search.workers.ForEach(search.submissions.size(), [&](size_t i, int slot) {
    std::vector<uint64_t> loose;
    for (const Fingerprint& print : search.submissions[i].loose) loose.push_back(print.key);
    std::vector<Hit> hits;
    NK_RETURN_IF_ERROR(index.Lookup(Table::kPassages, search.submissions[i].exact, hits));
    NK_RETURN_IF_ERROR(index.Lookup(Table::kPassages, loose, hits, kMostLooseHolders));
    named[slot].resize(index.next_number());
    for (const Hit& hit : hits) named[slot][hit.number] = true;
    return absl::OkStatus();
  }));
  std::vector<DocumentNumber> numbers;
  for (DocumentNumber number = 0; number < index.next_number(); ++number) {
    const auto has = [&](const std::vector<bool>& set) { return !set.empty() && set[number]; };
    if (std::ranges::any_of(named, has)) numbers.push_back(number);
  }
  return numbers;
}

}  // namespace

void DescribeIndexed(uint32_t number, const StoredRecord& record, OutsideText& outside) {
  outside.author = DecodeAuthor(record.author);
  outside.text = {.origin = Origin::kIndex,
                  .id = std::string(record.id),
                  .author = outside.author.name,
                  .label = std::string(record.label),
                  .file_hash = record.file_hash};
  outside.number = number;
  outside.text_hash = record.text_hash;
}

absl::StatusOr<uint64_t> ScanGiven(const ClassSearch& search, Origin origin,
                                   std::span<const Input> inputs, const InputOptions& input,
                                   std::vector<OutsideText>& found) {
  std::vector<Scanner> scanners = MakeScanners(search);
  std::atomic<uint64_t> count = 0;
  NK_RETURN_IF_ERROR(ReadDocuments(
      "reading sources", inputs, input, search.workers, search.observer,
      [&](const Document& document, int slot) {
        ++count;
        OutsideText* outside = scanners[slot].Scan(document.text);
        if (outside == nullptr && search.by_meaning) outside = &scanners[slot].found.emplace_back();
        if (outside != nullptr) {
          outside->text = {.origin = origin,
                           .id = std::string(document.id),
                           .text = std::string(document.text),
                           .sha256 = Sha256(document.raw)};
          if (document.layout) {
            outside->text.page_starts = document.layout->page_starts;
            outside->text.recognized = document.layout->recognized;
          }
          outside->text_hash = HashBytes(document.text);
        }
        return absl::OkStatus();
      },
      [&](int slot) { return scanners[slot].MoveTo(found); }));
  return count.load();
}

absl::Status ScanIndex(const ClassSearch& search, const Snapshot& index,
                       std::vector<OutsideText>& found) {
  std::vector<Scanner> scanners = MakeScanners(search);
  const auto flush = [&](int slot) { return scanners[slot].MoveTo(found); };
  uint64_t words = 0;
  for (const PreparedSubmission& submission : search.submissions)
    words += submission.wording.size();
  if (index.text_bytes() < kScanBytesPerWord * words) {
    search.observer.Begin("searching the index", index.text_bytes(), Observer::Unit::kBytes);
    return index.ForEachDocument(
        search.workers, search.observer,
        [&](DocumentNumber number, const StoredRecord& record, std::string_view text, int slot) {
          scanners[slot].Scan(number, record, text);
          return absl::OkStatus();
        },
        flush);
  }

  NK_ASSIGN_OR_RETURN(const std::vector<DocumentNumber> numbers, LookUp(search, index));
  search.observer.Begin("searching the index", numbers.size(), Observer::Unit::kItems);
  std::span<const DocumentNumber> rest = numbers;
  std::vector<std::span<const DocumentNumber>> tasks(scanners.size());
  return search.workers.Pipeline(
      [&](int slot) -> absl::StatusOr<bool> {
        tasks[slot] = rest.first(std::min(rest.size(), kDocumentsPerTask));
        rest = rest.subspan(tasks[slot].size());
        return !tasks[slot].empty();
      },
      [&](int slot) {
        DocumentReader reader(index);
        for (const DocumentNumber number : tasks[slot]) {
          NK_RETURN_IF_ERROR(reader.Read(number));
          NK_ASSIGN_OR_RETURN(const std::string_view text, reader.Text());
          scanners[slot].Scan(number, reader.record(), text);
        }
        search.observer.Advance(tasks[slot].size());
        return absl::OkStatus();
      },
      flush);
}

}  // namespace nearkin
