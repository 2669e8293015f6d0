// What only a picture of a PDF's page can tell.
#pragma once

#include <absl/functional/function_ref.h>

#include <string_view>
#include <vector>

#include "indexer/input/formats/converter.h"
#include "indexer/input/formats/pdf/page.h"
#include "indexer/input/formats/picture.h"

namespace nearkin {

// For each purpose. On any more pages, pale text counts as seen and pictures are not looked at.
inline constexpr size_t kMostPagesDrawn = 50;

// `number` is from 1, and `scale` in pixels a point. It is empty if the page cannot be drawn.
absl::StatusOr<GreyPicture> DrawPage(const Converter& pdf, size_t number, float scale);
// Gives the place of each pixel that the box covers.
void ForEachPixel(const GreyPicture& page, const PdfBox& box, float scale,
                  absl::FunctionRef<void(size_t)> visit);

// The share of each page that pictures cover.
absl::StatusOr<std::vector<double>> PictureShares(const Converter& pdf,
                                                  const std::vector<PdfPage>& pages);
// The lines of text that the page shows beyond those that it holds as text.
absl::StatusOr<uint32_t> CountPicturedLines(const Converter& pdf, size_t number,
                                            const PdfPage& page);

}  // namespace nearkin
