// What every kind of input becomes.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/status.h"
#include "core/text/span.h"
#include "indexer/input/streams/text_part.h"

namespace nearkin {

// What a formatted file says about its text besides the text itself.
struct Layout {
  // Where each page after the first begins, in bytes. Empty if the format has no pages.
  std::vector<uint32_t> page_starts;
  // Text that a reader would not see (hidden, white or tiny), in order. It is not in the document's
  // text: a space stands in its place if it stood between two words.
  struct Hidden {
    uint32_t at;
    std::string text;
  };
  std::vector<Hidden> hidden;

  // How the file sets a stretch of its text apart. Whether an indented block is a quotation, or a
  // note a reference, is for the caller to tell from its words.
  enum class Role : uint8_t {
    kHeading,
    kBlock,  // Paragraphs that are indented as a whole, or styled as a quotation.
    kNote,   // One footnote or endnote.
    kTable,
    kLink,  // Words that lead to an address outside the document.
  };
  struct Part {
    Role role;
    Span span;  // In bytes; never empty.
  };
  // In the order of their beginnings. Parts of one role do not overlap.
  std::vector<Part> parts;
  // Where the text refers to a note, ascending. The mark itself may or may not be in the text.
  std::vector<uint32_t> note_marks;

  // A picture that is large enough to hold a sentence. Only with ExtractOptions::look_at_pictures.
  struct Picture {
    uint32_t at;
    uint32_t lines_of_text;  // 0 for a photograph or a chart, and if it could not be decoded.
  };
  std::vector<Picture> pictures;

  // The stretches that OCR gave, in order and disjoint.
  std::vector<Span> recognized;
  // What pages of a PDF give as their text while they show another. It is not in the document's
  // text.
  std::vector<Hidden> false_layers;

  // Who made the file and who last saved it, as its metadata names them. None is empty.
  std::vector<std::string> authors;
};

// A view into the Block that it came from. Every name and text is valid UTF-8.
struct Document {
  enum class State {
    kWhole,
    kPartial,  // `text` is what could be read.
    kUnread,   // There is no text, and the id may be only "file:line".
  };

  std::string_view id;
  // The id is only a place in a pipe, so another run gives other texts the same one.
  bool anonymous = false;
  std::string_view text;
  State state = State::kWhole;
  // Unless whole: the file, the cause and the remedy. A record past the size limit comes as several
  // unread documents, and only the first has a problem.
  absl::Status problem;

  std::string_view file;  // Its path; inside an archive, "class.zip/folder/essay.docx".
  // The line or row where a record begins, from 1; in a JSON array or a WARC file, its ordinal. 0
  // for a whole file.
  uint64_t line = 0;
  std::string_view raw;  // The record with its line end, or the whole file, as it was read.

  std::optional<std::string_view> extra;  // The value of InputOptions::extra_field, as text.
  const Layout* layout = nullptr;         // Null for records and plain text.

  // In order, if `text` is joined from several strings. Otherwise it may be empty.
  std::span<const TextPart> parts;
  // With InputOptions::vector_field: finite numbers, not all zero.
  std::span<const float> vector;
  // With InputOptions::other_fields: a JSON object of the record's fields, on one line, less those
  // that the options name whole. Empty if it has no others.
  std::string_view fields;
  // Which named fields the record has: bit 0 for the id, and then one for each text field.
  uint64_t present = ~uint64_t{0};
  // Whether passages can be cut out of `text` where it is stored. Not so in HTML or a PDF.
  bool editable = false;

  bool readable() const { return state != State::kUnread; }
  // A scan with pictures or handwriting, which may be all that tells two copies of a form apart.
  bool shows_more_than_its_text() const {
    return layout != nullptr && !layout->recognized.empty() && !layout->pictures.empty();
  }
};

}  // namespace nearkin
