// The named styles of a word processor's document, which inherit from each other.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <optional>
#include <string_view>

#include "indexer/input/formats/look.h"

namespace nearkin {

// What a style, or formatting applied by hand, changes.
struct Format {
  std::optional<Colour> ink, background;
  std::optional<float> points;
  std::optional<bool> hidden;

  void ApplyTo(Look& look) const {
    look.ink = ink.value_or(look.ink);
    look.background = background.value_or(look.background);
    look.points = points.value_or(look.points);
    look.hidden = hidden.value_or(look.hidden);
  }
};

// The names must outlive it.
class Styles {
 public:
  void Define(std::string_view name, std::string_view parent, const Format& format) {
    if (!name.empty()) styles_[name] = {parent, format};
  }

  // Applies the style's ancestors and then itself.
  void Apply(std::string_view name, Look& look, int generations = kMostGenerations) const {
    const auto style = styles_.find(name);
    if (style == styles_.end() || generations == 0) return;
    Apply(style->second.parent, look, generations - 1);
    style->second.format.ApplyTo(look);
  }

 private:
  static constexpr int kMostGenerations = 16;  // A damaged file may have a cycle.

  struct Style {
    std::string_view parent;
    Format format;
  };

  absl::flat_hash_map<std::string_view, Style> styles_;
};

}  // namespace nearkin
