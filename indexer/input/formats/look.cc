#include "indexer/input/formats/look.h"

#include <cstdlib>

namespace nearkin {

bool LookAlike(Colour a, Colour b) {
  // Of 255. The palest grey that word processors offer for text, F2F2F2, is within it of white.
  constexpr int kUnseenDifference = 16;
  if (!a || !b) return false;
  const auto near = [&](int shift) {
    return std::abs(static_cast<uint8_t>(*a >> shift) - static_cast<uint8_t>(*b >> shift)) <=
           kUnseenDifference;
  };
  return near(0) && near(8) && near(16);
}

}  // namespace nearkin
