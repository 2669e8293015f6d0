#include "indexer/input/formats/text_builder.h"

#include <algorithm>
#include <charconv>

#include "indexer/input/names.h"

namespace nearkin {
namespace {

constexpr double kTinyPoints = 2;

bool IsNearlyWhite(Colour colour) {
  return std::min({colour >> 16, (colour >> 8) & 0xFF, colour & 0xFF}) >= 0xF0;
}

bool IsSpace(char c) { return c == ' ' || c == '\t' || c == '\n'; }

}  // namespace

std::optional<double> ParseNumber(std::string_view text) {
  text = Trim(text);
  double number = 0;
  const auto result =
      std::from_chars(text.data(), text.data() + text.size(), number, std::chars_format::fixed);
  return result.ec == std::errc() && std::abs(number) < 1e9 ? std::optional(number) : std::nullopt;
}

std::optional<Colour> ParseColour(std::string_view text) {
  text = Trim(text);
  if (EqualIgnoringCase(text, "white")) return 0xFFFFFF;
  if (EqualIgnoringCase(text, "black")) return 0;
  Colour colour = 0;
  if (text.starts_with("rgb")) {
    for (int part = 0; part < 3; ++part) {
      text = Trim(text.substr(text.find_first_of("(, ") + 1));
      colour =
          colour << 8 | static_cast<Colour>(std::clamp(ParseNumber(text).value_or(0), 0., 255.));
    }
    return colour;
  }
  if (text.starts_with('#')) text.remove_prefix(1);
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, colour, 16).ptr != end) return std::nullopt;
  if (text.size() == 3)
    return 0x11 * ((colour & 0xF00) << 8 | (colour & 0xF0) << 4 | (colour & 0xF));
  return text.size() == 6 ? std::optional(colour) : std::nullopt;
}

Look& Look::Apply(const Look& inner) {
  if (inner.absent) absent = inner.absent;
  if (inner.colour) colour = inner.colour;
  if (inner.background) background = inner.background;
  if (inner.points) points = inner.points;
  return *this;
}

bool IsTiny(const Look& look) { return look.points && *look.points <= kTinyPoints; }

bool IsWhiteOnWhite(const Look& look) {
  return IsNearlyWhite(look.colour.value_or(0)) &&
         IsNearlyWhite(look.background.value_or(0xFFFFFF));
}

void TextBuilder::Add(std::string_view text, const Look& look) {
  if (text.empty()) return;
  const bool absent = look.absent.value_or(false);
  if (absent || IsTiny(look) || IsWhiteOnWhite(look)) {
    gap_ |= !absent || std::ranges::any_of(text, IsSpace);
    if (!in_hidden_ && Trim(text).empty()) return;
    if (!std::exchange(in_hidden_, true)) {
      out_.layout.hidden.push_back({.at = static_cast<uint32_t>(out_.storage.size())});
    }
    out_.layout.hidden.back().text += text;
    return;
  }
  if (gap_ && !IsSpace(text.front())) Space();
  gap_ = in_hidden_ = false;
  out_.storage += text;
}

void TextBuilder::Space() {
  if (!out_.storage.empty() && !IsSpace(out_.storage.back())) out_.storage += ' ';
}

void TextBuilder::EndParagraph() {
  in_hidden_ = false;
  std::string& text = out_.storage;
  if (text.empty() || text.back() == '\n') return;
  if (text.back() == ' ' && text.size() > 1 && !IsSpace(text[text.size() - 2])) text.pop_back();
  text += '\n';
}

void TextBuilder::NewPage() { out_.layout.page_starts.push_back(out_.storage.size()); }

}  // namespace nearkin
