#include "query/essays/stored/check_codec.h"

#include <array>
#include <concepts>
#include <type_traits>

#include "core/base/bytes.h"
#include "indexer/input/streams/source.h"

namespace nearkin {
namespace {

constexpr uint64_t kFormat = 1;

// Enumerators are stored by number, so a new one goes at the end.
template <auto kLast, int kNumber>
constexpr int CountUpTo() {
  static_assert(static_cast<int>(kLast) == kNumber);
  return kNumber + 1;
}
constexpr int CountOf(Origin) { return CountUpTo<Origin::kReading, 3>(); }
constexpr int CountOf(Standing) { return CountUpTo<Standing::kCover, 8>(); }
constexpr int CountOf(ReadStatus) { return CountUpTo<ReadStatus::kUnread, 2>(); }
constexpr int CountOf(PassageKind) { return CountUpTo<PassageKind::kTranslated, 5>(); }
constexpr int CountOf(AuthorBasis) { return CountUpTo<AuthorBasis::kTeacher, 5>(); }
constexpr int CountOf(Structure::Part::Kind) {
  return CountUpTo<Structure::Part::Kind::kPictureOfText, 6>();
}

template <typename T, typename Plain>
concept Is = std::same_as<std::remove_const_t<T>, Plain>;

// Each gives the members of one struct to a Writer or a Reader.
void List(Is<CheckedText> auto& x, auto& code) {
  code(x.origin, x.id, x.author, x.label, x.text, x.page_starts, x.sha256, x.file, x.file_hash,
       x.recognized);
}
void List(Is<Flag> auto& x, auto& code) { code(x.kind, x.message, x.places, x.hidden); }
void List(Is<Stretch> auto& x, auto& code) { code(x.span, x.standing); }
void List(Is<MatchedPassage> auto& x, auto& code) {
  code(x.a, x.b, x.a_words, x.b_words, x.kind, x.standing, x.counted_words, x.a_shared, x.b_shared,
       x.a_changed);
}
void List(Is<SentencePair> auto& x, auto& code) { code(x.a, x.b, x.cosine); }
void List(Is<MatchedLead> auto& x, auto& code) {
  code(x.a, x.b, x.a_words, x.b_words, x.kind, x.sentences, x.excuse);
}
void List(Is<SourceMatch> auto& x, auto& code) {
  code(x.text, x.counted_words, x.score, x.evidence, x.jaccard, x.cosine, x.passages, x.leads,
       x.meaning_words);
}
void List(Is<Dismissal> auto& x, auto& code) {
  code(x.source, x.places, x.words, x.reason, x.reviewer, x.date, x.decision);
}
void List(Is<WordCounts> auto& x, auto& code) {
  code(x.total, x.in_template, x.bibliography, x.cover, x.quoted, x.common, x.reading, x.own,
       x.dismissed, x.counted);
}
void List(Is<MeaningShare> auto& x, auto& code) { code(x.words, x.stretches); }
void List(Is<Structure::Part> auto& x, auto& code) { code(x.kind, x.span); }
void List(Is<Structure::Quotation> auto& x, auto& code) { code(x.span, x.block, x.cited); }
void List(Is<Structure> auto& x, auto& code) { code(x.parts, x.quotations); }
void List(Is<Author> auto& x, auto& code) {
  code(x.name, x.ids, x.names, x.namesakes, x.lasting_ids, x.basis, x.doubt, x.number);
}
void List(Is<Submission> auto& x, auto& code) {
  code(x.status, x.reason, x.score, x.words, x.recognized_words, x.stretches, x.meaning, x.flags,
       x.dismissals, x.structure, x.sources, x.author);
}
void List(Is<LinkedGroup::Link> auto& x, auto& code) {
  code(x.a, x.b, x.evidence, x.score, x.counted_words);
}
void List(Is<LinkedGroup> auto& x, auto& code) { code(x.members, x.links); }
void List(Is<SameAuthor> auto& x, auto& code) { code(x.members, x.basis); }
void List(Is<SharedMetadata> auto& x, auto& code) { code(x.author, x.members); }
void List(Is<Setting> auto& x, auto& code) { code(x.name, x.value, x.has_paths); }
void List(Is<TextOptions> auto& x, auto& code) { code(x.shingle, x.chars, x.symbols); }
void List(Is<CheckResult> auto& x, auto& code) {
  code(x.settings, x.text_options, x.texts, x.submissions, x.groups, x.same_authors, x.notes,
       x.shared_metadata);
}

struct Writer {
  void operator()(const auto&... members) {
    PutVarint(out, sizeof...(members));
    (Put(members), ...);
  }

  void Put(const std::string& text) { PutString(out, text); }
  void Put(const Span& span) {
    PutVarint(out, span.begin);
    PutVarint(out, span.end);
  }
  template <typename T>
  void Put(const std::vector<T>& items) {
    PutVarint(out, items.size());
    for (const T& item : items) Put(item);
  }
  template <typename T>
  void Put(const std::optional<T>& item) {
    PutVarint(out, item.has_value());
    if (item) Put(*item);
  }
  template <typename T>
  void Put(const T& value) {
    if constexpr (std::is_class_v<T>) {
      List(value, *this);
    } else if constexpr (std::floating_point<T>) {
      PutFixed(out, value);
    } else {
      PutVarint(out, static_cast<uint64_t>(value));
    }
  }

  std::string out;
};

struct Reader {
  void operator()(auto&... members) {
    const uint64_t stored = in.Varint();
    known &= stored <= sizeof...(members);
    uint64_t place = 0;
    ((place++ < stored ? Get(members) : void()), ...);
  }

  void Get(std::string& text) { text = in.String(); }
  void Get(Span& span) {
    Get(span.begin);
    Get(span.end);
  }
  template <typename T>
  void Get(std::vector<T>& items) {
    for (uint64_t left = in.Varint(); left > 0 && in.ok(); --left) Get(items.emplace_back());
  }
  template <typename T>
  void Get(std::optional<T>& item) {
    if (in.Varint() != 0) Get(item.emplace());
  }
  template <typename T>
  void Get(T& value) {
    if constexpr (std::is_class_v<T>) {
      List(value, *this);
    } else if constexpr (std::floating_point<T>) {
      value = in.Fixed<T>();
    } else {
      const uint64_t number = in.Varint();
      if constexpr (std::is_enum_v<T>) known &= number < static_cast<uint64_t>(CountOf(T{}));
      if (known) value = static_cast<T>(number);
    }
  }

  ByteReader in;
  bool known = true;  // Nothing in it is from a later version.
};

}  // namespace

std::string EncodeCheck(const CheckResult& result) {
  Writer writer;
  writer.Put(kFormat);
  writer.Put(result);
  Buffer<char> frame;
  Compressor().Append(Compression::kZstd, writer.out, frame);
  return std::string(View(frame));
}

absl::StatusOr<CheckResult> DecodeCheck(std::string_view bytes) {
  const std::unique_ptr<Source> source = Source::Decompress(Source::Of(bytes));
  std::string plain;
  std::array<char, 64 << 10> piece;
  while (const size_t size = source->Read(piece)) plain.append(piece.data(), size);
  const absl::Status damaged = Damaged("a stored check is damaged. Restore a backup.");
  if (!source->status().ok() || source->compression() != Compression::kZstd) return damaged;

  Reader reader = {ByteReader(plain)};
  CheckResult result;
  reader.known = reader.in.Varint() == kFormat;
  reader.Get(result);
  if (!reader.known) return BadInput("a newer nearkin stored this check. Run that one.");
  if (!reader.in.ok() || !reader.in.done()) return damaged;
  return result;
}

}  // namespace nearkin
