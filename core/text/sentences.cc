#include "core/text/sentences.h"

#include <absl/container/flat_hash_set.h>
#include <unicode/ubrk.h>
#include <unicode/utext.h>

#include <algorithm>
#include <new>

#include "core/text/code_points.h"
#include "core/text/utf8.h"

namespace nearkin {
namespace {

// Editors and mail programs wrap lines to widths in this range. A shorter line is a heading or an
// item, and a longer one a whole paragraph.
constexpr size_t kNarrowestWrap = 45;
constexpr size_t kWidestWrap = 130;
// Most abbreviations that no list has are shorter.
constexpr size_t kShortestSureWord = 4;
// Bounds the look back from a full stop.
constexpr size_t kLongestAbbreviation = 16;

// Those that seldom end a sentence, unlike "etc.", in the commoner languages of Europe. They are
// also known with a capital.
bool IsAbbreviation(std::string_view word) {
  static const absl::flat_hash_set<std::string_view> kKnown = {
      "Adm",  "Apr",  "Aug",  "Capt", "Cmdr",   "Col",   "Dec",  "Dra",  "Feb",  "Fr",   "Gen",
      "Gov",  "Hon",  "Hr",   "Jan",  "Lt",     "Maj",   "Mlle", "Mme",  "Mt",   "Nov",  "Oct",
      "Pres", "Rep",  "Rev",  "Sen",  "Sep",    "Sept",  "Sgt",  "Sig",  "Sr",   "Sra",  "Srta",
      "St",   "Ste",  "Supt", "abb",  "approx", "assoc", "bspw", "bzw",  "ca",   "cf",   "chap",
      "dept", "dott", "dr",   "eq",   "evtl",   "excl",  "fig",  "figs", "ggf",  "incl", "inkl",
      "mr",   "mrs",  "ms",   "nr",   "pág",    "pp",    "prof", "sog",  "univ", "vgl",  "viz",
      "vol",  "vols", "vs",   "акад", "им",     "напр",  "проф", "рис",  "см",   "стр",  "ул"};
  std::string lowered;
  size_t rest = 0;
  AppendCodePoint(u_tolower(NextCodePoint(word, rest)), lowered);
  return kKnown.contains(word) || kKnown.contains(lowered.append(word.substr(rest)));
}

// The letters at the end of `text`.
std::string_view LastWord(std::string_view text) {
  size_t begin = text.size();
  for (size_t at = begin;
       text.size() - begin <= kLongestAbbreviation && u_isalpha(PreviousCodePoint(text, at));)
    begin = at;
  return text.substr(begin);
}

// Whether the sentence `before` goes on with `after`, although Unicode's rules end it.
bool GoesOn(std::string_view before, std::string_view after) {
  const UChar32 last = LastCodePoint(before), next = FirstCodePoint(after);
  // "Why?" she asked.
  if (last != '.') return u_islower(next) && u_ispunct(last) && last != '?' && last != '!';
  before.remove_suffix(1);
  const std::string_view word = LastWord(before);
  if (word.empty()) {  // The number of an item.
    return before.size() <= 5 && !before.empty() &&
           before.find_first_not_of("0123456789.") == std::string_view::npos;
  }
  const std::string_view lead = before.substr(0, before.size() - word.size());
  if (CountCodePoints(word) == 1) {
    const UChar32 letter = FirstCodePoint(word), ahead = LastCodePoint(lead);
    if (ahead == '.') return word != "m";  // U.S. and e.g., but not p.m.
    const bool alone = ahead == 0 || ahead == '(' || u_isUWhiteSpace(ahead);
    return alone && word != "I" && (u_isupper(letter) || u_islower(letter));
  }
  return IsAbbreviation(word) || (u_isdigit(next) && (word == "No" || word == "al"));
}

// Unicode's rules never end a sentence at a full stop before lower case, which is how hasty
// writers begin them. Gives the place after the first such stop, or npos.
size_t FindHastyEnd(std::string_view text) {
  for (size_t at = 0; (at = text.find(". ", at)) != std::string_view::npos; ++at) {
    const std::string_view word = LastWord(text.substr(0, at));
    if (CountCodePoints(word) >= kShortestSureWord && u_islower(FirstCodePoint(word)) &&
        u_islower(FirstCodePoint(TrimSpaceBefore(text.substr(at + 1)))) && !IsAbbreviation(word))
      return at + 1;
  }
  return std::string_view::npos;
}

// Both are trimmed.
bool IsWrapped(std::string_view line, std::string_view next) {
  if (line.empty() || next.empty()) return false;
  size_t at = 0;
  UChar32 first = NextCodePoint(next, at);
  const bool item = std::u32string_view(U"-*•‣◦▪#|").find(first) != std::u32string_view::npos;
  if (item) return false;
  if (u_islower(first)) return FirstCodePoint(next, at) != ')';
  while (u_isdigit(first)) first = NextCodePoint(next, at);
  if (at > 1 && at < 4 && (first == '.' || first == ')') && FirstCodePoint(next, at) == ' ')
    return false;
  // A character of three bytes is taken to be twice as wide, as East Asia's are.
  const size_t width = std::max(CountCodePoints(line), line.size() * 2 / 3);
  return width >= kNarrowestWrap && width <= kWidestWrap;
}

// Takes a line and its end off `text`.
std::string_view TakeLine(std::string_view& text) {
  const auto end = std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; });
  const size_t size = end - text.begin();
  const std::string_view line = text.substr(0, size + (text.substr(size, 2) == "\r\n" ? 2 : 1));
  text.remove_prefix(line.size());
  return line;
}

}  // namespace

SentenceSplitter::SentenceSplitter() : rules_(nullptr, ubrk_close) {
  UErrorCode error = U_ZERO_ERROR;
  rules_.reset(ubrk_open(UBRK_SENTENCE, "", nullptr, 0, &error));
  if (U_FAILURE(error)) throw std::bad_alloc();
}

void SentenceSplitter::Split(std::string_view text, std::vector<Span>& sentences) {
  sentences.clear();
  paragraph_.clear();
  uint32_t offset = 0;
  for (std::string_view line = TakeLine(text), next; !line.empty(); line = next) {
    next = TakeLine(text);
    const std::string_view filled = TrimSpaceAfter(line);
    paragraph_.append(filled).append(line.size() - filled.size(), ' ');
    if (IsWrapped(TrimSpaceBefore(filled), TrimSpace(next))) continue;
    SplitParagraph(offset, sentences);
    offset += paragraph_.size();
    paragraph_.clear();
  }
}

void SentenceSplitter::SplitParagraph(uint32_t offset, std::vector<Span>& sentences) {
  const std::string_view text = paragraph_;
  const auto add = [&](std::string_view sentence) {
    sentence = TrimSpace(sentence);
    const auto begin = static_cast<uint32_t>(offset + (sentence.data() - text.data()));
    if (!sentence.empty())
      sentences.push_back({begin, static_cast<uint32_t>(begin + sentence.size())});
  };
  UErrorCode error = U_ZERO_ERROR;
  UText view = UTEXT_INITIALIZER;
  utext_openUTF8(&view, text.data(), static_cast<int64_t>(text.size()), &error);
  ubrk_setUText(rules_.get(), &view, &error);
  utext_close(&view);
  if (U_FAILURE(error)) throw std::bad_alloc();

  size_t begin = 0;
  for (int32_t end; (end = ubrk_next(rules_.get())) != UBRK_DONE;) {
    std::string_view sentence = TrimSpace(text.substr(begin, end - begin));
    const std::string_view after = text.substr(end);
    if (!after.empty() && GoesOn(sentence, after)) continue;
    for (size_t cut; (cut = FindHastyEnd(sentence)) != std::string_view::npos;) {
      add(sentence.substr(0, cut));
      sentence.remove_prefix(cut);
    }
    add(sentence);
    begin = end;
  }
}

}  // namespace nearkin
