// The pictures of a Word 97 file.
#pragma once

#include <string_view>

#include "indexer/input/formats/text_builder.h"

namespace nearkin {

// Takes the streams WordDocument, 0Table or 1Table, and Data. The pictures follow the text.
void AddDocPictures(std::string_view document, std::string_view tables, std::string_view data,
                    TextBuilder& out);

}  // namespace nearkin
