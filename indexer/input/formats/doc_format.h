// The formatting of a Word 97-2003 document, as far as it bears on the look of text ([MS-DOC]).
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "indexer/input/formats/styles.h"

namespace nearkin {

struct DocLook {
  Look look;
  bool deleted = false;
  bool in_table = false;
  bool drop_cap = false;
};

// Whether a section's first page has a header and footer of its own. `sections` is the table
// PlcfSed.
bool HasTitlePage(std::string_view document, std::string_view sections, size_t section);

// The bytes that it is given must outlive it.
class DocFormatting {
 public:
  // `document` is the stream WordDocument. The others are the tables Stshf, PlcBteChpx and
  // PlcBtePapx.
  DocFormatting(std::string_view document, std::string_view styles, std::string_view characters,
                std::string_view paragraphs);

  // Places are in bytes of `document`. A paragraph's look is kept at the mark that ends it.
  void ApplyParagraph(uint32_t mark, DocLook& look) const;
  // Gives the place up to which characters look the same.
  uint32_t ApplyCharacter(uint32_t at, DocLook& look) const;

 private:
  struct Run {
    uint32_t end;
    std::string_view changes;
  };
  struct Style {
    uint32_t parent = 0;
    std::string_view paragraph, characters;  // Lists of changes.
    Format by_name;
  };

  static std::vector<Run> ReadRuns(std::string_view document, std::string_view table,
                                   bool paragraphs);
  void ReadStyles(std::string_view table);
  void ApplyStyle(uint32_t number, DocLook& look, int generations) const;
  void Apply(std::string_view changes, DocLook& look, bool in_style) const;

  std::vector<Run> characters_, paragraphs_;
  std::vector<Style> styles_;
};

}  // namespace nearkin
