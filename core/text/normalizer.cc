#include "core/text/normalizer.h"

#include <absl/container/flat_hash_map.h>
#include <unicode/brkiter.h>
#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <stdexcept>

#include "core/base/bytes.h"
#include "core/base/hash.h"
#include "core/text/characters.h"
#include "core/text/kernels.h"
#include "core/text/span.h"
#include "core/text/unicode_rules.h"

namespace nearkin {
namespace {

// A table entry holds up to six bytes, for a character of at least two.
constexpr size_t kMostGrowth = 3;
// ICU sorts the marks on one base in quadratic time. No language puts this many bytes on one.
constexpr size_t kLongestCluster = 1024;
constexpr size_t kKnownRunBytes = 4 << 20;
constexpr uint64_t kHighBits = 0x8080808080808080;

[[gnu::always_inline]] inline int32_t NextCodePoint(std::string_view text, size_t& at) {
  UChar32 c = 0;
  U8_NEXT(text.data(), at, text.size(), c);
  return c < 0 ? ' ' : c;
}

void ThrowIfFailed(UErrorCode error) {
  if (U_FAILURE(error)) throw std::runtime_error(std::string("ICU: ") + u_errorName(error));
}

}  // namespace

struct Normalizer::Icu {
  Icu() {
    UErrorCode error = U_ZERO_ERROR;
    normalizer = icu::Normalizer2::getNFKCCasefoldInstance(error);
    ThrowIfFailed(error);
  }

  // Made on first use: loading the rules takes longer than a small job.
  icu::BreakIterator& Breaker() {
    if (!breaker) {
      UErrorCode error = U_ZERO_ERROR;
      breaker.reset(icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), error));
      ThrowIfFailed(error);
    }
    return *breaker;
  }

  const icu::Normalizer2* normalizer;
  std::unique_ptr<icu::BreakIterator> breaker;
  std::u16string run;
  std::vector<size_t> run_origins;
  std::vector<Entry> run_entries;
  // ICU's dictionaries are slow, and names and set phrases come again and again.
  absl::flat_hash_map<uint64_t, Span> known_runs;  // By hash; places in known_folded.
  std::string known_folded;
};

Normalizer::Normalizer(bool symbols)
    : symbols_(symbols), icu_(std::make_unique<Icu>()), pages_(0x110000 >> kPageBits) {}
Normalizer::Normalizer(Normalizer&&) noexcept = default;
Normalizer::~Normalizer() = default;

std::string_view Normalizer::Fold(std::string_view text, bool track_origins) {
  track_origins_ = track_origins;
  size_ = 0;
  folded_.clear();
  origins_.clear();
  folded_.resize(kMostGrowth * text.size() + kKernelPadding);
  if (track_origins) origins_.resize(folded_.size());
  FoldRange(text, 0, /*split_by_dictionary=*/true);
  std::memset(&folded_[size_], ' ', kKernelPadding);
  if (track_origins) origins_[size_] = text.size();
  return {folded_.data(), size_};
}

inline const Normalizer::Entry& Normalizer::Find(int32_t c) {
  if (const Page* page = pages_[c >> kPageBits].get()) [[likely]] {
    const Entry& entry = (*page)[c % page->size()];
    if (entry.kind != Kind::kUnknown) return entry;
  }
  return Learn(c);
}

const Normalizer::Entry& Normalizer::Learn(int32_t c) {
  const icu::Normalizer2& normalizer = *icu_->normalizer;
  const UChar32 known = IsAfterUnicode15(c) ? ' ' : c;
  const icu::UnicodeString character(known);
  UErrorCode error = U_ZERO_ERROR;
  const icu::UnicodeString normal = normalizer.normalize(character, error);
  const bool inert = normalizer.spanQuickCheckYes(character, error) == character.length();
  std::string utf8;
  std::string folded;
  AppendFolded(character.toUTF8String(utf8), folded);

  Entry entry{};
  entry.dictionary = NeedsDictionary(known) && !folded.empty();
  entry.boundary_before = normalizer.hasBoundaryBefore(known);
  if (folded.empty()) {
    entry.kind = Kind::kIgnorable;
  } else if (folded.size() > entry.bytes.size() || !(entry.boundary_before || inert)) {
    entry.kind = Kind::kComplex;
  } else {
    entry.kind = entry.boundary_before ? Kind::kStarter : Kind::kMark;
    entry.size = folded.copy(entry.bytes.data(), entry.bytes.size());
    entry.combining_class = normalizer.getCombiningClass(normal.char32At(normal.length() - 1));
  }
  std::unique_ptr<Page>& page = pages_[c >> kPageBits];
  if (!page) page = std::make_unique<Page>();
  return (*page)[c % page->size()] = entry;
}

void Normalizer::AppendFolded(std::string_view text, std::string& out) const {
  std::string normal;
  icu::StringByteSink<std::string> sink(&normal);
  UErrorCode error = U_ZERO_ERROR;
  icu_->normalizer->normalizeUTF8(0, {text.data(), static_cast<int32_t>(text.size())}, sink,
                                  nullptr, error);
  ThrowIfFailed(error);
  for (size_t at = 0; at < normal.size();) {
    const size_t begin = at;
    const char32_t c = FoldLookAlike(NextCodePoint(normal, at));
    if (c < 0x80) {  // FindWords sorts ASCII out.
      out += static_cast<char>(c);
      continue;
    }
    const CharacterRole role = RoleOf(c, symbols_);
    if (role == CharacterRole::kSeparator) {
      out += ' ';
      continue;
    }
    if (role == CharacterRole::kSingleWord) out += kWordBreak;
    out.append(normal, begin, at - begin);
    if (role == CharacterRole::kSingleWord) out += kWordBreak;
  }
}

// The common case of every alphabet, with as few branches as can be: spaces and letters of two
// bytes alternate unpredictably, so one path takes both.
inline void Normalizer::FoldStarters(std::string_view text, size_t& next, size_t& next_size) {
  const std::unique_ptr<Page>* const pages = pages_.data();
  char* const out = folded_.data();
  size_t at = next;
  size_t size = next_size;
  while (at + 8 <= text.size()) {
    const auto bytes = LoadFixed<uint64_t>(&text[at]);
    if ((bytes & kHighBits) == 0) break;
    uint32_t c = 0;
    size_t length = 3;
    if ((bytes & 0xC0C0F0) == 0x8080E0) {
      c = (bytes & 0x0F) << 12 | (bytes >> 2 & 0xFC0) | (bytes >> 16 & 0x3F);
      if (c < 0x800) break;
    } else {
      const uint32_t wide = -static_cast<uint32_t>(bytes >> 7 & 1);
      const uint32_t two = (bytes & 0x1F) << 6 | (bytes >> 8 & 0x3F);
      if (wide & (((bytes & 0xC0E0) ^ 0x80C0) | (two < 0x80))) break;
      c = (wide & two) | (~wide & bytes & 0x7F);
      length = 1 + (wide & 1);
    }
    const Page* const page = pages[c >> kPageBits].get();
    if (page == nullptr) break;
    const Entry& entry = (*page)[c % page->size()];
    if (entry.kind != Kind::kStarter || entry.dictionary) break;
    // The last one is left to the caller, who must know it if a mark follows.
    next = at;
    next_size = size;
    std::memcpy(out + size, &entry, sizeof entry);
    size += entry.size;
    at += length;
  }
}

void Normalizer::FoldRange(std::string_view text, size_t at, bool split_by_dictionary) {
  // Locals, because a store through char* could change any member.
  char* out = folded_.data();
  size_t size = size_;
  // The last place, in the text and the output, that later characters cannot reach back across.
  size_t cluster_at = at;
  size_t cluster_size = size;
  uint8_t last_class = 0;
  while (at < text.size()) {
    if (at + 8 <= text.size() && (LoadFixed<uint64_t>(&text[at]) & kHighBits) == 0) {
      const size_t count = LowerAscii(text.substr(at), !symbols_, out + size);
      if (track_origins_) std::iota(&origins_[size], &origins_[size + count], at);
      at += count;
      size += count;
      cluster_at = at - 1;
      cluster_size = size - 1;
      last_class = 0;
      continue;
    }
    if (!track_origins_ && split_by_dictionary) FoldStarters(text, at, size);
    const size_t begin = at;
    const Entry& entry = Find(NextCodePoint(text, at));
    if (entry.boundary_before) {
      cluster_at = begin;
      cluster_size = size;
    }
    const bool by_dictionary = entry.dictionary && split_by_dictionary;
    if (!by_dictionary && entry.FoldsAfter(last_class)) [[likely]] {
      std::memcpy(out + size, &entry, sizeof entry);
      if (track_origins_) std::fill_n(&origins_[size], entry.size, cluster_at);
      size += entry.size;
      last_class = entry.combining_class;
      continue;
    }
    size_ = by_dictionary ? size : cluster_size;
    at = by_dictionary ? FoldByDictionary(text, begin)
                       : FoldWithIcu(text, cluster_at, at, split_by_dictionary);
    out = folded_.data();
    cluster_at = at;
    cluster_size = size = size_;
    last_class = 0;
  }
  size_ = size;
}

size_t Normalizer::FoldWithIcu(std::string_view text, size_t at, size_t at_least,
                               bool split_by_dictionary) {
  size_t end = at_least;
  for (size_t next = end; next < text.size() && next - at < kLongestCluster; end = next) {
    const Entry& entry = Find(NextCodePoint(text, next));
    if (entry.boundary_before || (entry.dictionary && split_by_dictionary)) break;
  }
  std::string folded;
  // A later character is a boundary, so only the first can be one.
  size_t rest = at;
  const bool later = IsAfterUnicode15(NextCodePoint(text, rest));
  if (later) folded.push_back(' ');
  const size_t begin = later ? rest : at;
  AppendFolded(text.substr(begin, end - begin), folded);
  Emit(folded, at);
  return end;
}

size_t Normalizer::FoldByDictionary(std::string_view text, size_t at) {
  // Invisible characters are left out, so that they cannot change the split.
  std::u16string& run = icu_->run;
  std::vector<size_t>& origins = icu_->run_origins;
  std::vector<Entry>& entries = icu_->run_entries;
  run.clear();
  origins.clear();
  entries.clear();
  size_t end = at;
  for (size_t next = at; next < text.size(); end = next) {
    const int32_t c = NextCodePoint(text, next);
    const Entry& entry = Find(c);
    if (entry.kind == Kind::kIgnorable) continue;
    if (!entry.dictionary) break;
    origins.push_back(end);
    entries.push_back(entry);
    run.push_back(static_cast<char16_t>(c));  // All are in the first plane.
  }
  origins.push_back(end);

  const uint64_t hash = HashBytes(AsBytes(run));
  std::string& known = icu_->known_folded;
  if (const auto found = icu_->known_runs.find(hash);
      found != icu_->known_runs.end() && !track_origins_) {
    Emit(std::string_view(known).substr(found->second.begin, found->second.size()), at);
    return end;
  }
  const size_t start = size_;
  FoldRun(text);
  if (known.size() > kKnownRunBytes) {
    icu_->known_runs.clear();
    known.clear();
  }
  const auto place = static_cast<uint32_t>(known.size());
  icu_->known_runs[hash] = {
      place, static_cast<uint32_t>(known.append(&folded_[start], size_ - start).size())};
  return end;
}

void Normalizer::FoldRun(std::string_view text) {
  const std::u16string& run = icu_->run;
  const std::vector<size_t>& origins = icu_->run_origins;
  icu::BreakIterator& breaker = icu_->Breaker();
  UErrorCode error = U_ZERO_ERROR;
  UText view = UTEXT_INITIALIZER;
  breaker.setText(utext_openUChars(&view, run.data(), std::ssize(run), &error), error);
  utext_close(&view);
  ThrowIfFailed(error);
  Emit({&kWordBreak, 1}, origins[0]);
  for (int32_t begin = 0, next = breaker.next(); next > 0; begin = next, next = breaker.next()) {
    if (track_origins_ || !FoldEntries(std::span(icu_->run_entries).subspan(begin, next - begin))) {
      FoldRange(text.substr(0, origins[next]), origins[begin], /*split_by_dictionary=*/false);
    }
    Emit({&kWordBreak, 1}, origins[next]);
  }
}

bool Normalizer::FoldEntries(std::span<const Entry> entries) {
  char* out = &folded_[size_];
  uint8_t last_class = 0;
  bool plain = true;
  for (const Entry& entry : entries) {
    plain &= entry.FoldsAfter(last_class);
    std::memcpy(out, &entry, sizeof entry);
    out += entry.size;
    last_class = entry.combining_class;
  }
  if (plain) size_ = out - folded_.data();
  return plain;
}

inline void Normalizer::Emit(std::string_view bytes, size_t origin) {
  folded_.resize(folded_.size() + bytes.size());
  bytes.copy(&folded_[size_], bytes.size());
  if (track_origins_) {
    origins_.resize(folded_.size());
    std::fill_n(&origins_[size_], bytes.size(), origin);
  }
  size_ += bytes.size();
}

}  // namespace nearkin
