// Owns one of Leptonica's images.
#pragma once

#include <leptonica/allheaders.h>

#include <memory>

namespace nearkin {

// Leptonica's functions give null when they fail, and fail when they are given null.
class Image {
 public:
  Image(PIX* pix = nullptr) : pix_(pix) {}      // NOLINT(google-explicit-constructor)
  operator PIX*() const { return pix_.get(); }  // NOLINT(google-explicit-constructor)

  int width() const { return pix_ ? pixGetWidth(pix_.get()) : 0; }
  int height() const { return pix_ ? pixGetHeight(pix_.get()) : 0; }

 private:
  struct Destroy {
    void operator()(PIX* pix) const { pixDestroy(&pix); }
  };

  std::unique_ptr<PIX, Destroy> pix_;
};

}  // namespace nearkin
