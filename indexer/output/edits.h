// The changes that can be made to a record, in any format.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/text/span.h"

namespace nearkin {

// A field to add to records, or to replace in them.
struct AddedField {
  enum class Kind {
    kId,       // Text. In a table, an apostrophe comes before one that a spreadsheet would run.
    kBoolean,  // "true" or "false".
    kInteger,  // Decimal digits.
    kJson,     // Any JSON on one line. Formats other than JSON hold it as text.
  };

  std::string_view name;
  Kind kind;
};

struct TextCut {
  Span span;           // In bytes of Document::text, at the borders of characters.
  bool space = false;  // Whether a space takes its place.
};

struct RecordChange {
  std::vector<std::string> values;  // One for each added field.
  // Ascending and disjoint, and only if Document::editable. A cut may cross the parts of a joined
  // text: each loses its share, and one that loses all becomes an empty string.
  std::vector<TextCut> cuts;
};

}  // namespace nearkin
