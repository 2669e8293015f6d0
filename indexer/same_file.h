// Tells a file that was indexed before, although its format is now read better or otherwise.
#pragma once

#include <cstdint>
#include <string_view>

namespace nearkin {

struct Document;

// The hash of the file's bytes, if a reader of formatted files gave the text. Otherwise 0.
uint64_t FileHash(const Document& document);

enum class Readings {
  kOfTwoFiles,
  kPerhapsOfOne,  // Either the reader has changed, or the file has.
  kOfOne,         // Or it has only grown: the new text has every letter of the stored one.
};

// For a stored text that has no such hash. `text` was just read from a file of the same name.
Readings CompareReadings(std::string_view name, std::string_view stored, std::string_view text);

}  // namespace nearkin
