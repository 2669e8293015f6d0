// Apart from look.cc, so that the reader of PDF need not load the libraries that names.h brings.
#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "indexer/input/formats/look.h"
#include "indexer/input/streams/names.h"

namespace nearkin {
namespace {

Colour ParseRgb(std::string_view text) {
  uint32_t colour = 0;
  for (int channel = 0; channel < 3; ++channel) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of("rgba(, ")));
    uint8_t value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    if (error != std::errc()) return std::nullopt;
    text = {end, text.end()};
    colour = colour << 8 | value;
  }
  return colour;
}

}  // namespace

Colour ParseColour(std::string_view text) {
  constexpr std::pair<std::string_view, uint32_t> kNames[] = {
      {"white", kWhite},        {"snow", 0xFFFAFA},  {"ghostwhite", 0xF8F8FF},
      {"whitesmoke", 0xF5F5F5}, {"ivory", 0xFFFFF0}, {"black", 0}};
  text = Trim(text);
  for (const auto& [name, colour] : kNames) {
    if (EqualIgnoringCase(text, name)) return colour;
  }
  if (text.starts_with("rgb")) return ParseRgb(text);
  if (text.starts_with('#')) text.remove_prefix(1);
  uint32_t value = 0;
  if (std::from_chars(text.begin(), text.end(), value, 16).ptr != text.end()) return std::nullopt;
  if (text.size() == 3) return ((value & 0xF00) << 8 | (value & 0xF0) << 4 | (value & 0xF)) * 0x11;
  return text.size() == 6 ? Colour(value) : std::nullopt;
}

std::optional<float> ParsePoints(std::string_view text, float inherited) {
  text = Trim(text);
  float number = 0;
  const auto [end, error] =
      std::from_chars(text.begin(), text.end(), number, std::chars_format::fixed);
  if (error != std::errc() || !(std::abs(number) < 1e9)) return std::nullopt;
  if (number == 0) return 0;
  const std::pair<std::string_view, float> units[] = {
      {"pt", 1},  {"px", 0.75},  {"rem", 12},   {"em", inherited},
      {"in", 72}, {"cm", 28.35}, {"mm", 2.835}, {"%", inherited / 100}};
  for (const auto& [unit, points] : units) {
    if (unit == std::string_view(end, text.end())) return number * points;
  }
  return std::nullopt;
}

}  // namespace nearkin
