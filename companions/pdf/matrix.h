// PDF's transformations of the plane.
#pragma once

#include <algorithm>
#include <span>

#include "indexer/input/formats/pdf/glyph.h"

namespace nearkin {

struct PdfPoint {
  float x = 0, y = 0;
};

struct PdfMatrix {
  float a = 1, b = 0, c = 0, d = 1, e = 0, f = 0;

  // The identity, unless there are six.
  static PdfMatrix Of(std::span<const float> n) {
    return n.size() == 6 ? PdfMatrix{n[0], n[1], n[2], n[3], n[4], n[5]} : PdfMatrix();
  }

  PdfPoint operator()(float x, float y) const { return {a * x + c * y + e, b * x + d * y + f}; }
  // The upright box around what `box` becomes.
  PdfBox operator()(const PdfBox& box) const {
    const auto corner = [&](float x, float y) {
      const PdfPoint point = (*this)(x, y);
      return PdfBox{point.x, point.y, point.x, point.y};
    };
    return corner(box.left, box.top)
        .Around(corner(box.right, box.top))
        .Around(corner(box.left, box.bottom))
        .Around(corner(box.right, box.bottom));
  }
  PdfMatrix Then(const PdfMatrix& m) const {
    const PdfPoint origin = m(e, f);
    return {a * m.a + b * m.c, a * m.b + b * m.d, c * m.a + d * m.c,
            c * m.b + d * m.d, origin.x,          origin.y};
  }
  // Moves the origin to what was (x, y).
  void Move(float x, float y) {
    const PdfPoint origin = (*this)(x, y);
    e = origin.x, f = origin.y;
  }
  float determinant() const { return a * d - b * c; }
};

}  // namespace nearkin
