#include <absl/strings/ascii.h>

#include <algorithm>
#include <charconv>

#include "core/base/bytes.h"
#include "indexer/input/encoding.h"
#include "indexer/input/formats/formats.h"
#include "indexer/input/formats/xml.h"
#include "indexer/input/limits.h"

namespace nearkin {
namespace {

// Groups that hold no part of the text.
constexpr std::string_view kSkipped[] = {
    "stylesheet", "info",    "pict",       "object",    "fldinst", "header",  "headerl",
    "headerr",    "headerf", "footer",     "footerl",   "footerr", "footerf", "listtext",
    "pntext",     "shprslt", "nonshppict", "listtable", "xe",      "tc"};

constexpr std::pair<std::string_view, std::string_view> kSymbols[] = {
    {"tab", "\t"},    {"emdash", "—"},    {"endash", "–"},    {"lquote", "‘"},
    {"rquote", "’"},  {"ldblquote", "“"}, {"rdblquote", "”"}, {"bullet", "•"},
    {"emspace", " "}, {"enspace", " "},   {"~", "\u00A0"},    {"_", "-"}};

// A font's character set, and its Windows code page.
constexpr std::pair<int, int> kCodePages[] = {
    {128, 932},  {129, 949},  {134, 936},  {136, 950},  {161, 1253}, {162, 1254}, {163, 1258},
    {177, 1255}, {178, 1256}, {186, 1257}, {204, 1251}, {222, 874},  {238, 1250}};

class RtfReader {
 public:
  RtfReader(std::string_view bytes, TextBuilder& text) : rest_(bytes), text_(text) {}

  absl::Status Read() {
    while (!rest_.empty()) {
      const char c = Take();
      if (c == '{') {
        Flush();
        groups_.push_back(groups_.back());
        if (groups_.size() > kMaxMarkupDepth) return TooDeep();
      } else if (c == '}') {
        Flush();
        fallback_ = 0;
        if (groups_.size() <= 2) break;
        groups_.pop_back();
      } else if (c == '\\' && !rest_.empty()) {
        ReadControl();
      } else if (c != '\r' && c != '\n') {
        AddByte(c);
      }
      if (rest_.empty()) return BadInput("the RTF file is cut off. Copy it again.");
    }
    text_.EndParagraph();
    for (const auto& [note, look] : notes_) Write(note, look);
    text_.EndParagraph();
    return absl::OkStatus();
  }

 private:
  enum class Place { kBody, kNote, kColours, kFonts, kSkipped };
  struct Group {
    Place place = Place::kBody;
    Look look;
    bool deleted = false;
    int font = 0;
    int fallback_length = 1;
  };

  char Take() {
    rest_.remove_prefix(1);
    return rest_.data()[-1];
  }

  void AddByte(char c) {
    if (fallback_ > 0) {
      --fallback_;
    } else if (groups_.back().place == Place::kColours) {
      if (c == ';') colours_.push_back(std::exchange(colour_, std::nullopt));
    } else if (groups_.back().place <= Place::kNote) {
      if (!units_.empty()) Flush();
      bytes_ += c;
    }
  }

  void Add(std::string_view text) {
    const Group& group = groups_.back();
    if (group.deleted || text.empty()) return;
    if (group.place == Place::kNote) notes_.emplace_back(text, group.look);
    if (group.place == Place::kBody) Write(text, group.look);
  }

  void Write(std::string_view text, const Look& look) {
    if (text == "\n") return text_.EndParagraph();
    text_.Add(text, look);
  }

  void Flush() {
    std::string decoded;
    if (!units_.empty()) Add(Decode(AsBytes(units_), "UTF-16LE", decoded));
    if (std::ranges::all_of(bytes_, absl::ascii_isascii)) {
      Add(bytes_);
    } else {
      const auto font = font_pages_.find(groups_.back().font);
      const int page = font == font_pages_.end() ? code_page_ : font->second;
      Add(Decode(bytes_, fmt::format("windows-{}", page), decoded));
    }
    units_.clear();
    bytes_.clear();
  }

  void ReadControl() {
    const size_t letters = std::ranges::find_if_not(rest_, absl::ascii_isalpha) - rest_.begin();
    const std::string_view word = rest_.substr(0, std::max<size_t>(letters, 1));
    rest_.remove_prefix(word.size());
    int number = 1;
    if (letters > 0) {
      const char* end = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number).ptr;
      rest_.remove_prefix(end - rest_.data());
      if (rest_.starts_with(' ')) Take();
    }
    if (word == "'" && rest_.size() >= 2) {
      std::from_chars(rest_.data(), rest_.data() + 2, number, 16);
      rest_.remove_prefix(2);
      AddByte(static_cast<char>(number));
    } else if (word == "\\" || word == "{" || word == "}") {
      AddByte(word[0]);
    } else if (word == "u") {
      if (!bytes_.empty()) Flush();
      units_ += static_cast<char16_t>(number);
      fallback_ = groups_.back().fallback_length;
    } else if (word == "bin") {
      rest_.remove_prefix(std::min<size_t>(std::max(number, 0), rest_.size()));
    } else if (groups_.back().place != Place::kSkipped) {
      if (word != "uc") Flush();
      Obey(word, number, groups_.back());
    }
  }

  void Obey(std::string_view word, int number, Group& group) {
    const auto colour = [&] {
      return static_cast<size_t>(number) < colours_.size() ? colours_[number] : std::nullopt;
    };
    for (const auto& [name, symbol] : kSymbols) {
      if (word == name) Add(symbol);
    }
    if (word == "par" || word == "line" || word == "cell" || word == "sect" || word == "page" ||
        word == "\n" || word == "\r") {
      Add("\n");
      if (word == "page") text_.NewPage();
    }
    if (word == "*" && rest_.starts_with("\\footnote")) return;
    if (word == "*" || std::ranges::count(kSkipped, word) > 0) group.place = Place::kSkipped;
    if (word == "footnote") {
      group.place = Place::kNote;
      Add("\n");
    }
    if (word == "colortbl") group.place = Place::kColours;
    if (word == "fonttbl") group.place = Place::kFonts;
    if (word == "red" || word == "green" || word == "blue") {
      colour_ = colour_.value_or(0) | (number & 0xFF) << (word == "red"     ? 16
                                                          : word == "green" ? 8
                                                                            : 0);
    }
    if (word == "ansicpg" && DeclaredEncoding("", fmt::format("windows-{}", number)).ok()) {
      code_page_ = number;
    }
    if (word == "f") group.font = number;
    for (const auto& [charset, page] : kCodePages) {
      if (charset == number && word == "fcharset") font_pages_[group.font] = page;
    }
    if (word == "uc") group.fallback_length = number;
    if (word == "deleted") group.deleted = number != 0;
    if (word == "v") group.look.absent = number != 0;
    if (word == "fs") group.look.points = number / 2.0;
    if (word == "cf") group.look.colour = colour();
    if (word == "highlight" || word == "cb" || word == "chcbpat" || word == "cbpat") {
      group.look.Apply({.background = colour()});
    }
    if (word == "pard") group.look.background.reset();
    if (word == "intbl") group.look.background = kUnknownFill;
    if (word == "plain") {
      group.look = {.background = group.look.background};
      group.deleted = false;
    }
  }

  std::string_view rest_;
  TextBuilder& text_;
  std::vector<Group> groups_{1};
  std::string bytes_;     // Text not yet added, in the font's code page,
  std::u16string units_;  // or in UTF-16.
  int fallback_ = 0;      // Bytes to skip: they repeat a \u character for old readers.
  int code_page_ = 1252;
  std::map<int, int> font_pages_;
  std::vector<std::optional<Colour>> colours_;
  std::optional<Colour> colour_;
  std::vector<std::pair<std::string, Look>> notes_;
};

}  // namespace

absl::Status ReadRtf(std::string_view bytes, TextBuilder& text) {
  return RtfReader(bytes, text).Read();
}

}  // namespace nearkin
