#include "query/essays/check/disguises.h"

#include <absl/strings/ascii.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>

#include "core/text/characters.h"
#include "core/text/utf8.h"
#include "indexer/input/streams/names.h"

namespace nearkin {
namespace {

// Fewer words may be slips of a keyboard with two layouts, or have come with a pasted name.
constexpr size_t kLeastWords = 3;
constexpr UChar32 kSoftHyphen = 0xAD;
// No hyphenation leaves fewer letters than this on a line.
constexpr int kLeastSyllable = 2;

bool PassesForLatin(UChar32 c) {
  constexpr std::u32string_view kSymbols = U"αβεηκμµρτχζ";  // As in "TNFα" and "μm".
  if (kSymbols.find(c) != kSymbols.npos) return false;
  const bool full_width = c >= 0xFF21 && c <= 0xFF5A;
  const auto folded = static_cast<char32_t>(u_foldCase(c, U_FOLD_CASE_DEFAULT));
  return full_width || FoldLookAlike(folded) != folded;
}

struct Signs {
  bool look_alike = false;
  bool invisible = false;
};

// Some fonts give a PDF's real hyphens as soft ones, as in "e-mail", "T-shirt" and "B-2".
bool IsCompound(std::string_view word) {
  return word.find_first_of("0123456789") != word.npos || word.starts_with("e\u00AD") ||
         word.starts_with("x\u00AD") || (absl::ascii_isupper(word[0]) && word.find("\u00AD") == 1);
}

Signs SignsIn(std::string_view word) {
  Signs signs;
  int latin = 0;
  int since_hyphen = 0;
  bool hyphenated = false;
  bool pending = false;  // An invisible character has come after a letter.
  for (size_t at = 0; at < word.size();) {
    UChar32 c = 0;
    U8_NEXT_UNSAFE(word, at, c);
    if (c == kSoftHyphen) {
      pending |= since_hyphen < kLeastSyllable && !hyphenated && !IsCompound(word);
      hyphenated = true;
      since_hyphen = 0;
    } else if (u_hasBinaryProperty(c, UCHAR_DEFAULT_IGNORABLE_CODE_POINT)) {
      // A zero-width non-joiner stops a ligature in German typesetting, always after an "f".
      pending |= at > 3 && !(c == 0x200C && word[at - 4] == 'f');
    } else {
      ++since_hyphen;
      latin += c < 0x80 && u_isalpha(c);
      signs.look_alike |= c >= 0x80 && PassesForLatin(c);
      signs.invisible |= pending;
    }
  }
  signs.invisible |= hyphenated && since_hyphen == 1 && !IsCompound(word);
  signs.look_alike &= latin > 0;
  return signs;
}

bool IsAscii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return (c & 0x80) == 0; });
}

// White dots and rules keep a layout in place, and Word hides its marks of a pasted web form.
bool IsOrdinary(std::string_view hidden) {
  for (const std::string_view mark : {"Top of Form", "Bottom of Form", "Top of Form"}) {
    hidden = Trim(hidden);
    if (hidden.starts_with(mark)) hidden.remove_prefix(mark.size());
  }
  return hidden.find_first_not_of(" \t\r\n._-*|") == hidden.npos;
}

}  // namespace

void FlagDisguisedWords(std::string_view text, const Analyzer& analyzer,
                        std::span<const Span> recognized, std::vector<Flag>& flags) {
  std::vector<Span> look_alikes;
  std::vector<Span> invisibles;
  for (size_t i = 0; i < analyzer.words().size(); ++i) {
    const Span span = analyzer.source(i);
    const std::string_view word = text.substr(span.begin, span.size());
    if (IsAscii(word)) continue;
    const auto read = std::ranges::upper_bound(recognized, span.begin, {}, &Span::end);
    if (read != recognized.end() && read->begin <= span.begin) continue;
    const Signs signs = SignsIn(word);
    // Latin letters in a Russian word are the same trick; joiners in a Persian one are spelling.
    if (signs.look_alike) look_alikes.push_back(span);
    if (signs.invisible && IsAscii(analyzer.word(i))) invisibles.push_back(span);
  }
  if (look_alikes.size() >= kLeastWords) {
    flags.push_back({"look-alike-letters",
                     fmt::format("{} words mix letters of two alphabets that look the same. They "
                                 "were read as they look.",
                                 look_alikes.size()),
                     std::move(look_alikes)});
  }
  if (invisibles.size() >= kLeastWords) {
    flags.push_back({"invisible-characters",
                     fmt::format("{} words have invisible characters inside them, which were "
                                 "ignored.",
                                 invisibles.size()),
                     std::move(invisibles)});
  }
}

void FlagHiddenText(const Layout& layout, std::vector<Flag>& flags) {
  Flag flag = {"hidden-text"};
  size_t characters = 0;
  for (const Layout::Hidden& hidden : layout.hidden) {
    if (IsOrdinary(hidden.text)) continue;
    flag.places.push_back({hidden.at, hidden.at});
    flag.hidden.push_back(hidden.text);
    characters += CountCodePoints(hidden.text);
  }
  if (flag.places.empty()) return;
  flag.message = fmt::format(
      "The file has hidden, white or tiny text, which was left out (characters: {}; places: {}).",
      characters, flag.places.size());
  flags.push_back(std::move(flag));
}

void FlagFalseLayers(const Layout& layout, std::vector<Flag>& flags) {
  const size_t pages = layout.false_layers.size();
  if (pages == 0) return;
  Flag flag = {"false-text-layer",
               fmt::format("On {} page{}, the text that the PDF gives to programs is not the text "
                           "that it shows. What it shows was read.",
                           pages, pages == 1 ? "" : "s")};
  for (const auto& [at, text] : layout.false_layers) {
    flag.places.push_back({at, at});
    flag.hidden.push_back(text);
  }
  flags.push_back(std::move(flag));
}

}  // namespace nearkin
