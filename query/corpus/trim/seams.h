// Chooses the bytes that go with some words, so that what is left reads well.
#pragma once

#include <vector>

#include "indexer/input/formats/document.h"
#include "indexer/output/edits.h"

namespace nearkin {

// `words` runs from the first word that is cut to the last, in bytes. `room` reaches on to the
// words that stay on either side, or to the ends of the text, and nothing outside it is touched.
//
// Punctuation goes with the word that it clings to. Of the white space on the two sides, the one
// with more line ends stays: "A. CUT.\n\nB." becomes "A.\n\nB.".
void AppendCuts(const Document& document, Span words, Span room, std::vector<TextCut>& cuts);

}  // namespace nearkin
