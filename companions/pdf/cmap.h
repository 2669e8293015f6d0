// A CMap: how a string is cut into codes, and the glyph number (CID) or the text of each code.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "companions/pdf/lexer.h"

namespace nearkin {

class CMap {
 public:
  // Adds what can be understood of a CMap's source. Later entries win.
  void Read(std::string_view source, int depth = 0);
  // The same for one of Adobe's, such as "/90ms-RKSJ-H", from the package poppler-data.
  void ReadNamed(std::string_view name, int depth = 0);

  bool vertical() const { return vertical_; }
  // Takes the next code off `bytes`, which is not empty.
  uint32_t TakeCode(std::string_view& bytes) const;
  std::optional<uint32_t> Cid(uint32_t code) const;
  std::optional<std::u32string> Text(uint32_t code) const;
  // The codes whose text is one letter from `first` to `last`.
  std::vector<uint32_t> CodesOf(char32_t first, char32_t last) const;

 private:
  struct CodeSpace {
    std::string low, high;  // Each byte of a code lies between theirs.
  };
  struct Range {
    uint32_t low, high;
    uint32_t cid;  // Of `low`, and likewise the text. Both count up from there.
    std::u32string text;
    uint32_t reach = 0;  // The highest code of this range and of all before it.
  };

  void AddRanges(const std::vector<PdfToken>& operands, size_t codes);
  const Range* Find(uint32_t code) const;

  std::vector<CodeSpace> spaces_;
  std::vector<Range> ranges_;  // By their low ends.
  bool vertical_ = false;
  bool identity_ = false;
};

}  // namespace nearkin
