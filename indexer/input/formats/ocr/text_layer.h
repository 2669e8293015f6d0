// Holds the text that a PDF gives for a page against what OCR sees there.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "indexer/input/formats/pdf/page.h"

namespace nearkin {

// Whether its Latin letters make no words, as when a font's letters have been exchanged.
bool LooksScrambled(std::string_view layer);

// The share of the layer's runs of letters that are in `seen`: about 0.1 for an unrelated page,
// and 0.5 if every tenth letter is misread.
double ShareSeen(std::string_view layer, std::string_view seen);

enum class LayerKind {
  kUnseen,  // Invisible. Scanners write such layers, and fill them with any rubbish.
  kFont,    // What the visible letters are said to be. A faulty font makes no tidy words.
};
// Whether some 50 words of the layer are not on the page, and are no accident.
bool IsFalseLayer(std::string_view layer, std::string_view seen, LayerKind kind);

// Whether some 50 words on the page are not in the layer.
bool ShowsMore(std::string_view layer, std::string_view seen);

// Replaces each word with a U+FFFD by the only word of `seen` that fits it. Gives whether that
// left none that has letters too; one that stands alone is a symbol.
bool MendUnknownLetters(std::vector<PdfLine>& lines, std::string_view seen);

}  // namespace nearkin
