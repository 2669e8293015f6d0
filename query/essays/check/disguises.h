// Signs that a text was altered to slip past a checker. The analyzer has undone them already.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "core/text/analyzer.h"
#include "indexer/input/formats/document.h"
#include "query/essays/check/result.h"

namespace nearkin {

// Latin words with look-alike letters or invisible characters inside. Whole words in another
// script, Greek letters as scientists use them and ordinary hyphenation are not flagged, nor are
// the `recognized` stretches, whose letters OCR chose. `analyzer` holds `text`, with offsets.
void FlagDisguisedWords(std::string_view text, const Analyzer& analyzer,
                        std::span<const Span> recognized, std::vector<Flag>& flags);

void FlagHiddenText(const Layout& layout, std::vector<Flag>& flags);
void FlagFalseLayers(const Layout& layout, std::vector<Flag>& flags);

}  // namespace nearkin
