#include "indexer/input/formats/doc_format.h"

#include <algorithm>

#include "indexer/input/formats/compound_file.h"
#include "indexer/input/streams/encoding.h"

namespace nearkin {
namespace {

constexpr size_t kPageBytes = 512;
constexpr int kMostGenerations = 8;  // A damaged file may have a cycle.
constexpr size_t kLongestStyle = 256, kLongestSection = 1024;

// The codes of changes, which the format calls "sprm". Word 97's own come first, then later ones.
enum Change : uint32_t {
  kDeleted = 0x0800,
  kHidden = 0x083C,
  kCharacterStyle = 0x4A30,
  kHalfPoints = 0x4A43,
  kStretch = 0x4852,
  kHighlight = 0x2A0C,
  kInkNumber = 0x2A42,
  kInk = 0x6870,
  kShading97 = 0x4866,
  kShading = 0xCA71,
  kParagraphShading97 = 0x442D,
  kParagraphShading = 0xC64D,
  kLeft97 = 0x840F,
  kLeft = 0x845E,
  kFirstLine97 = 0x8411,
  kFirstLine = 0x8460,
  kList = 0x460B,
  kLevel = 0x2640,
  kInTable = 0x2416,
  kDropCap = 0x442C,
  kTableCells = 0xD608,
  kTitlePage = 0x300A,
};

constexpr uint32_t kWhiteNumber = 8;

// Red, green, blue, and then 255 if it is automatic.
Colour ColourAt(std::string_view bytes, size_t at) {
  if (NumberAt(bytes, at + 3, 1) != 0) return std::nullopt;
  return NumberAt(bytes, at, 1) << 16 | NumberAt(bytes, at + 1, 1) << 8 |
         NumberAt(bytes, at + 2, 1);
}

// Takes a change's operand off `changes`. Its size is in the top bits of the code, or comes first.
std::string_view TakeOperand(uint32_t code, std::string_view& changes) {
  constexpr size_t kSizes[] = {1, 1, 2, 4, 2, 2, 0, 3};
  const size_t prefix = kSizes[code >> 13] > 0 ? 0 : code == kTableCells ? 2 : 1;
  const size_t size = prefix == 0 ? kSizes[code >> 13] : NumberAt(changes, 0, prefix) + 1 - prefix;
  const std::string_view operand = BytesAt(changes, prefix, size);
  changes = BytesAt(changes, prefix + operand.size());
  return operand;
}

}  // namespace

// The table has n + 1 positions and n descriptions of 12 bytes, each with the place of its changes.
bool HasTitlePage(std::string_view document, std::string_view sections, size_t section) {
  const size_t count = sections.size() / 16;
  if (section >= count) return false;
  const size_t at = NumberAt(sections, 4 * (count + 1) + 12 * section + 2, 4);
  std::string_view changes = BytesAt(document, at + 2, NumberAt(document, at, 2));
  bool has = false;
  for (changes = changes.substr(0, kLongestSection); changes.size() > 2;) {
    const uint32_t code = NumberAt(changes, 0, 2);
    changes.remove_prefix(2);
    const uint32_t value = NumberAt(TakeOperand(code, changes), 0, 1);
    if (code == kTitlePage) has = value != 0;
  }
  return has;
}

DocFormatting::DocFormatting(std::string_view document, std::string_view styles,
                             std::string_view characters, std::string_view paragraphs)
    : characters_(ReadRuns(document, characters, false)),
      paragraphs_(ReadRuns(document, paragraphs, true)) {
  ReadStyles(styles);
}

// The table has n + 1 places and then the numbers of n pages. A page has its runs' count in its
// last byte; that many places and one more; and for each run half the offset of its changes.
std::vector<DocFormatting::Run> DocFormatting::ReadRuns(std::string_view document,
                                                        std::string_view table, bool paragraphs) {
  const size_t pages = table.size() / 8;
  std::vector<Run> runs;
  for (size_t i = 0; i < pages && runs.size() < document.size() / 4; ++i) {
    const size_t number = NumberAt(table, 4 * (pages + 1 + i), 4) & 0x3FFFFF;
    const std::string_view page = BytesAt(document, number * kPageBytes, kPageBytes);
    const size_t count = NumberAt(page, kPageBytes - 1, 1);
    for (size_t run = 0; run < count; ++run) {
      const uint32_t end = NumberAt(page, 4 * (run + 1), 4);
      if (!runs.empty() && end <= runs.back().end) continue;
      size_t at = 2 * NumberAt(page, 4 * (count + 1) + run * (paragraphs ? 13 : 1), 1);
      size_t size = at == 0 ? 0 : NumberAt(page, at, 1);
      if (paragraphs && at > 0) size = size > 0 ? 2 * size - 1 : 2 * NumberAt(page, ++at, 1);
      runs.push_back({end, BytesAt(page, at + 1, size)});
    }
  }
  return runs;
}

// After a header, each style is its size, fixed fields, its name, and lists of changes.
void DocFormatting::ReadStyles(std::string_view table) {
  constexpr uint32_t kParagraphKind = 1, kCharacterKind = 2;
  const size_t count = NumberAt(table, 2, 2), fixed = NumberAt(table, 4, 2);
  table = BytesAt(table, 2 + NumberAt(table, 0, 2));
  while (styles_.size() < count && !table.empty()) {
    const std::string_view bytes = BytesAt(table, 2, NumberAt(table, 0, 2));
    table = BytesAt(table, 2 + bytes.size() + bytes.size() % 2);
    const uint32_t kind = NumberAt(bytes, 2, 2) & 0xF;
    Style& style = styles_.emplace_back(Style{.parent = NumberAt(bytes, 2, 2) >> 4});
    const std::string_view name = BytesAt(bytes, fixed + 2, 2 * NumberAt(bytes, fixed, 2));
    std::string_view lists = BytesAt(bytes, fixed + name.size() + 4);
    const auto take_list = [&] {
      const std::string_view list = BytesAt(lists, 2, NumberAt(lists, 0, 2));
      lists = BytesAt(lists, 2 + list.size() + list.size() % 2);
      return list.substr(0, kLongestStyle);
    };
    if (std::string decoded; kind == kParagraphKind) {
      style.by_name.TakeName(Decode(name, "UTF-16LE", decoded));
      style.paragraph = BytesAt(take_list(), 2);
    }
    if (kind == kParagraphKind || kind == kCharacterKind) style.characters = take_list();
  }
}

void DocFormatting::ApplyStyle(uint32_t number, DocLook& look, int generations) const {
  if (number >= styles_.size() || generations == 0) return;
  const Style& style = styles_[number];
  ApplyStyle(style.parent, look, generations - 1);
  style.by_name.ApplyTo(look.look);
  Apply(style.paragraph, look, /*in_style=*/true);
  Apply(style.characters, look, /*in_style=*/true);
}

void DocFormatting::Apply(std::string_view changes, DocLook& doc, bool in_style) const {
  Look& look = doc.look;
  while (changes.size() > 2) {
    const uint32_t code = NumberAt(changes, 0, 2);
    changes.remove_prefix(2);
    const std::string_view operand = TakeOperand(code, changes);
    const uint32_t value = NumberAt(operand, 0, 4);
    const float points = static_cast<int16_t>(value) / 20.0F;
    // 0x80 and 0x81 are "as in the style" and "the opposite".
    const auto toggle = [&](bool& flag) { flag = value < 0x80 ? value != 0 : flag != (value & 1); };
    if (code == kDeleted) toggle(doc.deleted);
    if (code == kHidden) toggle(look.hidden);
    if (code == kCharacterStyle && !in_style) {
      ApplyStyle(value, doc, kMostGenerations);
      in_style = true;  // A run has one.
    }
    if (code == kHalfPoints && value > 0) look.points = value / 2.0F;
    if (code == kStretch && value > 0) look.stretch = value / 100.0F;
    if (code == kInkNumber) look.ink = value == kWhiteNumber ? Colour(kWhite) : Colour();
    if (code == kInk) look.ink = ColourAt(operand, 0);
    if (code == kHighlight && value != 0 && value != kWhiteNumber) look.background = Colour();
    // The number of the pattern's colour, of the colour behind it, and of the pattern.
    if ((code == kShading97 || code == kParagraphShading97) && value >> 5 != 0 &&
        value >> 5 != kWhiteNumber && value != 0xFFFF) {
      look.background = Colour();
    }
    if (code == kShading || code == kParagraphShading) {
      const uint32_t pattern = NumberAt(operand, 8, 2);
      if (pattern == 0 && ColourAt(operand, 4)) look.background = ColourAt(operand, 4);
      if (pattern != 0 && pattern != 0xFFFF) look.background = Colour();
    }
    if (code == kLeft97 || code == kLeft) look.form.left = points;
    if (code == kFirstLine97 || code == kFirstLine) look.form.first_line = points;
    if (code == kList) look.form.listed = value != 0;
    if (code == kLevel) look.form.heading = value < 9;
    if (code == kInTable) doc.in_table = value != 0;
    if (code == kDropCap) doc.drop_cap = (value & 7) != 0;
  }
}

void DocFormatting::ApplyParagraph(uint32_t mark, DocLook& look) const {
  const auto run = std::ranges::upper_bound(paragraphs_, mark, {}, &Run::end);
  if (run == paragraphs_.end()) return;
  ApplyStyle(NumberAt(run->changes, 0, 2), look, kMostGenerations);
  Apply(BytesAt(run->changes, 2), look, /*in_style=*/false);
}

uint32_t DocFormatting::ApplyCharacter(uint32_t at, DocLook& look) const {
  const auto run = std::ranges::upper_bound(characters_, at, {}, &Run::end);
  if (run == characters_.end()) return ~uint32_t{0};
  Apply(run->changes, look, /*in_style=*/false);
  return run->end;
}

}  // namespace nearkin
