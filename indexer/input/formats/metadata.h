// The names in an office file's metadata. Metadata that is missing or damaged names nobody, and is
// no loss.
#pragma once

#include "indexer/input/formats/compound_file.h"
#include "indexer/input/formats/package.h"
#include "indexer/input/formats/text_builder.h"

namespace nearkin {

void ReadAuthors(Package& package, TextBuilder& out);
// `document` is the root of a Word 2003 or a flat OpenDocument file.
void ReadAuthors(pugi::xml_node document, TextBuilder& out);
void ReadAuthors(const CompoundFile& file, TextBuilder& out);

}  // namespace nearkin
