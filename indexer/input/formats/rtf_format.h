// What RTF's control words and tables do to the look of text.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <string>
#include <string_view>
#include <vector>

#include "indexer/input/formats/styles.h"

namespace nearkin {

// What holds between a pair of braces.
struct RtfGroup {
  enum class Place { kBody, kSkipped, kFonts, kColours, kStyles, kPicture, kInfo, kAuthor };

  bool has_text() const { return place == Place::kBody || place == Place::kAuthor; }

  Place place = Place::kBody;
  Look look;
  int highlight = 0, shading = 0, paragraph_shading = 0;  // Numbers of colours.
  int font = 0, style = 0;
  int shapes = 0;     // How many it lies in.
  int stand_ins = 1;  // Characters after \u, for readers that lack Unicode.
  bool deleted = false, in_table = false;
};

// What holds for the whole document.
class RtfFormat {
 public:
  void Set(std::string_view word, int number, RtfGroup& group);
  // Takes a byte of text, if the group is the table of colours or of styles.
  void ReadTable(char byte, const RtfGroup& group);
  // Takes the text of macOS's \expandedcolortbl, which follows the table of colours.
  void ReadSystemColours(std::string_view table);

  Look LookOf(const RtfGroup& group) const;
  int CodePageOf(const RtfGroup& group) const;

 private:
  Colour ColourOf(size_t number) const;

  int code_page_ = 1252;
  int default_font_ = 0;
  absl::flat_hash_map<int, int> font_pages_;
  absl::flat_hash_map<int, Format> styles_;  // What their names say. Paragraphs repeat the rest.
  std::vector<Colour> colours_;
  std::string style_name_;  // These two are the entries being read.
  Colour colour_;
  bool shaded_cells_ = false, shaded_page_ = false;
};

}  // namespace nearkin
