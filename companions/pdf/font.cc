#include "companions/pdf/font.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <utility>

#include "companions/pdf/widths.h"
#include "indexer/input/formats/pdf/glyph.h"
#include "indexer/input/formats/pdf/letters.h"

namespace nearkin {
namespace {

constexpr float kUnit = 0.001;   // Of widths, in ems.
constexpr float kPoorFit = 0.3;  // See FitOfWidths().

bool HasAny(std::string name, std::initializer_list<std::string_view> parts) {
  for (char& c : name) c = static_cast<char>(std::tolower(static_cast<uint8_t>(c)));
  return std::ranges::any_of(parts, [&](auto part) { return name.find(part) != name.npos; });
}

uint32_t Whole(const PdfObject& object) {
  return static_cast<uint32_t>(std::max(0.0F, object.number().value_or(0)));
}

// Such as "a65" or "G41" at the code 65.
bool IsNamedByCode(std::string_view name, uint32_t code) {
  for (size_t letters = 0; letters <= 2 && letters < name.size(); ++letters) {
    for (const int base : {10, 16}) {
      uint32_t value = 0;
      const char* end = std::from_chars(name.begin() + letters, name.end(), value, base).ptr;
      if (end == name.end() && value == code) return true;
    }
  }
  return false;
}

// Fonts share glyphs between scripts and cases, and old ones put any script on Latin names, so only
// two plain letters of one alphabet are at odds.
bool AtOdds(std::u32string_view claimed, std::u32string_view drawn) {
  if (claimed.size() != 1 || drawn.size() != 1) return false;
  const auto plain = [](char32_t c) { return u_tolower(static_cast<UChar32>(BaseLetter(c))); };
  const UChar32 a = plain(claimed[0]), b = plain(drawn[0]);
  return a != b && u_islower(a) && u_islower(b) && ublock_getCode(a) == ublock_getCode(b);
}

}  // namespace

PdfFont::PdfFont(const PdfObject& font, NamedCMaps& named)
    : named_(named), name_(font["/BaseFont"].name()) {
  ornaments_ =
      HasAny(name_, {"symbol",  "dingbat", "dings",  "awesome",  "icon",    "emoji",    "math",
                     "cmex",    "cmsy",    "cmbsy",  "cmmi",     "msam",    "msbm",     "lasy",
                     "txex",    "txsy",    "pxex",   "pxsy",     "mtextra", "mt-extra", "line10",
                     "lcircle", "wasy",    "stmary", "marvosym", "manfnt",  "+xy"});
  const std::vector<PdfObject> descendants = font["/DescendantFonts"].items();
  const PdfObject glyphs = descendants.empty() ? font : descendants[0];
  true_type_ = HasAny(glyphs["/Subtype"].name(), {"truetype", "cidfonttype2"});
  for (const char* key : {"/FontFile", "/FontFile2", "/FontFile3"}) {
    if (PdfObject stream = glyphs["/FontDescriptor"][key]; stream.is_stream()) embedded_ = stream;
  }
  const PdfObject to_unicode = font["/ToUnicode"];
  std::string source;
  to_unicode.Decode(source);
  to_unicode_.Read(source);
  if (descendants.empty()) {
    ReadSimple(font);
    // Ghostscript takes a bitmap font's glyphs "a1" and "a2" for the dingbats of those names.
    if (type3_ && to_unicode_.Text(1) == U"✁" && to_unicode_.Text(2) == U"✂") to_unicode_ = {};
  } else {
    to_unicode_.ReadNamed(to_unicode.name());
    const PdfObject encoding = font["/Encoding"];
    source.clear();
    encoding.Decode(source);
    own_codes_.ReadNamed(encoding["/UseCMap"].name());
    own_codes_.Read(source);
    codes_ = encoding.is_stream() ? &own_codes_ : &Named(encoding.name());
    ReadComposite(glyphs);
  }
  honesty_ = Judge();
  program_.reset();  // Few fonts need it again, and a file may have thousands.
}

void PdfFont::ReadSimple(const PdfObject& font) {
  const std::vector<float> matrix = font["/FontMatrix"].numbers();
  type3_ = font["/Subtype"].name() == "/Type3" && !matrix.empty();
  const float unit = type3_ ? matrix[0] : kUnit;
  uint32_t code = Whole(font["/FirstChar"]);
  float sum = 0, count = 0;
  for (const float width : font["/Widths"].numbers()) {
    widths_.push_back({code, code, width * unit});
    ++code;
    sum += std::abs(width * unit);
    count += width != 0;
  }
  if (count > 0) {
    default_width_ = font["/FontDescriptor"]["/MissingWidth"].number().value_or(0) * unit;
    // A bitmap font may count in pixels. Letters are about half an em wide.
    if (const float mean = sum / count; type3_ && (mean < 0.2 || mean > 1.5)) em_ = 2 * mean;
  } else {
    widths_.clear();
  }
  if (font) ReadEncoding(font);
}

void PdfFont::ReadEncoding(const PdfObject& font) {
  constexpr uint32_t kSymbolicFlag = 4;
  const PdfObject encoding = font["/Encoding"];
  uint32_t code = 0;
  std::bitset<256> numbered;
  for (const PdfObject& item : encoding["/Differences"].items()) {
    const std::string name = item.name();
    if (name.empty()) {
      code = Whole(item);
    } else if (code < 256) {
      numbered[code] =
          IsNamedByCode(name.substr(1), code) && TextOfGlyphName(name.substr(1)).empty();
      if (!numbered[code]) {
        glyph_names_.resize(std::max<size_t>(glyph_names_.size(), code + 1));
        glyph_names_[code] = name.substr(1);
      }
      ++code;
    }
  }
  const std::string base = encoding.name() + encoding["/BaseEncoding"].name();
  const bool symbolic = (Whole(font["/FontDescriptor"]["/Flags"]) & kSymbolicFlag) != 0;
  if (HasAny(name_, {"dingbat", "dings"})) {
    glyph_names_.clear();
    embedded_ = {};
  } else if (HasAny(name_ + ",", {"/symbol,", "+symbol,", "symbolmt"})) {
    encoding_ = PdfEncoding::kSymbol;
  } else if (numbered.any() && type3_) {
    encoding_ = TexEncodingOf(numbered);
  } else if (base == "/WinAnsiEncoding" || numbered.any()) {
    encoding_ = PdfEncoding::kWindows;
  } else if (base == "/MacRomanEncoding") {
    encoding_ = PdfEncoding::kMac;
  } else if (!embedded_ || (true_type_ && !symbolic)) {
    encoding_ = true_type_ ? PdfEncoding::kWindows : PdfEncoding::kStandard;
  }
}

void PdfFont::ReadComposite(const PdfObject& font) {
  collection_ = font["/CIDSystemInfo"]["/Ordering"].string().value_or("");
  glyph_map_ = font["/CIDToGIDMap"];
  default_width_ = font["/DW"].number().value_or(1000) * kUnit;
  // Each entry is "first [width...]" or "first last width".
  const std::vector<PdfObject> items = font["/W"].items();
  for (size_t i = 0; i + 1 < items.size(); i += 2) {
    uint32_t cid = Whole(items[i]);
    if (items[i + 1].is_array()) {
      for (const float width : items[i + 1].numbers()) {
        widths_.push_back({cid, cid, width * kUnit});
        ++cid;
      }
    } else if (i + 2 < items.size()) {
      widths_.push_back({cid, Whole(items[i + 1]), items[i + 2].number().value_or(0) * kUnit});
      ++i;
    }
  }
  std::ranges::stable_sort(widths_, {}, &Widths::first);
}

const CMap& PdfFont::Named(const std::string& name) {
  const auto [entry, is_new] = named_.try_emplace(name);
  if (is_new) entry->second.ReadNamed(name);
  return entry->second;
}

FontProgram& PdfFont::Program() {
  if (program_) return *program_;
  std::string bytes;
  embedded_.Decode(bytes);
  if (glyph_of_cid_.empty()) glyph_map_.Decode(glyph_of_cid_);
  return program_.emplace(std::move(bytes));
}

// A page shows one text and gives another by a false ToUnicode map. The font gives that away by its
// own names for its glyphs, or failing those by their widths.
PdfFont::Honesty PdfFont::Judge() {
  // Unpacking a larger font would take longer than the rest of the reading.
  constexpr uint32_t kMostBytesOpened = 64 << 10;
  constexpr size_t kLeastAtOdds = 2, kMostJudged = 1000;
  constexpr float kFitNoise = 0.1;
  std::vector<uint32_t> codes = to_unicode_.CodesOf('A', U'я');
  const bool mapped = !codes.empty();
  if (!mapped && codes_ == nullptr && encoding_ != PdfEncoding::kNone) {
    for (uint32_t code = 'a'; code <= 'z'; ++code) codes.push_back(code);
  }
  if (ornaments_ || widths_.empty()) return Honesty::kHonest;
  codes.resize(std::min(codes.size(), kMostJudged));
  const bool ask_font = mapped && Whole(embedded_["/Length"]) <= kMostBytesOpened;
  std::vector<LetterWidth> claims, drawings;
  size_t at_odds = 0;
  for (const uint32_t code : codes) {
    const std::u32string claimed = mapped ? to_unicode_.Text(code).value_or(U"") : Encoded(code);
    // The encoding of a Type 3 font that only numbers its glyphs is a guess, and no witness.
    const bool guessed = type3_ && NameOf(code).empty();
    const std::u32string drawn = ask_font && !guessed ? Drawn(code) : U"";
    const float width = WidthOf(code, claimed);
    // A map may list letters that the file never uses, and gives no width.
    if (claimed.size() != 1 || width == default_width_) continue;
    claims.push_back({claimed[0], width});
    if (drawn.size() == 1) drawings.push_back({drawn[0], width});
    at_odds += AtOdds(claimed, drawn);
  }
  const std::optional<float> claim = FitOfWidths(claims), drawing = FitOfWidths(drawings);
  // Some programs number a subset's glyphs anew, and then it is the font's names that are false.
  const bool names_are_false = claim && *claim > drawing.value_or(0) + kFitNoise;
  if (at_odds >= kLeastAtOdds && !names_are_false) return Honesty::kOthersKnown;
  const bool font_agrees = at_odds == 0 && drawing;
  const bool named = std::ssize(glyph_names_) - std::ranges::count(glyph_names_, "") >= 2;
  return claim && *claim < kPoorFit && !font_agrees && (mapped || !named || !embedded_)
             ? Honesty::kOthersUnknown
             : Honesty::kHonest;
}

std::string_view PdfFont::NameOf(uint32_t code) const {
  return code < glyph_names_.size() ? glyph_names_[code] : std::string_view();
}

uint32_t PdfFont::GlyphOf(uint32_t code) {
  const FontProgram& program = Program();
  if (codes_ == nullptr) return program.GlyphOfCode(code);
  const size_t cid = codes_->Cid(code).value_or(0);
  if (glyph_of_cid_.empty()) return cid;
  if (2 * cid + 1 >= glyph_of_cid_.size()) return 0;
  return static_cast<uint8_t>(glyph_of_cid_[2 * cid]) << 8 |
         static_cast<uint8_t>(glyph_of_cid_[2 * cid + 1]);
}

// What the glyph's name or the embedded font says. Empty if neither does.
std::u32string PdfFont::Drawn(uint32_t code) {
  if (!NameOf(code).empty()) return PlainLetters(TextOfGlyphName(NameOf(code)));
  // A PostScript font finds its glyphs by the names that the encoding gives.
  if (codes_ == nullptr && !true_type_ && encoding_ != PdfEncoding::kNone) {
    return PlainLetters(TextOfCode(encoding_, code));
  }
  const uint32_t glyph = GlyphOf(code);
  if (true_type_ || codes_ != nullptr) return Program().TextOfGlyph(glyph);
  return PlainLetters(TextOfGlyphName(Program().NameOfGlyph(glyph)));
}

// What the encoding says, or else the font.
std::u32string PdfFont::Encoded(uint32_t code) {
  std::u32string text;
  if (codes_ != nullptr) {
    const std::optional<uint32_t> cid = codes_->Cid(code);
    if (cid > 0U) text = Named("/Adobe-" + collection_ + "-UCS2").Text(*cid).value_or(U"");
  } else if (NameOf(code).empty()) {
    text = TextOfCode(encoding_, code);
  }
  text = PlainLetters(text);
  return text.empty() ? Drawn(code) : text;
}

std::u32string PdfFont::TextOf(uint32_t code) {
  const std::optional<std::u32string> mapped = to_unicode_.Text(code);
  // Office programs give a symbol font's codes as private characters.
  if (mapped && mapped->size() == 1 && (*mapped)[0] >> 8 == 0xF0 && ornaments_) {
    const bool greek = HasAny(name_, {"symbol"});
    return PlainLetters(
        TextOfCode(greek ? PdfEncoding::kSymbol : PdfEncoding::kNone, (*mapped)[0] & 0xFF));
  }
  if (mapped && mapped->empty()) return {};  // Another glyph has the whole syllable's letters.
  std::u32string text = PlainLetters(mapped.value_or(U""));
  if (!text.empty()) return text;
  // Where a map gives up on a code, the font's stock encoding is no better.
  const bool given_up = mapped && NameOf(code).empty() && encoding_ != PdfEncoding::kNone;
  if (!given_up) text = Encoded(code);
  if (!text.empty() || ornaments_) return text;
  const std::string_view name = NameOf(code);
  // Viewers draw nothing for a control character in a font that they supply.
  if (name.empty() ? code < ' ' && !embedded_ && !type3_ && encoding_ != PdfEncoding::kNone
                   : name == ".notdef") {
    return U" ";
  }
  if (name.empty()) text = Program().TextOfShape(GlyphOf(code));
  // A subset that keeps its codes in place has most likely kept Windows' encoding.
  if (text.empty() && !mapped && codes_ == nullptr && encoding_ == PdfEncoding::kNone &&
      KeepsAscii()) {
    text = PlainLetters(TextOfCode(PdfEncoding::kWindows, code < 128 ? code : 0));
  }
  return text.empty() ? std::u32string(kUnknownLetter) : text;
}

bool PdfFont::KeepsAscii() const {
  constexpr float kGoodFit = 0.7;
  std::vector<LetterWidth> letters;
  for (char32_t c = 'a'; c <= 'z'; ++c) letters.push_back({c, WidthOf(c, U"")});
  return FitOfWidths(letters) > kGoodFit;
}

float PdfFont::WidthOf(uint32_t code, std::u32string_view text) const {
  if (codes_ != nullptr) code = codes_->Cid(code).value_or(0);
  auto range = std::ranges::upper_bound(widths_, code, {}, &Widths::first);
  if (range != widths_.begin() && (--range)->last >= code) return range->width;
  return default_width_ ? *default_width_ : StandardWidth(name_, text);
}

PdfFont::Letter PdfFont::LetterOf(uint32_t code) {
  Letter letter = {TextOf(code)};
  letter.width = vertical() ? 1 : WidthOf(code, letter.text);
  if (honesty_ == Honesty::kOthersKnown) {
    std::u32string drawn = Drawn(code);
    if (!drawn.empty() && drawn != letter.text) {
      letter.claimed = std::exchange(letter.text, std::move(drawn));
    }
  } else if (honesty_ == Honesty::kOthersUnknown && letter.text != U" ") {
    if (to_unicode_.Text(code)) letter.claimed = letter.text;
    letter.text = std::u32string(kUnknownLetter);
  }
  return letter;
}

const PdfFont::Letter& PdfFont::Take(std::string_view& bytes) {
  uint32_t code = static_cast<uint8_t>(bytes.front());
  if (codes_ != nullptr) {
    code = codes_->TakeCode(bytes);
  } else {
    bytes.remove_prefix(1);
  }
  const bool early = code < first_letters_.size();
  if (early && first_letters_[code] != nullptr) return *first_letters_[code];
  auto found = letters_.find(code);
  if (found == letters_.end()) found = letters_.emplace(code, LetterOf(code)).first;
  if (early) first_letters_[code] = &found->second;
  return found->second;
}

}  // namespace nearkin
