#include "query/essays/stored/concealing.h"

#include <algorithm>
#include <string_view>

namespace nearkin {
namespace {

constexpr std::string_view kGap = " […] ";

// A text with only some of its spans.
class Remnant {
 public:
  Remnant(std::string_view whole, std::vector<Span> spans) {
    std::ranges::sort(spans, {}, &Span::begin);
    for (const Span span : spans) {
      // Spaces and punctuation between two shared stretches give nothing away.
      const bool joins = !kept_.empty() && whole.find_first_not_of(" \t\r\n.,;:!?'\"()-",
                                                                   kept_.back().end) >= span.begin;
      if (!joins) kept_.push_back(span);
      kept_.back().end = std::max(kept_.back().end, span.end);
    }
    for (const Span span : kept_) {
      if (!text.empty()) text += kGap;
      begins_.push_back(text.size());
      text += whole.substr(span.begin, span.size());
    }
  }

  // The part of a span of the whole text that is left.
  Span Locate(Span span) const {
    const auto first = std::ranges::upper_bound(kept_, span.begin, {}, &Span::end);
    const auto after = std::ranges::lower_bound(kept_, span.end, {}, &Span::begin);
    if (first >= after) return {0, 0};
    const auto place = [&](auto piece, uint32_t byte) {
      return begins_[piece - kept_.begin()] + std::clamp(byte, piece->begin, piece->end) -
             piece->begin;
    };
    return {place(first, span.begin), place(after - 1, span.end)};
  }

  std::string text;

 private:
  std::vector<Span> kept_;
  std::vector<uint32_t> begins_;  // Of each, in `text`.
};

}  // namespace

void KeepOnlyShared(uint32_t text, CheckResult& result) {
  std::vector<Span> shared;
  std::vector<Span*> places;
  const auto keep = [&](Span& span) {
    shared.push_back(span);
    places.push_back(&span);
  };
  for (Submission& submission : result.submissions) {
    for (SourceMatch& match : submission.sources) {
      if (match.text != text) continue;
      for (MatchedPassage& passage : match.passages) {
        places.push_back(&passage.b);
        for (Stretch& stretch : passage.b_shared) keep(stretch.span);
      }
      for (MatchedLead& lead : match.leads) {
        places.push_back(&lead.b);
        for (SentencePair& pair : lead.sentences) keep(pair.b);
      }
    }
  }
  CheckedText& concealed = result.texts[text];
  Remnant remnant(concealed.text, std::move(shared));
  for (Span* place : places) *place = remnant.Locate(*place);
  concealed = {.origin = concealed.origin, .text = std::move(remnant.text)};
}

}  // namespace nearkin
