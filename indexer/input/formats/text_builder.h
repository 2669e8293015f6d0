// Collects a formatted document's text, and sets apart what a reader would not see.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "indexer/input/formats/extract.h"

namespace nearkin {

using Colour = uint32_t;  // 0xRRGGBB

// "#rrggbb", "rrggbb", "#rgb", "rgb(r, g, b)", "white" or "black".
std::optional<Colour> ParseColour(std::string_view text);
// The number at the start of `text`.
std::optional<double> ParseNumber(std::string_view text);

// How text looks. What is not set is inherited.
struct Look {
  // Takes what `inner` sets.
  Look& Apply(const Look& inner);

  std::optional<bool> absent;  // Marked as hidden: it takes no room on the page.
  std::optional<Colour> colour;
  std::optional<Colour> background;
  std::optional<double> points;
};

// Stands for a fill whose colour is not known, against which nothing is taken for hidden.
inline constexpr Colour kUnknownFill = 0x808080;

bool IsTiny(const Look& look);
bool IsWhiteOnWhite(const Look& look);

class TextBuilder {
 public:
  explicit TextBuilder(Extraction& out) : out_(out) { out.formatted = true; }
  TextBuilder(const TextBuilder&) = delete;
  ~TextBuilder() { out_.text = out_.storage; }

  void Add(std::string_view text, const Look& look = {});
  // One space, unless there is white space already.
  void Space();
  void EndParagraph();
  void NewPage();

 private:
  Extraction& out_;
  bool in_hidden_ = false;
  bool gap_ = false;  // Hidden text left a gap that parts the words around it.
};

}  // namespace nearkin
