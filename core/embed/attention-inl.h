// One head's attention within one sentence, in floats, for layer.cc to compile for each instruction
// set. The queries are the lanes.
#if defined(NEARKIN_EMBED_ATTENTION) == defined(HWY_TARGET_TOGGLE)
#ifdef NEARKIN_EMBED_ATTENTION
#undef NEARKIN_EMBED_ATTENTION
#else
#define NEARKIN_EMBED_ATTENTION
#endif

#include "core/embed/products-inl.h"

HWY_BEFORE_NAMESPACE();
namespace nearkin::HWY_NAMESPACE {

// 2 to the power of x, for x up to 0, within 3 parts in a million.
HWY_INLINE Floats PowerOfTwo(Floats x) {
  x = hn::Max(x, All(-60));  // Subnormal numbers are slow.
  const Floats whole = hn::Add(x, All(kRounder));
  const Floats fraction = hn::Sub(x, hn::Sub(whole, All(kRounder)));
  Floats power = All(0.00957012064F);
  NK_UNROLLED_FOR (const float factor : {0.0559179166F, 0.240247449F, 0.693121808F, 0.999999261F}) {
    power = hn::MulAdd(power, fraction, All(factor));
  }
  const Ints exponent = hn::ShiftLeft<23>(hn::BitCast(kInts, whole));
  return hn::BitCast(kFloats, hn::Add(hn::BitCast(kInts, power), exponent));
}

// Rows of floats.
struct Strided {
  float* operator[](size_t row) const { return data + row * stride; }

  float* data;
  size_t stride;
};

// out[i] = scales * the sum over j of vectors[j] * factors[j][i * step], for each i below `count`
// and up to kAttentionStep more.
template <size_t kVectors>
HWY_INLINE void Combine(Strided vectors, size_t terms, Strided factors, size_t step, size_t count,
                        const Floats (&scales)[kVectors], Strided out) {
  constexpr size_t kRows = std::min(kAttentionStep, kStripRows * kGroupVectors / kVectors);
  for (size_t row = 0; row < count; row += kRows) {
    Floats sums[kRows][kVectors];
    NK_UNROLLED_FOR (size_t i = 0; i < kRows; ++i) {
      NK_UNROLLED_FOR (size_t v = 0; v < kVectors; ++v) sums[i][v] = All(0);
    }
    for (size_t j = 0; j < terms; ++j) {
      Floats lanes[kVectors];
      NK_UNROLLED_FOR (size_t v = 0; v < kVectors; ++v)
        lanes[v] = hn::LoadU(kFloats, vectors[j] + v * kLanes);
      NK_UNROLLED_FOR (size_t i = 0; i < kRows; ++i) {
        const Floats factor = All(factors[j][(row + i) * step]);
        NK_UNROLLED_FOR (size_t v = 0; v < kVectors; ++v)
          sums[i][v] = hn::MulAdd(lanes[v], factor, sums[i][v]);
      }
    }
    NK_UNROLLED_FOR (size_t i = 0; i < kRows; ++i) {
      NK_UNROLLED_FOR (size_t v = 0; v < kVectors; ++v) {
        hn::StoreU(hn::Mul(sums[i][v], scales[v]), kFloats, out[row + i] + v * kLanes);
      }
    }
  }
}

// For kVectors vectors of queries, from the token `first` on. `head` has `width` rows each of
// queries, keys and values. Lanes past the sentence's end are written too, so sentences must be
// taken in order.
template <size_t kVectors>
HWY_NOINLINE void Attend(Strided head, size_t width, float sharpness, Span sentence, size_t first,
                         float* room, Strided out) {
  const Strided scores = {room, kVectors * kLanes};
  const size_t keys = sentence.size();
  Floats scales[kVectors];
  NK_UNROLLED_FOR (Floats& scale : scales) scale = All(sharpness);
  Combine({head[0] + first, head.stride}, width, {head[width] + sentence.begin, head.stride}, 1,
          keys, scales, scores);

  Floats highest[kVectors], totals[kVectors];
  NK_UNROLLED_FOR (size_t v = 0; v < kVectors; ++v) {
    highest[v] = hn::Load(kFloats, scores[0] + v * kLanes);
    totals[v] = All(0);
  }
  for (size_t key = 1; key < keys; ++key) {
    NK_UNROLLED_FOR (size_t v = 0; v < kVectors; ++v) {
      highest[v] = hn::Max(highest[v], hn::Load(kFloats, scores[key] + v * kLanes));
    }
  }
  for (size_t key = 0; key < keys; ++key) {
    NK_UNROLLED_FOR (size_t v = 0; v < kVectors; ++v) {
      float* place = scores[key] + v * kLanes;
      const Floats share = PowerOfTwo(hn::Sub(hn::Load(kFloats, place), highest[v]));
      hn::Store(share, kFloats, place);
      totals[v] = hn::Add(totals[v], share);
    }
  }
  NK_UNROLLED_FOR (size_t v = 0; v < kVectors; ++v) scales[v] = hn::Div(All(1), totals[v]);
  Combine(scores, keys, {head[2 * width] + sentence.begin, 1}, head.stride, width, scales,
          {out[0] + first, out.stride});
}

}  // namespace nearkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
