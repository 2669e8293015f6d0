// The keys of the database. Numbers are big-endian, so keys sort as they do.
//
//   'd' number(4)                    a document's record
//   's' segment(8) table(1) page(4)  a page of a posting table
//   's' segment(8) 0xFB page(4)      a page of sketches, if the index has vectors
//   's' segment(8) 0xFC page(4)      a page of crowds, if the segment has any
//   's' segment(8) 0xFD page(4)      a page of the phrase filter, if the segment has one
//   's' segment(8) 0xFE page(4)      a page of signatures
//   's' segment(8) 0xFF 0(4)         the manifest of the commit that wrote the segment
//
// Every commit's keys lie beyond all earlier ones of their kind, so files never overlap, and the
// last key of all holds the current manifest.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/bytes.h"
#include "storage/index/manifest.h"

namespace nearkin {

inline constexpr uint8_t kSketchPart = 0xFB;
inline constexpr uint8_t kCrowdPart = 0xFC;
inline constexpr uint8_t kPhrasePart = 0xFD;
inline constexpr uint8_t kSignaturePart = 0xFE;
inline constexpr uint8_t kManifestPart = 0xFF;

inline std::string DocumentKey(DocumentNumber number) {
  std::string key = "d";
  PutFixed(key, __builtin_bswap32(number));
  return key;
}

inline std::string SegmentKey(uint64_t segment, uint8_t part, uint32_t page = 0) {
  std::string key = "s";
  PutFixed(key, __builtin_bswap64(segment));
  PutFixed(key, part);
  PutFixed(key, __builtin_bswap32(page));
  return key;
}

inline std::optional<DocumentNumber> NumberOfKey(std::string_view key) {
  if (key.size() != 5 || key[0] != 'd') return std::nullopt;
  return __builtin_bswap32(LoadFixed<uint32_t>(&key[1]));
}

inline std::optional<uint64_t> SegmentOfKey(std::string_view key) {
  if (key.size() != 14 || key[0] != 's') return std::nullopt;
  return __builtin_bswap64(LoadFixed<uint64_t>(&key[1]));
}

}  // namespace nearkin
