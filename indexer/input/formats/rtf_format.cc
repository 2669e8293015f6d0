#include "indexer/input/formats/rtf_format.h"

#include <utility>

#include "indexer/input/streams/names.h"

namespace nearkin {
namespace {

using Place = RtfGroup::Place;

constexpr size_t kMostEntries = 1 << 16;  // Of colours, and of styles.
// The code page of each \fcharset.
constexpr std::pair<int, int> kCodePages[] = {{0, 1252},   {77, 10000}, {128, 932},  {129, 949},
                                              {134, 936},  {136, 950},  {161, 1253}, {162, 1254},
                                              {163, 1258}, {177, 1255}, {178, 1256}, {186, 1257},
                                              {204, 1251}, {222, 874},  {238, 1250}};

}  // namespace

void RtfFormat::Set(std::string_view word, int number, RtfGroup& group) {
  ParagraphForm& form = group.look.form;
  if (word == "f") group.font = number;
  if (word == "uc") group.stand_ins = number;
  if (word == "v") group.look.hidden = number != 0;
  if (word == "deleted" || word == "mvf") group.deleted = number != 0;
  if (word == "fs" && number > 0) group.look.points = number / 2.0F;
  if (word == "charscalex" && number > 0) group.look.stretch = number / 100.0F;
  if (word == "li") form.left = number / 20.0F;
  if (word == "fi") form.first_line = number / 20.0F;
  if (word == "ls") form.listed = true;
  if (word == "outlinelevel") form.heading = number < 9;
  if (word == "s") group.style = number;
  if (word == "s" && group.place == Place::kBody && styles_.contains(number)) {
    styles_[number].ApplyTo(group.look);
  }
  if (word == "cf") group.look.ink = ColourOf(number);
  if (word == "highlight") group.highlight = number;
  if (word == "cb" || word == "chcbpat") group.shading = number;
  if (word == "cbpat") group.paragraph_shading = number;
  if (word == "intbl") group.in_table = true;
  if (word == "clcbpat") shaded_cells_ |= ColourOf(number) && !LookAlike(ColourOf(number), kWhite);
  if ((word == "viewbksp" || word == "shpfblwtxt") && number != 0) shaded_page_ = true;
  if (word == "pard") {
    group.paragraph_shading = 0;
    form = {.aside = form.aside};
    group.in_table = false;
  } else if (word == "plain") {
    group.look = {.background = group.look.background, .form = form};
    group.highlight = group.shading = 0;
    group.font = default_font_;
    group.deleted = false;
  } else if (word == "deff") {
    group.font = default_font_ = number;
  } else if (word == "ansicpg" || word == "mac") {
    code_page_ = word == "mac" ? 10000 : number;
  } else if (word == "fcharset") {
    for (const auto& [set, page] : kCodePages) {
      if (set == number) font_pages_[group.font] = page;
    }
  } else if (word == "red" || word == "green" || word == "blue") {
    colour_ = colour_.value_or(0) | (number & 0xFF) << (word == "red"     ? 16
                                                        : word == "green" ? 8
                                                                          : 0);
  }
}

void RtfFormat::ReadTable(char byte, const RtfGroup& group) {
  if (group.place == Place::kColours && byte == ';' && colours_.size() < kMostEntries) {
    colours_.push_back(std::exchange(colour_, {}));
  }
  if (group.place != Place::kStyles) return;
  if (byte != ';') return style_name_.push_back(byte);
  if (styles_.size() < kMostEntries) styles_[group.style].TakeName(Trim(style_name_));
  style_name_.clear();
}

// The system's colour for text is saved as white in dark mode, and is shown as automatic.
void RtfFormat::ReadSystemColours(std::string_view table) {
  for (size_t i = 0, end; i < colours_.size() && (end = table.find(';')) != table.npos; ++i) {
    const std::string_view entry = table.substr(0, end);
    if (entry.ends_with("extColor") || entry.ends_with("abelColor")) colours_[i] = Colour();
    table.remove_prefix(end + 1);
  }
}

Look RtfFormat::LookOf(const RtfGroup& group) const {
  Look look = group.look;
  if (shaded_page_ || (group.in_table && shaded_cells_)) look.background = Colour();
  for (const int number : {group.paragraph_shading, group.shading, group.highlight}) {
    if (number > 0 && ColourOf(number)) look.background = ColourOf(number);
  }
  return look;
}

int RtfFormat::CodePageOf(const RtfGroup& group) const {
  const auto font = font_pages_.find(group.font);
  return font == font_pages_.end() ? code_page_ : font->second;
}

Colour RtfFormat::ColourOf(size_t number) const {
  return number < colours_.size() ? colours_[number] : Colour();
}

}  // namespace nearkin
