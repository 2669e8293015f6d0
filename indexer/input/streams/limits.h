// How much input is read. docs/inputs.md states the same figures.
#pragma once

#include <cstddef>
#include <cstdint>

namespace nearkin {

// A block of about this size stays in a core's own cache from read() to the analyzer.
inline constexpr size_t kBlockBytes = 512 << 10;

// One document's file or one record, after decompression. Room for a 100 MB text, while a few of
// them at once still fit in 1 GiB.
inline constexpr size_t kMaxInputBytes = size_t{128} << 20;

// HTML and Markdown are parsed into trees many times their size.
inline constexpr size_t kMaxMarkupBytes = size_t{16} << 20;
inline constexpr size_t kMaxTreeBytes = size_t{320} << 20;
// The markup that is unpacked from one DOCX, ODT or EPUB, and the files in it.
inline constexpr size_t kMaxPackageBytes = size_t{32} << 20;
inline constexpr size_t kMaxPackageParts = 50'000;
// Elements, groups or JSON values inside each other.
inline constexpr size_t kMaxMarkupDepth = 1024;

// The headers of one WARC record.
inline constexpr size_t kMaxHeaderBytes = size_t{1} << 20;

// A larger picture in a document is not looked at.
inline constexpr size_t kMaxPictureBytes = size_t{32} << 20;
inline constexpr uint64_t kMaxPicturePixels = 50'000'000;
// The pages or pictures of one document that are looked at or read, and the size of their files.
inline constexpr size_t kMaxOcrPages = 1000;
inline constexpr size_t kMaxBytesOfPictures = size_t{128} << 20;
// Each child process that draws, decodes or reads one picture.
inline constexpr int kOcrSeconds = 60;
inline constexpr uint64_t kOcrMemoryBytes = uint64_t{1} << 30;
// What a job without a work folder remembers of the pictures that it has read.
inline constexpr size_t kOcrCacheBytes = size_t{128} << 20;

inline constexpr size_t kMaxArchiveNesting = 8;
inline constexpr uint64_t kMaxArchiveEntries = 1'000'000;
// An archive may give this many times the bytes read from it, and kExpansionAllowance more.
inline constexpr uint64_t kMaxExpansion = 100;
inline constexpr uint64_t kExpansionAllowance = uint64_t{256} << 20;

// A converter's child process.
inline constexpr int kConverterSeconds = 30;
inline constexpr uint64_t kConverterMemoryBytes = uint64_t{768} << 20;

}  // namespace nearkin
