// Word 97-2003 ([MS-DOC]). The text is one row of characters: the body, footnotes, page heads,
// comments, endnotes and text boxes. A table of pieces says where in the file each stretch of it
// is. antiword is not used for these: it drops line breaks and notes, and refuses short files.
#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "indexer/input/formats/compound_file.h"
#include "indexer/input/formats/doc_format.h"
#include "indexer/input/formats/doc_pictures.h"
#include "indexer/input/formats/readers.h"
#include "indexer/input/streams/encoding.h"

namespace nearkin {
namespace {

// Places in the stream WordDocument.
constexpr size_t kFlags = 0x0A, kStoryLengths = 0x4C, kTables = 0x9A;
constexpr uint32_t kEncrypted = 0x100, kSecondTableStream = 0x200;
enum Table {
  kStyles = 1,
  kSections = 6,
  kHeadStarts = 11,
  kCharacterPages = 12,
  kParagraphPages = 13,
  kSettings = 31,
  kPieces = 33
};
enum Story { kBody, kFootnotes, kHeads, kMacros, kComments, kEndnotes, kBoxes, kStories };
enum Control : uint32_t {
  kNoteMark = 2,
  kCellEnd = 7,
  kShape = 8,
  kTab = 9,
  kLineEnd = 11,
  kPageEnd = 12,
  kParagraphEnd = 13,
  kColumnEnd = 14,
  kFieldBegin = 19,
  kFieldResult = 20,
  kFieldEnd = 21,
  kHardHyphen = 30,
};

struct Piece {
  uint32_t end;  // In characters, as is `begin`.
  uint32_t begin;
  uint32_t place;  // In the stream.
  uint32_t width;  // 1 for Windows-1252, and 2 for UTF-16.
};

// The table is lists of changes that begin with 1, then a 2 and a size, n + 1 positions, and n
// descriptions of 8 bytes.
std::vector<Piece> ReadPieces(std::string_view table) {
  while (table.starts_with('\1')) table = BytesAt(table, 3 + NumberAt(table, 1, 2));
  table = BytesAt(table, 5, NumberAt(table, 1, 4));
  const size_t count = table.size() / 12;
  std::vector<Piece> pieces;
  for (size_t i = 0, begin = 0; i < count; ++i) {
    constexpr uint32_t kNarrow = 1 << 30;
    const uint32_t end = NumberAt(table, 4 * (i + 1), 4);
    const uint32_t place = NumberAt(table, 4 * (count + 1) + 8 * i + 2, 4);
    if (end <= begin) continue;
    const bool narrow = place & kNarrow;
    pieces.push_back({end, static_cast<uint32_t>(std::exchange(begin, end)),
                      (place & (kNarrow - 1)) >> narrow, narrow ? 1U : 2U});
  }
  return pieces;
}

class DocReader {
 public:
  DocReader(std::string_view document, std::string_view tables, TextBuilder& out)
      : document_(document),
        tables_(tables),
        pieces_(ReadPieces(TableOf(kPieces))),
        formatting_(document, TableOf(kStyles), TableOf(kCharacterPages), TableOf(kParagraphPages)),
        out_(out) {}

  absl::Status Read() {
    uint64_t ends[kStories + 1] = {};
    for (int i = 0; i < kStories; ++i)
      ends[i + 1] = ends[i] + NumberAt(document_, kStoryLengths + 4 * i, 4);
    if (pieces_.empty() ||
        ends[kStories] > std::min<uint64_t>(pieces_.back().end, document_.size())) {
      return BadInput("it is damaged or cut off. Ask for it again.");
    }
    // White text may lie on a shape, and so may that of a text box.
    for (uint32_t i = 0; i < ends[kFootnotes] && !has_shapes_; ++i)
      has_shapes_ = CharacterAt(i) == kShape;
    for (const Story story : {kBody, kBoxes, kFootnotes, kEndnotes}) {
      ReadStory(story, ends[story], ends[story + 1]);
    }
    ReadHeads(ends[kHeads], ends[kHeads + 1]);
    return absl::OkStatus();
  }

 private:
  // Six parts divide notes from the text, and then each section has six: the headers of even pages
  // and of the rest, their footers, and the header and footer of its first page.
  bool IsShown(size_t part) const {
    if (part < 6) return false;
    if (part % 6 >= 4) return HasTitlePage(document_, TableOf(kSections), part / 6 - 1);
    const bool facing_pages = NumberAt(TableOf(kSettings), 0, 1) & 1;
    return part % 2 == 1 || facing_pages;
  }

  void ReadHeads(size_t first, size_t last) {
    const std::string_view starts = TableOf(kHeadStarts);
    for (size_t part = 0, begin = first; 4 * (part + 1) < starts.size(); ++part) {
      const size_t end = std::clamp(first + NumberAt(starts, 4 * (part + 1), 4), begin, last);
      if (begin < end && IsShown(part)) out_.AddHead([&] { ReadStory(kHeads, begin, end); });
      begin = end;
    }
  }

  void ReadStory(Story story, uint32_t begin, uint32_t end) {
    story_ = story;
    fields_.clear();
    codes_open_ = 0;
    while (begin < end) begin = Paragraph(begin, end);
    EndNote();
  }

  std::string_view TableOf(Table table) const {
    const size_t at = kTables + 8 * table;
    return BytesAt(tables_, NumberAt(document_, at, 4), NumberAt(document_, at + 4, 4));
  }
  const Piece& PieceOf(uint32_t at) const {
    return *std::ranges::upper_bound(pieces_, at, {}, &Piece::end);
  }
  static uint32_t PlaceOf(const Piece& piece, uint32_t at) {
    return piece.place + (at - piece.begin) * piece.width;
  }
  uint32_t CharacterAt(uint32_t at) const {
    const Piece& piece = PieceOf(at);
    return NumberAt(document_, PlaceOf(piece, at), piece.width);
  }

  // Gives where the next begins.
  uint32_t Paragraph(uint32_t at, uint32_t limit) {
    uint32_t mark = at;
    while (mark + 1 < limit && CharacterAt(mark) != kParagraphEnd && CharacterAt(mark) != kCellEnd)
      ++mark;
    DocLook paragraph = {.look = {.form = {.aside = story_ != kBody}}};
    formatting_.ApplyParagraph(PlaceOf(PieceOf(mark), mark), paragraph);
    if (has_shapes_ || paragraph.in_table) paragraph.look.background = Colour();
    const uint32_t begin = out_.here();
    DocLook run;
    while (at <= mark) {
      const Piece& piece = PieceOf(at);
      const uint32_t place = PlaceOf(piece, at);
      const uint32_t alike =
          (formatting_.ApplyCharacter(place, run = paragraph) - place) / piece.width;
      const uint32_t count = std::clamp(alike, 1U, std::min(piece.end, mark + 1) - at);
      const std::string_view bytes = BytesAt(document_, place, count * piece.width);
      if (bytes.size() < count * piece.width)
        out_.Lose(BadInput("it is cut off. Ask for it again."));
      std::string decoded;
      if (!run.deleted)
        Add(Decode(bytes, piece.width == 1 ? "windows-1252" : "UTF-16LE", decoded),
            run.look.visibility());
      at += count;
    }
    if (paragraph.in_table) out_.EndPart(Layout::Role::kTable, begin);
    if (!run.deleted && !paragraph.drop_cap) out_.EndParagraph(paragraph.look.form);
    return at;
  }

  void Add(std::string_view text, Visibility visibility) {
    while (!text.empty()) {
      const size_t plain =
          std::ranges::find_if(text, [](uint8_t c) { return c < ' '; }) - text.begin();
      if (codes_open_ == 0) out_.Add(text.substr(0, plain), visibility);
      if (plain < text.size()) ReadControl(text[plain], visibility);
      text = BytesAt(text, plain + 1);
    }
  }

  void ReadControl(uint32_t control, Visibility visibility) {
    if (control == kFieldBegin) {
      fields_.push_back(true);
      ++codes_open_;
    } else if ((control == kFieldResult || control == kFieldEnd) && !fields_.empty()) {
      codes_open_ -= fields_.back();
      fields_.back() = false;
      if (control == kFieldEnd) fields_.pop_back();
    }
    if (codes_open_ > 0) return;
    if (control == kTab) out_.Space();
    if (control == kLineEnd || control == kColumnEnd) out_.EndLine();
    if (control == kPageEnd) out_.EndParagraph();
    if (control == kHardHyphen) out_.Add("-", visibility);
    if (control == kNoteMark && story_ == kBody) out_.MarkNote();
    if (control == kNoteMark && story_ != kBody) {
      EndNote();
      note_begin_ = out_.here();
    }
  }

  void EndNote() {
    if (note_begin_) out_.EndPart(Layout::Role::kNote, *std::exchange(note_begin_, {}));
  }

  std::string_view document_, tables_;
  std::vector<Piece> pieces_;
  DocFormatting formatting_;
  TextBuilder& out_;
  Story story_ = kBody;
  bool has_shapes_ = false;
  std::vector<bool> fields_;  // For each that is open: whether this is still its code.
  size_t codes_open_ = 0;
  std::optional<uint32_t> note_begin_;
};

}  // namespace

absl::Status ReadWord97(std::string_view document, const CompoundFile& file, TextBuilder& out) {
  const uint32_t flags = NumberAt(document, kFlags, 2);
  if (flags & kEncrypted) return PasswordProtected();
  const std::string tables = file.Read(flags & kSecondTableStream ? "1Table" : "0Table");
  NK_RETURN_IF_ERROR(DocReader(document, tables, out).Read());
  if (out.pictures().wanted()) AddDocPictures(document, tables, file.Read("Data"), out);
  return absl::OkStatus();
}

}  // namespace nearkin
