#include "query/essays/check/set_apart.h"

#include <algorithm>
#include <utility>

#include "core/base/status.h"
#include "query/essays/check/bibliography.h"
#include "query/essays/check/cover.h"
#include "query/essays/check/quotation_marks.h"
#include "query/essays/check/quotations.h"

namespace nearkin {
namespace {

using Kind = Structure::Part::Kind;
using Role = Layout::Role;

// Anything longer is not a quotation in an essay, or has lost its closing mark.
constexpr uint32_t kLongestUncited = 200, kLongestCited = 500;
// With more than this share in quotations, they are not honoured.
constexpr double kMostQuoted = 0.75;
// An answer of fewer words may well be a quotation and little else.
constexpr uint32_t kLeastWordsToFlag = 50;

std::vector<Span> WordsOf(Role role, const Layout& layout, const Wording& wording) {
  std::vector<Span> found;
  for (const Layout::Part& part : layout.parts) {
    if (part.role != role) continue;
    const Span words = wording.WordsIn(part.span);
    if (words.size() > 0) found.push_back(words);
  }
  return found;
}

void ListParts(const Layout& layout, std::vector<Structure::Part>& parts) {
  for (const auto& [role, span] : layout.parts) {
    if (role == Role::kHeading) parts.push_back({Kind::kHeading, span});
    if (role == Role::kTable) parts.push_back({Kind::kTable, span});
    if (role == Role::kNote) parts.push_back({Kind::kNote, span});
  }
  for (const auto& [at, lines] : layout.pictures) {
    parts.push_back({lines > 0 ? Kind::kPictureOfText : Kind::kPicture, {at, at}});
  }
  std::ranges::stable_sort(parts, {}, [](auto& part) { return part.span.begin; });
}

// The spans of `quotations` are in words.
void MarkQuotations(std::vector<Structure::Quotation> quotations, const Wording& wording,
                    std::vector<Standing>& marks, Submission& submission) {
  const auto own_words = [&](Span range) -> uint32_t {
    return std::count(marks.begin() + range.begin, marks.begin() + range.end, Standing::kCounted);
  };
  const double words = own_words({0, wording.size()});
  double quoted = 0;
  for (const Structure::Quotation& quotation : quotations) quoted += own_words(quotation.span);
  Flag* flag = nullptr;
  if (words >= kLeastWordsToFlag && quoted > kMostQuoted * words) {
    flag = &submission.flags.emplace_back(Flag{
        "all-quoted", fmt::format("{:.0f}% of the text is set as quotation, so quoted words are "
                                  "counted like any others.",
                                  100 * quoted / words)});
  }
  for (const auto& [span, block, cited] : quotations) {
    const uint32_t own = own_words(span);
    if (own == 0) continue;  // Such as a title in a reference.
    if (flag != nullptr) {
      flag->places.push_back(wording.Bytes(span));
    } else if (own > (cited ? kLongestCited : kLongestUncited)) {
      continue;
    } else {
      std::replace(marks.begin() + span.begin, marks.begin() + span.end, Standing::kCounted,
                   Standing::kQuoted);
    }
    submission.structure.quotations.push_back({wording.Bytes(span), block, cited});
  }
}

}  // namespace

std::vector<Standing> SetApart(std::string_view text, const Wording& wording, const Layout& layout,
                               const TemplateText& template_text, Submission& submission) {
  std::vector<Standing> marks(wording.size(), Standing::kCounted);
  const auto mark = [&](const std::vector<Span>& ranges, Standing standing, Kind kind) {
    for (const Span range : ranges) {
      if (range.size() == 0) continue;
      std::fill_n(&marks[range.begin], range.size(), standing);
      submission.structure.parts.push_back({kind, wording.Bytes(range)});
    }
  };
  const Shape shape(text, wording, layout);
  const std::vector<Span> notes = WordsOf(Role::kNote, layout, wording);
  const Bibliography bibliography = FindBibliography(shape, wording, notes);
  mark(bibliography.lists, Standing::kBibliography, Kind::kReferences);
  if (bibliography.false_heading) {
    submission.flags.push_back({"false-bibliography",
                                "Most of the text stands under a heading for references. It is "
                                "checked like any other text.",
                                {wording.Bytes(*bibliography.false_heading)}});
  }
  const uint32_t second_page = layout.page_starts.empty()
                                   ? wording.size()
                                   : wording.WordsIn({0, layout.page_starts.front()}).end;
  mark(FindCover(shape, wording, second_page), Standing::kCover, Kind::kCover);
  ListParts(layout, submission.structure.parts);

  const std::vector<uint8_t> in_template = template_text.Cover(wording.words);
  for (uint32_t i = 0; i < wording.size(); ++i) {
    if (in_template[i]) marks[i] = Standing::kTemplate;
  }
  const QuotationSigns signs = {.marked = FindMarkedQuotations(text, wording, notes),
                                .blocks = WordsOf(Role::kBlock, layout, wording),
                                .links = WordsOf(Role::kLink, layout, wording),
                                .authors = bibliography.authors};
  MarkQuotations(FindQuotations(shape, wording, signs), wording, marks, submission);
  return marks;
}

}  // namespace nearkin
