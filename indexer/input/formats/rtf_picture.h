// Gathers one picture of an RTF file: its bytes, and what is cut off it.
#pragma once

#include <string>
#include <string_view>

#include "indexer/input/formats/text_builder.h"

namespace nearkin {

class RtfPicture {
 public:
  // These three take what stands in the group \pict.
  void AddByte(char byte);
  void SetBinary(std::string_view bytes) { file_ = bytes; }
  void Set(std::string_view word, int number);
  // `text` begins with a property of its shape, such as "{\sn cropFromTop}{\sv 4096}".
  void ReadProperty(std::string_view text);

  // Adds it, if it has any bytes.
  void Finish(TextBuilder& out) &&;

 private:
  std::string file_;  // Its bytes, or hexadecimal digits.
  Crop twips_;        // Cut off a picture of this size:
  float width_ = 0, height_ = 0;
  Crop of_shape_;
};

}  // namespace nearkin
