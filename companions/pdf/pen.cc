#include "companions/pdf/pen.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "indexer/input/formats/pdf/letters.h"

namespace nearkin {
namespace {

constexpr float kFarthest = 1e6;  // Points. This also keeps out what is not a number.
// Points. The labels of a reduced chart get this small, and need not be in a form of their own.
constexpr float kSmallestLabel = 2.1;
constexpr float kThickestRule = 2.5;  // Points. A line through a word does not hide it.

bool IsSane(float value) { return std::abs(value) < kFarthest; }

float Thickness(const PdfBox& box) { return std::min(box.width(), box.height()); }

}  // namespace

GlyphInk PdfPen::Ink() const {
  enum Mode { kFill, kStroke, kBoth, kNeither, kClip = 7 };
  const int mode = state.render_mode & 3;
  const GraphicsState::Paint& paint = mode == kStroke ? state.stroke : state.fill;
  GlyphInk ink = {paint.colour, paint.opacity * state.group_opacity};
  if (mode == kBoth && (!LookAlike(paint.colour, state.stroke.colour) || paint.opacity == 0)) {
    ink = {std::nullopt, std::max(paint.opacity, state.stroke.opacity) * state.group_opacity};
  }
  if (mode == kNeither) ink.opacity = state.render_mode == kClip ? 1 : 0;
  if (state.render_mode > kNeither || state.blends || state.group_blends) ink.colour.reset();
  ink.in_figure = state.in_figure;
  return ink;
}

void PdfPen::Show(std::string_view bytes) {
  if (state.font == nullptr) return;
  PdfFont& font = *state.font;
  const bool vertical = font.vertical();
  const PdfMatrix m = text_matrix.Then(state.to_page);
  // In text space: how far a glyph of width 1 goes, and a unit of spacing.
  const float unit = vertical ? -1 : state.stretch;
  const float scale = state.font_size * unit;
  const PdfPoint along = vertical ? PdfPoint{m.c, m.d} : PdfPoint{m.a, m.b};
  const float length = std::hypot(along.x, along.y), sign = scale < 0 ? -1 : 1;
  const float size = std::abs(m.determinant() / length * state.font_size) * font.em();
  const float degrees =
      std::atan2(sign * along.y, sign * along.x) * 180 / std::numbers::pi_v<float>;
  const bool sane = IsSane(size) && IsSane(degrees) && IsSane(length * scale) && size > 0;
  PdfGlyph glyph = {.size = size, .artifact = artifact};
  glyph.angle = static_cast<int16_t>(sane ? (std::lround(degrees) + 360) % 360 : 0);
  GlyphInk ink = Ink();
  const float points = std::min(size, std::abs(length * scale) * font.em());
  ink.tiny = points < Look::kSmallestPoints;
  ink.in_figure |= ink.tiny && points > kSmallestLabel;
  // A vertical glyph hangs from its origin. Turned on its side, it has a baseline to the left.
  const float height = state.font_size * font.em();
  const PdfPoint origin = vertical ? m(-0.35F * height, 0) : m(0, state.rise);
  const PdfPoint level = vertical ? m(0, 0) : m(0, state.rise + 0.3F * height);
  float travelled = 0;
  while (!bytes.empty()) {
    const size_t before = bytes.size();
    const bool space_code = bytes.front() == ' ';
    const PdfFont::Letter& letter = font.Take(bytes);
    const float advance = letter.width * scale, half = travelled + advance / 2;
    glyph.text = letter.text;
    glyph.x = origin.x + along.x * travelled;
    glyph.y = origin.y + along.y * travelled;
    glyph.width = std::abs(advance) * length;
    ink.middle = {level.x + along.x * half, level.y + along.y * half};
    ink.claimed = letter.claimed ? &*letter.claimed : nullptr;
    // Ordinary files leave text beyond a frame or the page, so it is dropped without a word.
    if (sane && !lifted && state.clip.Holds(ink.middle.x, ink.middle.y) && IsSane(glyph.width) &&
        IsSane(glyph.x) && IsSane(glyph.y)) {
      canvas_.glyphs.push_back(glyph);
      canvas_.inks.push_back(ink);
    }
    const bool ends_word = space_code && bytes.size() + 1 == before;
    travelled += advance + (state.letter_spacing + (ends_word ? state.word_spacing : 0)) *
                               (vertical ? 1 : unit);
  }
  text_matrix.Move(vertical ? 0 : travelled, vertical ? travelled : 0);
}

void PdfPen::Kern(float amount) {
  const float distance = -amount / 1000 * state.font_size;
  const bool vertical = state.font != nullptr && state.font->vertical();
  text_matrix.Move(vertical ? 0 : distance * state.stretch, vertical ? distance : 0);
}

void PdfPen::Spell(size_t first, std::u32string_view text) {
  constexpr size_t kMostGlyphs = 1000;  // Spans may nest without end.
  if (first >= canvas_.glyphs.size() || canvas_.glyphs.size() - first > kMostGlyphs) return;
  const std::span glyphs = std::span(canvas_.glyphs).subspan(first);
  const auto widest = std::ranges::max_element(glyphs, {}, &PdfGlyph::width);
  PdfGlyph whole = *widest;
  const float radians = whole.angle * std::numbers::pi_v<float> / 180;
  const float dx = std::cos(radians), dy = std::sin(radians);
  float begin = 0, end = whole.width;
  bool plain = true, letters = false, known = true, one_line = true;
  for (const PdfGlyph& glyph : glyphs) {
    const float x = glyph.x - whole.x, y = glyph.y - whole.y;
    one_line &= std::abs(y * dx - x * dy) < whole.size;
    known &= glyph.text != kUnknownLetter;
    plain &= !glyph.text.empty() && glyph.first() < 0x80;
    letters |= IsLetter(glyph.first());
    if (glyph.width == 0) continue;
    begin = std::min(begin, x * dx + y * dy);
    end = std::max(end, x * dx + y * dy + glyph.width);
  }
  // Plain letters need no spelling out, and a file could say anything of them.
  const bool same_script = std::ranges::all_of(text, [](char32_t c) { return c < 0x530; });
  if ((plain && letters && same_script) || (known && !one_line)) return;
  std::u32string letters_spelled = PlainLetters(text);
  if (letters_spelled.empty() && (!text.empty() || (known && glyphs.size() > 2))) return;
  whole.text = canvas_.texts.Keep(std::move(letters_spelled));
  whole.x += begin * dx, whole.y += begin * dy, whole.width = end - begin;
  // Chromium draws a space for a character that shows nothing, such as an unused soft hyphen.
  if (!whole.is_space() && std::ranges::all_of(glyphs, &PdfGlyph::is_space)) whole.width = 0;
  whole.spelled = true;
  canvas_.inks[first] = canvas_.inks[first + (widest - glyphs.begin())];
  canvas_.inks[first].claimed = nullptr;
  glyphs[0] = whole;
  canvas_.glyphs.resize(first + 1);
  canvas_.inks.resize(first + 1);
}

void PdfPen::MoveTo(float x, float y) {
  ++subpaths_;
  LineTo(x, y);
}

void PdfPen::LineTo(float x, float y) {
  const PdfPoint point = state.to_page(x, y);
  if (IsSane(point.x / kFarthest) && IsSane(point.y / kFarthest)) path_.push_back(point);
}

void PdfPen::CurveThrough(std::span<const float> coordinates) {
  curved_ = true;
  for (size_t i = 0; i + 1 < coordinates.size(); i += 2) LineTo(coordinates[i], coordinates[i + 1]);
}

void PdfPen::Rectangle(float x, float y, float width, float height) {
  MoveTo(x, y);
  LineTo(x + width, y);
  LineTo(x + width, y + height);
  LineTo(x, y + height);
}

// By its area, since a box may be drawn with more than four points.
bool PdfPen::PathIsBox(const PdfBox& box) const {
  if (curved_ || subpaths_ != 1) return false;
  double twice = 0;
  for (size_t i = 0; i < path_.size(); ++i) {
    const PdfPoint &a = path_[i], &b = path_[(i + 1) % path_.size()];
    twice += static_cast<double>(a.x) * b.y - static_cast<double>(b.x) * a.y;
  }
  const double share = std::abs(twice) / 2 / box.width() / box.height();
  return share > 0.999 && share < 1.001;
}

void PdfPen::EndPath(bool filled) {
  constexpr size_t kMostCorners = 12;  // More make a curve, as printers' drivers draw one.
  if (!path_.empty() && (filled || clips_)) {
    PdfBox box = {path_[0].x, path_[0].y, path_[0].x, path_[0].y};
    for (const PdfPoint& point : path_) box = box.Around({point.x, point.y, point.x, point.y});
    const bool is_box = PathIsBox(box);
    if (filled && is_box) AddRule(box, state.fill);
    if (filled) {
      Add({.box = box,
           .colour = state.fill.colour,
           .solid = is_box && state.fill.colour.has_value(),
           .curved = curved_ || (!is_box && path_.size() > kMostCorners * subpaths_),
           .subpaths = subpaths_});
    }
    if (clips_) {
      state.clip = state.clip.Within(box);
      state.clip_is_box &= is_box;
    }
  }
  path_.clear();
  subpaths_ = 0;
  curved_ = clips_ = false;
}

// A thick straight line is a band, on which text may stand.
void PdfPen::Stroke() {
  const float width = state.line_width * std::sqrt(std::abs(state.to_page.determinant()));
  if (path_.size() == 2 && IsSane(width) && state.stroke.opacity > 0) {
    const auto around = [half = width / 2](const PdfPoint& p) {
      return PdfBox{p.x - half, p.y - half, p.x + half, p.y + half};
    };
    const PdfBox box = around(path_[0]).Around(around(path_[1]));
    if (width > kThickestRule) Add({.box = box, .colour = state.stroke.colour});
    AddRule(box, state.stroke);
  }
  EndPath(/*filled=*/false);
}

void PdfPen::Picture(const PdfObject& picture) {
  const PdfMatrix& m = state.to_page;
  const bool upright = std::abs(m.a * m.b) + std::abs(m.c * m.d) < 0.05 * std::abs(m.determinant());
  const bool see_through = !picture || picture["/SMask"] || picture["/Mask"] ||
                           picture["/SMaskInData"] || picture["/ImageMask"].is_true();
  if (!IsSane(m.determinant() / kFarthest) || !IsSane(m.e) || !IsSane(m.f)) return;
  Add({.box = m(PdfBox{0, 0, 1, 1}),
       .solid = upright && !see_through,
       .is_picture = true,
       .picture = picture,
       .placing = m});
}

// Black lines through text are its writer's own, and one that is not seen strikes out nothing.
void PdfPen::AddRule(PdfBox box, const GraphicsState::Paint& paint) {
  constexpr uint32_t kLeastChroma = 60;  // Of 255.
  constexpr float kThinnestRule = 0.2;
  const uint32_t colour = paint.colour.value_or(0);
  const auto [low, high] = std::minmax({colour >> 16, colour >> 8 & 0xFF, colour & 0xFF});
  box = box.Within(state.clip);
  if (high - low >= kLeastChroma && !lifted && paint.opacity * state.group_opacity > 0.99 &&
      box.height() >= kThinnestRule && box.height() <= kThickestRule &&
      box.width() > box.height()) {
    canvas_.rules.push_back(
        {box.left, box.right, (box.top + box.bottom) / 2, colour, canvas_.glyphs.size()});
  }
}

// Office programs draw a gradient as thin strips side by side. Once a few are together thicker than
// a rule, this gives true and widens `strip` to hold them.
bool PdfPen::JoinStrips(PdfBox& strip) {
  constexpr float kWidestGap = 0.5;  // Points.
  const bool beside = strips_ && Thickness(strips_->Within(strip)) > -kWidestGap &&
                      Thickness(strips_->Around(strip)) <= 2 * kThickestRule + kWidestGap;
  strips_ = beside ? strips_->Around(strip) : strip;
  if (Thickness(*strips_) <= kThickestRule) return false;
  strip = *std::exchange(strips_, std::nullopt);
  return true;
}

void PdfPen::Add(PdfPatch patch) {
  patch.box = patch.box.Within(state.clip);
  if (lifted || !(Thickness(patch.box) > 0) || state.fill.opacity * state.group_opacity == 0) {
    return;
  }
  if (!patch.is_picture && Thickness(patch.box) <= kThickestRule) {
    if (patch.curved || !JoinStrips(patch.box)) return;
    patch.solid = false;
  }
  patch.solid &= state.clip_is_box && state.opaque();
  patch.stencilled = !patch.colour && (state.masked || state.group_blends);
  patch.glyphs_before = canvas_.glyphs.size();
  canvas_.patches.push_back(std::move(patch));
}

}  // namespace nearkin
