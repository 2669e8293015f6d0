// unrtf is not used: it drops letters after \u, and gives deleted and hidden text as any other.
#include <absl/strings/ascii.h>

#include <algorithm>
#include <charconv>
#include <utility>
#include <vector>

#include "indexer/input/formats/compound_file.h"
#include "indexer/input/formats/readers.h"
#include "indexer/input/formats/rtf_format.h"
#include "indexer/input/formats/rtf_picture.h"
#include "indexer/input/streams/encoding.h"
#include "indexer/input/streams/limits.h"

namespace nearkin {
namespace {

// Groups that hold no text of the body.
constexpr std::string_view kSkipped[] = {"annotation", "fldinst", "listtable", "listtext",
                                         "nonshppict", "objdata", "pntext",    "revtbl",
                                         "shprslt",    "sn",      "tc",        "xe"};
constexpr std::string_view kHeads[] = {"footer", "footerf", "footerl", "footerr",
                                       "header", "headerf", "headerl", "headerr"};
constexpr std::pair<std::string_view, std::string_view> kCharacters[] = {
    {"tab", " "},    {"emspace", " "},   {"enspace", " "},  {"qmspace", " "}, {"~", " "},
    {"_", "-"},      {"emdash", "—"},    {"endash", "–"},   {"bullet", "•"},  {"lquote", "‘"},
    {"rquote", "’"}, {"ldblquote", "“"}, {"rdblquote", "”"}};

class RtfReader {
 public:
  RtfReader(std::string_view bytes, TextBuilder& out) : rest_(bytes), out_(out) {}

  absl::Status Read() {
    NK_RETURN_IF_ERROR(ReadGroup());
    out_.EndParagraph(last_form_);
    if (!groups_.empty()) out_.Lose(BadInput("it is cut off. Ask for it again."));
    // A note inside a note stays where it is, so no byte is read more than twice.
    in_notes_ = true;
    for (const Note& note : notes_) {
      if (note.word != "footnote" && note.word != "shptxt") continue;
      const uint32_t begin = out_.here();
      NK_RETURN_IF_ERROR(ReadNote(note));
      if (note.word == "footnote") out_.EndPart(Layout::Role::kNote, begin);
    }
    for (const Note& note : notes_) {
      if (IsShownHead(note.word)) out_.AddHead([&] { ReadNote(note).IgnoreError(); });
    }
    return absl::OkStatus();
  }

 private:
  using Group = RtfGroup;
  using Place = RtfGroup::Place;
  // A footnote, a text box, a header or a footer, which is read after the body.
  struct Note {
    std::string_view word;
    std::string_view start;
    Group group;
  };

  absl::Status ReadNote(const Note& note) {
    out_.EndParagraph();
    rest_ = note.start;
    group_ = note.group;
    group_.look.form.aside = true;
    group_.shapes = 0;
    groups_ = {group_};
    return ReadGroup();
  }

  // The last letter says that it is for the first page, or for left pages.
  bool IsShownHead(std::string_view word) const {
    if (!std::ranges::binary_search(kHeads, word)) return false;
    return word.ends_with('f') ? title_page_ : !word.ends_with('l') || facing_pages_;
  }

  // Up to the brace that closes the outermost group.
  absl::Status ReadGroup() {
    while (!rest_.empty()) {
      const char c = Take();
      if (c == '{') {
        Flush(/*whole=*/false);
        if (groups_.size() == kMaxMarkupDepth) return TooDeep();
        groups_.push_back(group_);
      } else if (c == '}' && !groups_.empty()) {
        Flush(/*whole=*/false);
        Leave(groups_.back());
        group_ = groups_.back();
        groups_.pop_back();
        to_skip_ = 0;
        if (groups_.empty()) break;
      } else if (c == '\\') {
        Control();
      } else if (c != '\r' && c != '\n') {
        Byte(c);
      }
    }
    Flush();
    return absl::OkStatus();
  }

  // Of a group that ends, inside `outer`.
  void Leave(const Group& outer) {
    // A shape may say what is cut off its picture after that.
    const bool ends_picture = group_.place == Place::kPicture && outer.place != Place::kPicture;
    if (group_.shapes > outer.shapes || (group_.shapes == 0 && ends_picture)) {
      std::exchange(picture_, {}).Finish(out_);
    }
    if (group_.place == Place::kAuthor && outer.place != Place::kAuthor) {
      out_.AddAuthor(std::exchange(author_, {}));
    }
  }

  char Take() {
    const char c = rest_.front();
    rest_.remove_prefix(1);
    return c;
  }

  void Control() {
    if (rest_.empty()) return;
    const size_t letters = std::ranges::find_if_not(rest_, absl::ascii_isalpha) - rest_.begin();
    const std::string_view word = rest_.substr(0, std::max<size_t>(letters, 1));
    rest_.remove_prefix(word.size());
    if (word == "\\" || word == "{" || word == "}") return Byte(word[0]);
    if (word == "'") {
      uint8_t byte = ' ';
      rest_ = {std::from_chars(rest_.begin(), rest_.substr(0, 2).end(), byte, 16).ptr, rest_.end()};
      return Byte(static_cast<char>(byte));
    }
    int number = 1;
    if (letters > 0) {
      rest_ = {std::from_chars(rest_.begin(), rest_.end(), number).ptr, rest_.end()};
      if (rest_.starts_with(' ')) Take();
    }
    if (word == "bin") {
      const std::string_view binary = rest_.substr(0, std::max(number, 0));
      if (group_.place == Place::kPicture) picture_.SetBinary(binary);
      return rest_.remove_prefix(binary.size());
    }
    if (group_.place == Place::kSkipped) return;
    if (word == "u") return group_.has_text() ? Unit(number) : void();
    Flush(/*whole=*/false);
    if (group_.place == Place::kPicture) picture_.Set(word, number);
    title_page_ |= word == "titlepg";
    facing_pages_ |= word == "facingp";
    if (!Destination(word) && !Character(word)) format_.Set(word, number, group_);
  }

  bool Destination(std::string_view word) {
    if (group_.place == Place::kInfo) {
      group_.place = word == "author" || word == "operator" ? Place::kAuthor : Place::kSkipped;
    } else if (word == "info") {
      group_.place = Place::kInfo;
    } else if (word == "*") {
      // It marks a group that a reader may pass over. These have text or a picture, and old
      // versions of Word put it before a character style in running text.
      constexpr std::string_view kRead[] = {"\\shpinst", "\\footnote", "\\shppict"};
      const bool read =
          std::ranges::any_of(kRead, [&](auto one) { return rest_.starts_with(one); });
      const bool style = rest_.starts_with("\\cs") && group_.place == Place::kBody;
      if (rest_.starts_with("\\expandedcolortbl")) {
        format_.ReadSystemColours(rest_.substr(0, rest_.find('}')));
      }
      if (!read && !style) group_.place = Place::kSkipped;
    } else if (word == "pict") {
      const bool wanted = group_.place == Place::kBody && out_.pictures().wanted();
      group_.place = wanted ? Place::kPicture : Place::kSkipped;
    } else if (word == "shpinst") {
      ++group_.shapes;
    } else if (word == "sp") {
      Property();
    } else if (word == "stylesheet") {
      group_.place = Place::kStyles;
    } else if (word == "footnote" || word == "shptxt" || std::ranges::binary_search(kHeads, word)) {
      if (in_notes_) return true;
      if (word == "shptxt") group_.look.background = Colour();
      if (notes_.size() == kMostNotes) return true;
      if (word == "footnote" && group_.place == Place::kBody) out_.MarkNote();
      notes_.push_back({word, rest_, group_});
      group_.place = Place::kSkipped;
    } else if (word == "fonttbl" || word == "colortbl") {
      group_.place = word == "fonttbl" ? Place::kFonts : Place::kColours;
    } else if (std::ranges::binary_search(kSkipped, word)) {
      group_.place = Place::kSkipped;
    } else {
      return false;
    }
    return true;
  }

  // Of a shape. Only its picture is of use.
  void Property() {
    if (group_.shapes > 0) picture_.ReadProperty(rest_);
    const std::string_view start = rest_.substr(0, 24);
    if (start.find("{\\sn pib}") == start.npos) group_.place = Place::kSkipped;
  }

  bool Character(std::string_view word) {
    if (group_.deleted || group_.place != Place::kBody) return false;
    if (word == "line" || word == "column") {
      out_.EndLine();
    } else if (word == "par" || word == "cell" || word == "nestcell" || word == "page" ||
               word == "sect" || word == "\n" || word == "\r") {
      const uint32_t begin = std::exchange(paragraph_begin_, out_.here());
      if (group_.in_table) out_.EndPart(Layout::Role::kTable, begin);
      out_.EndParagraph(last_form_);
    } else {
      const auto known = std::ranges::find(kCharacters, word, [](auto pair) { return pair.first; });
      if (known == std::end(kCharacters)) return false;
      Emit(known->second);
    }
    return true;
  }

  void Byte(char byte) {
    if (group_.place == Place::kPicture) picture_.AddByte(byte);
    format_.ReadTable(byte, group_);
    if (!group_.has_text()) return;
    if (to_skip_ > 0) {
      --to_skip_;
      return;
    }
    if (!units_.empty()) Flush();
    bytes_ += byte;
  }

  void Unit(int unit) {
    if (!bytes_.empty()) Flush();
    if (unit == 0x2028) unit = ' ';  // TextEdit's line break.
    units_ += {static_cast<char>(unit >> 8), static_cast<char>(unit)};
    to_skip_ = group_.stand_ins;
  }

  // Unless `whole`, the first half of a surrogate pair goes on waiting for the second.
  void Flush(bool whole = true) {
    if (!whole && units_.size() >= 2 && (units_.end()[-2] & 0xFC) == 0xD8) return;
    std::string decoded;
    if (!units_.empty()) Emit(Decode(std::exchange(units_, {}), "UTF-16BE", decoded));
    if (bytes_.empty()) return;
    const bool ascii = std::ranges::all_of(bytes_, absl::ascii_isascii);
    Emit(ascii ? std::string_view(bytes_)
               : Decode(bytes_, EncodingOfCodePage(format_.CodePageOf(group_)), decoded));
    bytes_.clear();
  }

  void Emit(std::string_view text) {
    if (group_.place == Place::kAuthor) author_ += text;
    if (group_.deleted || group_.place != Place::kBody) return;
    out_.Add(text, format_.LookOf(group_).visibility());
    last_form_ = group_.look.form;
  }

  static constexpr size_t kMostNotes = 100'000;  // Any more stay where they are.

  std::string_view rest_;
  TextBuilder& out_;
  Group group_;
  std::vector<Group> groups_;  // As they were outside each open brace.
  std::vector<Note> notes_;
  bool in_notes_ = false;
  bool title_page_ = false, facing_pages_ = false;
  // Text that waits to be decoded, since one character may take several bytes or UTF-16 units.
  std::string bytes_, units_;
  int to_skip_ = 0;
  RtfFormat format_;
  RtfPicture picture_;
  std::string author_;
  ParagraphForm last_form_;  // A paragraph may end outside the group that gave it its form.
  uint32_t paragraph_begin_ = 0;
};

}  // namespace

absl::Status ReadRtf(std::string_view bytes, TextBuilder& out) {
  return RtfReader(bytes, out).Read();
}

}  // namespace nearkin
