// What a submission's own matches say about where each of its words is from.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "query/essays/check/close_wording.h"
#include "query/essays/check/prepared_submission.h"

namespace nearkin {

// The later of two wins.
enum class WordOrigin : uint8_t {
  kUnknown,
  kCopy,      // In a stretch of `circle_words` that another student or an indexed text has.
  kLongCopy,  // In a long one.
  kSupplied,
  kReading,
};

// A match, and where its wording is close.
struct CloseMatch {
  CloseMatch(const Wording& wording, const PairMatch& match, const ScoringModel& model);

  bool is_long(size_t passage, size_t stretch) const {
    return lengths[passage][stretch] >= long_from;
  }

  const PairMatch* match;
  std::vector<CloseWording> passages;  // One for each of the match's.
  // For each stretch of each passage, the length of its shared words.
  std::vector<std::vector<float>> lengths;
  float long_from;  // The length from which a stretch is long. All are, if together they are long.
  bool whole = false;        // The two are one text.
  bool own_numbers = false;  // Classmates, with several different numbers in the same places.
};

// Both are by word.
struct Trace {
  std::vector<WordOrigin> origins;
  std::vector<uint32_t> archived_copies;  // The indexed texts that have it in a copy.
};

// `in_reading` is 1 for each word that begins five which a reading has. Outside texts are numbered
// from `first_outside`.
Trace TraceOrigins(const Wording& wording, std::span<const PairMatch> matches, size_t first_outside,
                   std::span<const uint8_t> in_reading, const ScoringModel& model);

}  // namespace nearkin
