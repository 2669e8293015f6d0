// The container of Office 97-2003 files: a small file system of named streams ([MS-CFB]).
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace nearkin {

// The little-endian number of `size` bytes at `at`. What lies past the end reads as zeros, so that
// a damaged file gives wrong numbers and never a wrong access.
uint32_t NumberAt(std::string_view bytes, size_t at, size_t size);
// As substr(), but empty past the end.
std::string_view BytesAt(std::string_view bytes, size_t at, size_t size = std::string_view::npos);

// ICU's name for one of Windows's code pages, or "" if it has none.
std::string EncodingOfCodePage(int number);

class CompoundFile {
 public:
  // `bytes` must outlive it. A damaged file has fewer streams, or shorter ones.
  explicit CompoundFile(std::string_view bytes);

  // Of the top folder: an embedded document has streams of the same names.
  bool Has(const std::string& name) const { return entries_.contains(name); }
  std::string Read(const std::string& name) const;

 private:
  struct Sectors {
    std::string_view bytes;
    size_t size = 0;    // Of one.
    std::string table;  // For each, the number of the next.

    std::string Chain(uint32_t first, size_t most) const;
  };

  Sectors large_;
  std::string directory_;
  std::map<std::string, size_t> entries_;  // Where each is in the directory.
  std::string_view header_;
};

}  // namespace nearkin
