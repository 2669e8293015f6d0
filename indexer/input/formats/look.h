// Whether a reader would see a piece of text, going by its formatting.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace nearkin {

// 0xRRGGBB. Nothing if it is automatic or cannot be known, as on a picture.
using Colour = std::optional<uint32_t>;
inline constexpr uint32_t kWhite = 0xFFFFFF;

// Six or three hexadecimal digits with or without a '#', rgb(), or one of a few names.
Colour ParseColour(std::string_view text);
// Whether the eye cannot tell them apart. False unless both are known.
bool LookAlike(Colour a, Colour b);

// A length such as "12pt" or "50%" in points, where `inherited` is the size of the text around.
std::optional<float> ParsePoints(std::string_view text, float inherited);

enum class Visibility {
  kSeen,
  kBlank,   // It takes room, and looks like space.
  kAbsent,  // It takes no room to speak of.
};

struct Look {
  // The smallest print in real use, such as an index in a figure, is about 4 points.
  static constexpr float kSmallestPoints = 3;

  Colour ink;
  Colour background = kWhite;
  float points = 12;
  bool hidden = false;
  bool transparent = false;

  Visibility visibility() const {
    if (hidden || points < kSmallestPoints) return Visibility::kAbsent;
    return transparent || LookAlike(ink, background) ? Visibility::kBlank : Visibility::kSeen;
  }
};

}  // namespace nearkin
