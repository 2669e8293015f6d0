#include <utility>

#include "indexer/input/formats/compound_file.h"
#include "indexer/input/formats/picture.h"

namespace nearkin {

// Each record is its type, its size and its fields.
uint32_t CountMetafileLines(std::string_view bytes) {
  constexpr uint32_t kTextRecord = 84, kLeastLines = 3;
  constexpr size_t kBaselineAt = 40, kLengthAt = 44;
  constexpr uint64_t kLeastLetters = 55;  // A row of a table or of labels seldom has so many.
  if (NumberAt(bytes, 0, 4) != 1 || BytesAt(bytes, 40, 4) != " EMF") return 0;
  uint32_t lines = 0, baseline = 0;
  uint64_t letters = 0;
  for (size_t size; (size = NumberAt(bytes, 4, 4)) >= 8; bytes = BytesAt(bytes, size)) {
    if (NumberAt(bytes, 0, 4) != kTextRecord) continue;
    const uint32_t y = NumberAt(bytes, kBaselineAt, 4);
    if (std::exchange(baseline, y) != y) letters = 0;
    const bool was_short = letters < kLeastLetters;
    letters += NumberAt(bytes, kLengthAt, 4);
    lines += was_short && letters >= kLeastLetters;
  }
  return lines >= kLeastLines ? lines : 0;
}

}  // namespace nearkin
