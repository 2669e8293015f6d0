#include "indexer/input/formats/picture.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace nearkin {

void GreyPicture::Erase(float left, float top, float right, float bottom) {
  const auto inside = [](float at, size_t end) {
    return at > 0 ? static_cast<size_t>(std::min<float>(at, end)) : 0;
  };
  const size_t begin = inside(left, width), end = inside(right + 1, width);
  for (size_t y = inside(top, height); begin < end && y < inside(bottom + 1, height); ++y) {
    std::fill_n(&pixels[y * width + begin], end - begin, '\xFF');
  }
}

GreyPicture GreyPicture::Turned(int quarters) const {
  if (quarters == 0) return *this;
  GreyPicture turned = {height, width, std::string(pixels.size(), '\0')};
  for (size_t y = 0; y < height; ++y) {
    for (size_t x = 0; x < width; ++x) {
      turned.pixels[x * height + height - 1 - y] = pixels[y * width + x];
    }
  }
  return turned.Turned(quarters - 1);
}

Crop Crop::Least(const Crop& other) const {
  return {std::min(left, other.left), std::min(top, other.top), std::min(right, other.right),
          std::min(bottom, other.bottom), in_points};
}

std::string EncodePgm(const GreyPicture& picture) {
  return fmt::format("P5\n{} {}\n255\n", picture.width, picture.height) + picture.pixels;
}

std::optional<GreyPicture> DecodePnm(std::string_view bytes) {
  const size_t channels = bytes.starts_with("P5\n") ? 1 : bytes.starts_with("P6\n") ? 3 : 0;
  if (channels == 0) return std::nullopt;
  uint32_t width = 0, height = 0;
  const char* next = std::from_chars(bytes.begin() + 3, bytes.end(), width).ptr;
  if (next != bytes.end()) std::from_chars(next + 1, bytes.end(), height);
  const uint64_t size = uint64_t{width} * height;
  if (size == 0 || size > bytes.size() / channels) return std::nullopt;
  bytes = bytes.substr(bytes.size() - size * channels);
  if (channels == 1) return GreyPicture{width, height, std::string(bytes)};
  std::string grey(size, '\0');
  const auto* colour = reinterpret_cast<const uint8_t*>(bytes.data());
  for (char& pixel : grey) {
    pixel = static_cast<char>((77 * colour[0] + 151 * colour[1] + 28 * colour[2]) >> 8);
    colour += 3;
  }
  return GreyPicture{width, height, std::move(grey)};
}

bool BeginsAsImage(std::string_view bytes) {
  using std::operator""sv;
  // Each mark, and what stands further on where text could begin with the mark alone.
  struct Signature {
    std::string_view start;
    size_t at = 0;
    std::string_view later;
  };
  constexpr Signature kSignatures[] = {{"\x89PNG\r\n"},
                                       {"\xFF\xD8\xFF"},
                                       {"GIF87a", 12, "\0"sv},
                                       {"GIF89a", 12, "\0"sv},
                                       {"II*\0"sv},
                                       {"MM\0*"sv},
                                       {"RIFF", 8, "WEBPVP8"},
                                       {"BM", 6, "\0\0\0\0"sv},
                                       {"\0\0\0\x0CjP  "sv},
                                       {"\0"sv, 4, "ftyphei"},
                                       {"\0"sv, 4, "ftypmif1"},
                                       {"\0"sv, 4, "ftypavif"}};
  return std::ranges::any_of(kSignatures, [&](const Signature& signature) {
    return bytes.size() > signature.at && bytes.starts_with(signature.start) &&
           bytes.substr(signature.at).starts_with(signature.later);
  });
}

}  // namespace nearkin
