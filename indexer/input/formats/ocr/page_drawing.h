// Asks for a page of a PDF, or part of one, as pdftoppm draws it.
#pragma once

#include <string_view>
#include <vector>

#include "indexer/input/formats/converter.h"
#include "indexer/input/formats/ocr/recognizer.h"
#include "indexer/input/formats/pdf/page.h"

namespace nearkin {

// As it is drawn, which is how its pictures' boxes are given.
PdfBox WholePage(const PdfPage& page);

struct PagePart {
  size_t index = 0;
  PdfBox area;                 // As the page is drawn.
  std::vector<PdfBox> erased;  // As its lines lie.
};

// `pdf` must outlive the request; `digest` is that of its bytes.
PictureRequest RequestOfPage(const Converter& pdf, std::string_view digest, const PdfPage& page,
                             PagePart part, PictureKind kind);

}  // namespace nearkin
