#include "indexer/input/formats/pdf/line_ends.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <cmath>

#include "indexer/input/formats/among.h"
#include "indexer/input/formats/pdf/letters.h"
#include "indexer/input/formats/pdf/thai.h"

namespace nearkin {
namespace {

constexpr std::string_view kSetApart = "\u00AD";

// Words that seldom begin or end any but a compound with a hyphen.
constexpr std::string_view kHeads =
    " self well non half cross long short high low full part ill so two three four five six "
    "twenty thirty forty fifty sixty seventy eighty ninety first second third middle large small "
    "peut celui celle ceux celles vis demi dix vingt là из кое кто что где когда какой ";
constexpr std::string_view kTails =
    " based term known related called scale class century level wide free specific oriented driven "
    "making income old year up off vous nous même mêmes là ci être il ils elle elles moi toi lhe "
    "lhes dessus dessous delà либо нибудь таки первых вторых третьих ";
// After these, a hyphen stands for a part that is left out, as in "pre- and post-war".
constexpr std::string_view kConjunctions = " and or und oder bzw sowie och eller og ";

bool IsHyphen(char32_t c) { return c == '-' || c == 0xAD; }
bool InWord(char32_t c) { return IsLetter(c) || IsHyphen(c) || IsMark(c); }

std::string Folded(std::u32string_view word) {
  std::string folded;
  for (char32_t c : word) {
    if (c < 0x80 && c != '-') {
      folded += static_cast<char>(c | 0x20);
      continue;
    }
    c = IsHyphen(c) ? '-' : u_tolower(static_cast<UChar32>(c));
    AppendUtf8({&c, 1}, folded);
  }
  return folded;
}

bool EndsInHyphen(const PdfLine& line) { return IsHyphen(LastCharacter(line.text)); }

double ChanceOf(float log_odds) { return 1 / (1 + std::exp(-log_odds)); }

// Some programs end Korean lines only between words. Of the others, some draw the space at which a
// line ends. Gives what that adds to the odds of a space where none is drawn.
float KoreanBias(const std::vector<PdfLine*>& lines, const KoreanSpacing& spacing) {
  // By chance, this share of lines end between words. No guess is surer than the second allows.
  constexpr double kByChance = 0.45, kLeastChance = 0.04;
  constexpr float kStrong = 6, kLeastEvidence = 2;
  size_t drawn = 0, likely = 0;
  double keeps_words = 0;  // The logarithm of the odds that every line does.
  for (size_t i = 0; i + 1 < lines.size(); ++i) {
    const PdfLine &line = *lines[i], &next = *lines[i + 1];
    if (!IsHangul(LastCharacter(line.text)) || !IsHangul(FirstCharacter(next.text))) continue;
    const double chance =
        line.ends_in_space ? 1 : ChanceOf(spacing.OddsOfSpace(line.text, next.text));
    drawn += line.ends_in_space;
    likely += chance > 0.5;
    keeps_words += std::log(std::max(chance, kLeastChance) / kByChance);
  }
  if (keeps_words > kLeastEvidence) return kStrong;
  return drawn >= 2 && 2 * drawn >= likely ? -kStrong : 0;
}

// Some programs end a Thai line at any letter.
bool KeepsThaiWords(const std::vector<PdfLine*>& lines) {
  size_t ends = 0, between_words = 0;
  for (size_t i = 0; i + 1 < lines.size(); ++i) {
    const std::optional<ThaiJoint> joint = FindThaiJoint(lines[i]->text, lines[i + 1]->text);
    ends += joint.has_value();
    between_words += joint == ThaiJoint::kBetweenWords;
  }
  return 5 * between_words >= 4 * ends;
}

}  // namespace

LineEnds::LineEnds(const std::vector<PdfLine*>& lines) {
  for (const PdfLine* line : lines) korean_.Learn(line->text);
  korean_bias_ = KoreanBias(lines, korean_);
  guesses_much_ = GuessesMuch(lines);
  keeps_thai_words_ = KeepsThaiWords(lines);
  if (std::ranges::any_of(lines, [](const PdfLine* line) { return EndsInHyphen(*line); })) {
    LearnHyphens(lines);
  }
}

std::optional<float> LineEnds::KoreanOdds(const PdfLine& line, const PdfLine& next) const {
  const char32_t last = LastCharacter(line.text);
  if (line.ends_in_space || !IsHangul(FirstCharacter(next.text)) ||
      !(IsHangul(last) || IsDecimal(last))) {
    return std::nullopt;
  }
  return korean_.OddsOfSpace(line.text, next.text) + korean_bias_;
}

// A wrong space costs five shingles and adds five, so one in a hundred words makes a tenth.
bool LineEnds::GuessesMuch(const std::vector<PdfLine*>& lines) const {
  double wrong = 0;
  size_t words = 0;
  for (size_t i = 0; i < lines.size(); ++i) {
    words += std::ranges::count(lines[i]->text, ' ') + 1;
    const auto odds = i > 0 ? KoreanOdds(*lines[i - 1], *lines[i]) : std::nullopt;
    if (odds) wrong += ChanceOf(-std::abs(*odds));
  }
  // The root is by how much chance makes the number vary.
  return wrong >= 1 && 100 * (wrong + std::sqrt(wrong)) >= words;
}

void LineEnds::LearnHyphens(const std::vector<PdfLine*>& lines) {
  for (size_t i = 0; i < lines.size(); ++i) {
    CountWords(lines[i]->text, i > 0 && EndsInHyphen(*lines[i - 1]), EndsInHyphen(*lines[i]));
  }
  size_t added = 0, unknown = 0, set_apart = 0;
  for (size_t i = 0; i + 1 < lines.size(); ++i) {
    const std::optional<Parts> parts = PartsOf(*lines[i], *lines[i + 1]);
    if (!parts) continue;
    const Hyphen hyphen = ByWords(*parts);
    added += hyphen == Hyphen::kAdded;
    unknown += hyphen == Hyphen::kUnknown;
    set_apart += parts->set_apart && hyphen != Hyphen::kReal;
  }
  // Lines end at real hyphens about as often as words have them, and more often if the program
  // divides words. A few lines cannot tell. TeX, which draws no spaces, always divides them.
  constexpr size_t kFewLines = 12;
  const double by_chance = 1.0 * lines.size() * hyphens_within_ / (word_count_ + 1);
  const auto draws_spaces = [](const PdfLine* line) { return line->draws_spaces; };
  divides_words_ = lines.size() < kFewLines || std::ranges::none_of(lines, draws_spaces) ||
                   3 * added + unknown > 1.5 + 2 * by_chance + 0.01 * lines.size();
  // A few may be set apart by chance, as when kerning cuts a string there.
  sets_added_apart_ = set_apart >= (divides_words_ ? 1 : 2) && 2 * set_apart >= added + unknown &&
                      4 * set_apart_within_ <= hyphens_within_;
}

void LineEnds::CountWords(std::string_view line, bool cut_at_start, bool cut_at_end) {
  const std::u32string text = FromUtf8(line);
  for (auto at = text.begin(); (at = std::find_if(at, text.end(), IsLetter)) != text.end();) {
    const auto begin = at;
    at = std::find_if_not(at, text.end(), InWord);
    if ((cut_at_start && begin == text.begin()) || (cut_at_end && at == text.end())) continue;
    ++word_count_;
    hyphens_within_ += std::count_if(begin, at, IsHyphen);
    set_apart_within_ += std::count(begin, at, 0xAD);
    words_.insert(Folded({begin, at}));
  }
}

// Nothing unless a hyphen stands between letters that could be one word.
std::optional<LineEnds::Parts> LineEnds::PartsOf(const PdfLine& line, const PdfLine& next) {
  if (!EndsInHyphen(line)) return std::nullopt;
  const std::u32string above = FromUtf8(line.text), below = FromUtf8(next.text);
  const std::u32string_view head(std::find_if_not(above.rbegin(), above.rend(), InWord).base(),
                                 above.end() - 1);
  const std::u32string_view tail(below.begin(), std::ranges::find_if_not(below, InWord));
  const auto upper = [](char32_t c) { return u_isupper(static_cast<UChar32>(c)); };
  if (head.empty() || tail.empty() || upper(tail.front()) != upper(head.back()))
    return std::nullopt;
  return Parts{Folded(head), Folded(tail), line.text.ends_with(kSetApart)};
}

LineEnds::Hyphen LineEnds::ByWords(const Parts& parts) const {
  const auto& [head, tail, set_apart] = parts;
  if (words_.contains(head + tail)) return Hyphen::kAdded;
  if (words_.contains(head + "-" + tail) || FromUtf8(head).size() == 1) return Hyphen::kReal;
  constexpr size_t kLongestSyllable = 3;  // "be" and "in" are words, and begin many more.
  const auto is_word = [&](const std::string& part) {
    return FromUtf8(part).size() > kLongestSyllable && words_.contains(part);
  };
  const bool doubled = head == tail && FromUtf8(head).size() > kLongestSyllable;  // "anak-anak"
  const bool two_words = doubled || (is_word(head) && is_word(tail));
  const bool compound = (head + tail).find('-') != std::string::npos;
  const bool listed = (Among(kHeads, head) && (tail.size() > 4 || words_.contains(tail))) ||
                      (Among(kTails, tail) && (head.size() > kLongestSyllable || head == "au"));
  const bool adverb =
      head == "по" && tail.size() > 10 && (tail.ends_with("му") || tail.ends_with("ки"));
  return adverb || compound || two_words || listed ? Hyphen::kLikelyReal : Hyphen::kUnknown;
}

bool LineEnds::IsReal(const Parts& parts) const {
  const Hyphen hyphen = ByWords(parts);
  if (hyphen == Hyphen::kAdded || hyphen == Hyphen::kReal) return hyphen == Hyphen::kReal;
  if (sets_added_apart_) return !parts.set_apart;
  return hyphen == Hyphen::kLikelyReal || !divides_words_;
}

LineEnds::Joint LineEnds::Between(const PdfLine& line, const PdfLine& next) const {
  using enum Joint;
  const char32_t last = LastCharacter(line.text), first = FirstCharacter(next.text);
  if (const std::optional<Parts> parts = PartsOf(line, next)) {
    if (Among(kConjunctions, parts->tail) && ByWords(*parts) != Hyphen::kAdded &&
        (parts->tail != "or" || !divides_words_)) {
      return kSpace;
    }
    return IsReal(*parts) ? kNothing : kDividedWord;
  }
  if (IsHyphen(last) || last == U'–' || last == U'—' || last == '/') {
    const size_t space = line.text.rfind(' ');
    const bool alone = FromUtf8(line.text.substr(space + 1)).size() == 1;
    return alone ? kSpace : kNothing;
  }
  if ((last == '(' || last == '[') && !line.ends_in_space) return kNothing;
  if (IsUnspaced(last) && IsUnspaced(first)) {
    const bool hides_space =
        keeps_thai_words_ && FindThaiJoint(line.text, next.text) == ThaiJoint::kAcrossWords;
    return line.ends_in_space || hides_space ? kSpace : kNothing;
  }
  if (const std::optional<float> odds = KoreanOdds(line, next))
    return *odds > 0 ? kSpace : kNothing;
  // Korean sets no space before a bracket, or before the particle of a foreign word.
  const bool after_word =
      IsLetter(last) || std::u32string_view(U")]\"'”’").find(last) != std::u32string_view::npos;
  const bool joined = IsHangul(last) ? first == '(' : after_word && BeginsWithParticle(next.text);
  return joined && !line.ends_in_space ? kNothing : kSpace;
}

}  // namespace nearkin
