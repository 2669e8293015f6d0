#include "indexer/input/formats/picture.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "indexer/input/formats/compound_file.h"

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

std::string EncodePgm(const GreyPicture& picture) {
  return fmt::format("P5\n{} {}\n255\n", picture.width, picture.height) + picture.pixels;
}

std::optional<GreyPicture> DecodePgm(std::string_view bytes) {
  if (!bytes.starts_with("P5\n")) return std::nullopt;
  uint32_t width = 0, height = 0;
  const char* next = std::from_chars(bytes.begin() + 3, bytes.end(), width).ptr;
  if (next != bytes.end()) std::from_chars(next + 1, bytes.end(), height);
  const uint64_t size = uint64_t{width} * height;
  if (size == 0 || size > bytes.size()) return std::nullopt;
  return GreyPicture{width, height, std::string(bytes.substr(bytes.size() - size))};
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
