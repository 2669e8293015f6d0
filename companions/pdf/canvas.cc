#include "companions/pdf/canvas.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>

namespace nearkin {
namespace {

constexpr float kLeastOpacity = 0.05;

int Brightness(uint32_t colour) {
  return static_cast<int>(3 * (colour >> 16) + 6 * (colour >> 8 & 0xFF) + (colour & 0xFF)) / 10;
}

// A picture's colours, if they are plain bytes of grey or of red, green and blue.
class Pixels {
 public:
  explicit Pixels(const PdfObject& picture) {
    constexpr float kMostPixels = 16e6;
    const float width = picture["/Width"].number().value_or(0);
    const float height = picture["/Height"].number().value_or(0);
    const std::vector<PdfObject> space = picture["/ColorSpace"].items();
    const std::string kind = space.empty() ? "" : space[0].name();
    if (width < 1 || height < 1 || width * height > kMostPixels || picture["/Decode"] ||
        picture["/BitsPerComponent"].number() != 8 ||
        (kind != "/DeviceGray" && kind != "/DeviceRGB" && kind != "/ICCBased") ||
        !picture.Decode(bytes_)) {
      return;
    }
    width_ = static_cast<size_t>(width), height_ = static_cast<size_t>(height);
    channels_ = bytes_.size() / (width_ * height_);
  }

  Colour At(const PdfMatrix& m, PdfPoint point) const {
    const float x = point.x - m.e, y = point.y - m.f;
    const float across = (m.d * x - m.c * y) / m.determinant();
    const float down = 1 - (m.a * y - m.b * x) / m.determinant();
    if ((channels_ != 1 && channels_ != 3) ||
        !(across >= 0 && across < 1 && down >= 0 && down < 1)) {
      return std::nullopt;
    }
    const size_t pixel = std::min(static_cast<size_t>(down * height_), height_ - 1) * width_ +
                         std::min(static_cast<size_t>(across * width_), width_ - 1);
    uint32_t colour = 0;
    for (size_t i = 0; i < 3; ++i) {
      colour = colour << 8 | static_cast<uint8_t>(bytes_[pixel * channels_ + i % channels_]);
    }
    return colour;
  }

 private:
  std::string bytes_;
  size_t width_ = 0, height_ = 0, channels_ = 0;
};

// What lies under and over one glyph.
struct Surroundings {
  Colour behind = kWhite;
  const PdfPatch* picture_behind = nullptr;  // If that is what is next behind it.
  bool on_shapes = false;                    // A picture or an outline is under or over it.
  const PdfPatch* cover = nullptr;
};

class Patches {
 public:
  explicit Patches(const PdfCanvas& canvas) : height_(canvas.height) {
    for (const PdfPatch& patch : canvas.patches) {
      for (size_t i = Band(patch.box.top); i <= Band(patch.box.bottom); ++i) {
        bands_[i].push_back(&patch);
      }
    }
  }

  Surroundings Around(size_t glyph, const GlyphInk& ink) {
    const std::vector<const PdfPatch*>& band = bands_[Band(ink.middle.y)];
    if ((steps_ += band.size()) > kMostSteps) return {.behind = std::nullopt, .on_shapes = true};
    Surroundings found;
    for (const PdfPatch* patch : band) {
      if (!patch->box.Holds(ink.middle.x, ink.middle.y)) continue;
      found.on_shapes |= patch->is_picture || patch->curved || patch->stencilled;
      if (patch->glyphs_before > glyph) {
        if (patch->solid) found.cover = patch;
      } else if (patch->solid || !LookAlike(patch->colour, ink.colour)) {
        // A shape that may not reach the glyph can speak for its being seen, but never against.
        found.behind = patch->colour;
        found.picture_behind = patch->is_picture && patch->solid ? patch : nullptr;
      }
    }
    return found;
  }

  // Whether the picture is as white as the glyph, all around it.
  bool IsWhiteAround(const PdfPatch& patch, PdfPoint middle, float size) {
    const Pixels& pixels = pixels_.try_emplace(patch.picture.id(), patch.picture).first->second;
    for (const float x : {-size, 0.0F, size}) {
      for (const float y : {-size, 0.0F, size}) {
        if (!LookAlike(pixels.At(patch.placing, {middle.x + x, middle.y + y}), kWhite))
          return false;
      }
    }
    return true;
  }

 private:
  static constexpr size_t kBands = 64;
  static constexpr size_t kMostSteps = 100'000'000;  // Past these, the rest counts as seen.

  size_t Band(float y) const {
    return static_cast<size_t>(std::clamp<float>(y / height_ * kBands, 0, kBands - 1));
  }

  float height_;
  std::array<std::vector<const PdfPatch*>, kBands> bands_;
  std::map<int, Pixels> pixels_;
  size_t steps_ = 0;
};

bool IsClear(const GlyphInk& ink) { return ink.opacity < kLeastOpacity; }

// Letters that are drawn as shapes come with clear text, so that they can be searched. Not each of
// its glyphs meets a shape, so a stretch of one line is judged as a whole. Gives a flag a glyph.
std::vector<bool> FindClearOnShapes(const PdfCanvas& canvas, Patches& patches) {
  const std::vector<PdfGlyph>& glyphs = canvas.glyphs;
  std::vector<bool> found(glyphs.size());
  for (size_t begin = 0, end = 0; begin < glyphs.size(); begin = std::max(end, begin + 1)) {
    size_t letters = 0, on_shapes = 0;
    for (end = begin; end < glyphs.size() && IsClear(canvas.inks[end]) &&
                      std::abs(glyphs[end].y - glyphs[begin].y) < glyphs[begin].size / 2;
         ++end) {
      if (glyphs[end].is_space()) continue;
      found[end] = patches.Around(end, canvas.inks[end]).on_shapes;
      ++letters;
      on_shapes += found[end];
    }
    if (2 * on_shapes > letters) std::fill(found.begin() + begin, found.begin() + end, true);
  }
  return found;
}

}  // namespace

size_t JudgeVisibility(PdfCanvas& canvas) {
  constexpr float kFaintContrast = 110;  // Of 255. The usual watermark is C0C0C0 or paler.
  Patches patches(canvas);
  const std::vector<bool> clear_on_shapes = FindClearOnShapes(canvas, patches);
  size_t kept = 0, unpainted = 0;
  for (size_t i = 0; i < canvas.glyphs.size(); ++i) {
    PdfGlyph glyph = canvas.glyphs[i];
    const GlyphInk& ink = canvas.inks[i];
    const Surroundings around = patches.Around(i, ink);
    if (around.cover != nullptr && !around.cover->is_picture) continue;
    if (glyph.is_space() || glyph.text == U"ـ") {
      // Neither is a letter, and the stroke that draws out an Arabic word is squeezed to any width.
    } else if (around.cover != nullptr || clear_on_shapes[i]) {
      ++unpainted;
    } else if (ink.tiny) {
      glyph.visibility = Visibility::kAbsent;
    } else if (IsClear(ink) || LookAlike(ink.colour, around.behind) ||
               (around.picture_behind != nullptr && LookAlike(ink.colour, kWhite) &&
                patches.IsWhiteAround(*around.picture_behind, ink.middle, glyph.size / 3))) {
      glyph.visibility = Visibility::kBlank;
    } else {
      const int contrast = ink.colour && around.behind
                               ? std::abs(Brightness(*ink.colour) - Brightness(*around.behind))
                               : 255;
      glyph.faint = contrast * ink.opacity < kFaintContrast;
    }
    if (!glyph.seen() && (ink.in_figure || glyph.text == kUnknownLetter)) continue;
    canvas.glyphs[kept] = glyph;
    canvas.inks[kept++] = ink;
  }
  canvas.glyphs.resize(kept);
  canvas.inks.resize(kept);
  return unpainted;
}

void RemoveDeletions(PdfCanvas& canvas) {
  constexpr float kLowest = 0.15, kHighest = 0.45;  // Ems above the baseline.
  constexpr size_t kMostTried = 100;                // More at one height are a chart's.
  std::vector<PdfRule>& rules = canvas.rules;
  if (rules.empty()) return;
  std::ranges::sort(rules, {}, &PdfRule::y);
  for (size_t i = 0; i < canvas.glyphs.size(); ++i) {
    PdfGlyph& glyph = canvas.glyphs[i];
    const GlyphInk& ink = canvas.inks[i];
    if (glyph.angle != 0 || glyph.is_space()) continue;
    const auto first =
        std::ranges::lower_bound(rules, glyph.y - kHighest * glyph.size, {}, &PdfRule::y);
    const auto last = first + std::min<size_t>(rules.end() - first, kMostTried);
    for (auto rule = first; rule != last && rule->y < glyph.y - kLowest * glyph.size; ++rule) {
      const bool across = rule->left <= ink.middle.x && ink.middle.x <= rule->right;
      if (across && rule->glyphs_before > i && LookAlike(ink.colour, rule->colour)) glyph.text = {};
    }
  }
}

}  // namespace nearkin
