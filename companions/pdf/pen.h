// Puts glyphs and shapes on a canvas, as the operators of a page's content direct.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "companions/pdf/canvas.h"
#include "companions/pdf/font.h"
#include "companions/pdf/matrix.h"

namespace nearkin {

// What the operators q and Q save and restore.
struct GraphicsState {
  struct Paint {
    Colour colour = 0;
    bool plain_space = true;  // Its colours are grey, RGB or CMYK.
    float opacity = 1;
  };

  PdfMatrix to_page;
  PdfBox clip;              // Around what can be painted.
  bool clip_is_box = true;  // And all within it can.
  Paint fill, stroke;
  float line_width = 1;
  float group_opacity = 1;
  bool blends = false, masked = false, group_blends = false;
  bool in_figure = false;

  PdfFont* font = nullptr;
  float font_size = 0, letter_spacing = 0, word_spacing = 0, stretch = 1, leading = 0, rise = 0;
  int render_mode = 0;

  bool opaque() const {
    return fill.opacity * group_opacity > 0.99 && !blends && !masked && !group_blends;
  }
};

class PdfPen {
 public:
  explicit PdfPen(PdfCanvas& canvas) : canvas_(canvas) {}

  GraphicsState state;
  PdfMatrix text_matrix;
  bool lifted = false;    // Within a layer that is switched off.
  bool artifact = false;  // Within content that is marked so.

  // Both move the text matrix on. `amount` is a number of the operator TJ.
  void Show(std::string_view bytes);
  void Kern(float amount);
  // Gives the glyphs from `first` on the text that the file spells out for them (ActualText).
  void Spell(size_t first, std::u32string_view text);

  void MoveTo(float x, float y);
  void LineTo(float x, float y);
  void CurveThrough(std::span<const float> coordinates);
  void Rectangle(float x, float y, float width, float height);
  void ClipToPath() { clips_ = true; }
  void EndPath(bool filled);
  void Stroke();

  // `picture` is null for one that stands in the content itself.
  void Picture(const PdfObject& picture);
  void Shading() { Add({.box = state.clip}); }

 private:
  GlyphInk Ink() const;
  bool PathIsBox(const PdfBox& box) const;
  void Add(PdfPatch patch);
  void AddRule(PdfBox box, const GraphicsState::Paint& paint);
  bool JoinStrips(PdfBox& strip);

  PdfCanvas& canvas_;
  std::vector<PdfPoint> path_;
  size_t subpaths_ = 0;
  bool curved_ = false, clips_ = false;
  std::optional<PdfBox> strips_;  // Around the last few, which are still too thin to count.
};

}  // namespace nearkin
