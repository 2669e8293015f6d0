// What the stages tell one another about single documents. Texts are views into the encoded bytes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/bytes.h"
#include "core/text/span.h"
#include "indexer/output/edits.h"
#include "query/corpus/trim/passage_in_context.h"

namespace nearkin {

// Some words of a document, as the input has it.
struct PassagePlace {
  static PassagePlace Decode(ByteReader& in);
  void Encode(std::string& out) const;

  std::string_view id;
  std::string_view file;
  uint64_t line = 0;
  Span span{};  // In code points.
};

// To the piece that holds `words` words from `position` on.
struct Question {
  enum class Kind : uint8_t {
    kConfirm,  // Are they `spelling`?
    kPlace,    // Where are they? `uses` cuts name them, and the answer is to bear `serial`.
  };

  static Question Decode(std::string_view bytes);
  void Encode(std::string& out) const;

  Kind kind = Kind::kConfirm;
  uint64_t position = 0;
  uint32_t words = 0;
  std::string_view spelling;
  uint64_t serial = 0;
  uint64_t uses = 0;
};

// A piece asks for each place once, and its cuts name the answer by its serial. After so many
// places it forgets them all, so only that many answers need be held.
inline constexpr uint64_t kRememberedPlaces = 1 << 15;

// A cut that waits for the place of its kept words.
struct PendingCut {
  static PendingCut Decode(std::string_view bytes);
  void Encode(std::string& out) const;

  PassagePlace place;
  uint32_t words = 0;
  uint64_t serial = 0;
  bool boilerplate = false;
  bool loop = false;
  std::string_view context;  // For a sample of the cuts, an encoded PassageInContext.
};

// What becomes of a record that is not kept as it is.
struct RecordFate {
  enum class Kind : uint8_t { kTrimmed, kEmptied, kUnread };

  static RecordFate Decode(std::string_view bytes);
  // The first two members alone.
  static std::pair<uint64_t, Kind> Head(std::string_view bytes);
  void Encode(std::string& out) const;

  uint64_t record = 0;
  Kind kind = Kind::kTrimmed;
  uint32_t checksum = 0;  // Of the text that the cuts are for.
  std::vector<TextCut> cuts;
};

uint32_t TextChecksum(std::string_view text);

// Of a piece.
struct CutFigures {
  uint64_t trimmed = 0;     // Documents that lose some of their words.
  uint64_t emptied = 0;     // Those that lose all.
  uint64_t uneditable = 0;  // Those with repeated words, in a format that cannot be edited.
  uint64_t repeated_words = 0;
  uint64_t cut_words = 0;
  uint64_t boilerplate_words = 0;  // Of the cut words.
  uint64_t cut_bytes = 0;
  uint64_t cuts = 0;
};

// A kept passage, and how often it is cut elsewhere.
struct CommonPassage {
  static constexpr size_t kListed = 40;

  static CommonPassage Decode(std::string_view bytes);
  void Encode(std::string& out) const;
  bool Outranks(const CommonPassage& other) const {
    return std::pair(cuts, words) > std::pair(other.cuts, other.words);
  }

  uint64_t cuts = 0;
  uint32_t words = 0;
  std::string place;  // An encoded PassagePlace.
  PassageInContext text;
};

// Whether `passage` would stay in `commonest`, which is in order of rank and then of arrival.
bool IsAmongCommonest(const CommonPassage& passage, const std::vector<CommonPassage>& commonest);
void AddToCommonest(CommonPassage passage, std::vector<CommonPassage>& commonest);

}  // namespace nearkin
