// Tells note marks from other superscripts, and finds their notes.
#pragma once

#include <deque>
#include <string>

#include "indexer/input/formats/pdf/row.h"

namespace nearkin {

// One for a document, since a note may stand on a later page than its mark, or run on to one.
class NoteFinder {
 public:
  // Takes the text from marks and from the labels of notes. `rows` are a page's, as they are read.
  void Read(GlyphRows& rows);

 private:
  struct Mark {
    std::u32string label;
    float size;  // Of the line that it stands in.
    bool after_prose;
    bool on_this_page = true;
  };

  bool BeginsNote(const GlyphRow& row, size_t label_length);

  std::deque<Mark> open_;   // The marks whose notes have not come yet.
  float running_size_ = 0;  // Of a note in small print that has stopped within a sentence.
  bool small_ = false;      // The last note is in smaller print than its mark's line.
};

// What laying out a page needs to know of those before it.
struct EarlierPages {
  NoteFinder notes;
  int last_line_number = 0;
};

}  // namespace nearkin
