#include "indexer/output/format_edits.h"

#include <algorithm>

namespace nearkin {

std::vector<Replacement> CutsWithin(std::span<const TextCut> cuts, Span part) {
  std::vector<Replacement> within;
  auto cut = std::ranges::upper_bound(cuts, part.begin, {},
                                      [](const TextCut& each) { return each.span.end; });
  for (; cut != cuts.end() && cut->span.begin < part.end; ++cut) {
    const Span shared = {std::max(cut->span.begin, part.begin), std::min(cut->span.end, part.end)};
    // A cut that leaves the part joins no words.
    within.push_back({{shared.begin - part.begin, shared.end - part.begin},
                      cut->space && shared == cut->span ? " " : ""});
  }
  return within;
}

std::vector<Replacement> InOrder(std::vector<Replacement> edits) {
  std::ranges::stable_sort(edits, {}, [](const Replacement& edit) { return edit.span.begin; });
  uint32_t end = 0;
  std::erase_if(edits, [&](const Replacement& edit) {
    if (edit.span.begin < end) return true;
    end = edit.span.end;
    return false;
  });
  return edits;
}

}  // namespace nearkin
