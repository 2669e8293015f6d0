// Runs the operators of a page's content, its forms and its filled-in fields.
#pragma once

#include "companions/pdf/canvas.h"
#include "companions/pdf/objects.h"
#include "companions/pdf/resources.h"

namespace nearkin {

// The canvas is the page's crop box, turned as a viewer shows it.
PdfCanvas PaintPage(const PdfObject& page, PdfResources& shared);

}  // namespace nearkin
