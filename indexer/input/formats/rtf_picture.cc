#include "indexer/input/formats/rtf_picture.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <charconv>

namespace nearkin {

void RtfPicture::AddByte(char byte) {
  if (absl::ascii_isxdigit(byte)) file_ += byte;
}

void RtfPicture::Set(std::string_view word, int number) {
  if (word == "picwgoal") width_ = number;
  if (word == "pichgoal") height_ = number;
  if (word == "piccropl") twips_.left = number;
  if (word == "piccropt") twips_.top = number;
  if (word == "piccropr") twips_.right = number;
  if (word == "piccropb") twips_.bottom = number;
}

void RtfPicture::ReadProperty(std::string_view text) {
  constexpr size_t kLongest = 64;
  constexpr std::string_view kValue = "\\sv ";
  text = text.substr(0, kLongest);
  const size_t value = text.find(kValue);
  if (value == text.npos) return;
  int number = 0;
  std::from_chars(text.begin() + value + kValue.size(), text.end(), number);
  const auto read = [&](std::string_view name, float& side) {
    if (text.find(name) < value) side = number / 65'536.0F;
  };
  read("cropFromLeft", of_shape_.left);
  read("cropFromTop", of_shape_.top);
  read("cropFromRight", of_shape_.right);
  read("cropFromBottom", of_shape_.bottom);
}

void RtfPicture::Finish(TextBuilder& out) && {
  if (file_.empty()) return;
  if (std::ranges::all_of(file_, absl::ascii_isxdigit)) {
    const auto value = [](char digit) { return (digit & 0xF) + (digit > '9' ? 9 : 0); };
    for (size_t i = 0; i < file_.size() / 2; ++i)
      file_[i] = static_cast<char>(value(file_[2 * i]) << 4 | value(file_[2 * i + 1]));
    file_.resize(file_.size() / 2);
  }
  Crop crop = of_shape_;
  if (!crop.cuts() && width_ > 0 && height_ > 0) {
    crop = {twips_.left / width_, twips_.top / height_, twips_.right / width_,
            twips_.bottom / height_};
  }
  out.pictures().Add(out.here(), file_, crop);
}

}  // namespace nearkin
