#include "query/essays/check/misleading_scores.h"

#include <algorithm>
#include <string>
#include <utility>

namespace nearkin {
namespace {

// A name and a covering note take up to this many words. More are an answer, however short.
constexpr uint32_t kLongestNote = 30;
constexpr uint32_t kLongestName = 8;
constexpr uint32_t kLeastWordsToFlag = 50;

// The words that are compared, and how many of them are part of a link.
std::pair<uint32_t, uint32_t> CountWords(std::string_view text, const PreparedSubmission& essay) {
  uint32_t linked = 0, end = 0;
  for (const Span word : essay.wording.spans) {
    const std::string_view rest = text.substr(word.begin);
    if (rest.starts_with("http://") || rest.starts_with("https://") || rest.starts_with("www.")) {
      end = std::min(text.find_first_of(" \t\r\n", word.begin), text.size());
    }
    linked += word.begin < end;
  }
  return {essay.wording.size() - linked, linked};
}

// Why the file seems not to hold the essay as text, with the remedy; or "".
std::string WhatIsMissing(std::string_view text, const PreparedSubmission& essay,
                          const WordCounts& counts) {
  const auto [words, linked] = CountWords(text, essay);
  const bool has_link = linked > 0 || std::ranges::count(essay.layout.parts, Layout::Role::kLink,
                                                         &Layout::Part::role) > 0;
  if (words <= kLongestNote && !essay.layout.pictures.empty()) {
    return "it holds a picture and little else. If the essay is in the picture, ask for the "
           "original.";
  }
  if (words <= kLongestNote && has_link) {
    return "it holds a link and little else. What the link leads to was not read, so download "
           "that.";
  }
  const uint32_t given = counts.in_template + counts.common;
  const uint32_t own = counts.scored() - counts.common;
  if (counts.counted == 0 && own <= kLongestName && given > 4 * own) {
    return fmt::format("it holds {} and next to nothing else. Ask whether it is the right file.",
                       counts.in_template > counts.common ? "the text that was handed out"
                                                          : "wording that is common to the class");
  }
  if (own == 0)
    return "it holds only a cover page or references. Ask whether it is the right file.";
  return "";
}

// A story's dialogue is uncited quotation too. So a quotation counts here only as far as it is
// found elsewhere, or if it is longer than people speak.
void FlagUncitedQuotation(const PreparedSubmission& essay, Submission& submission) {
  constexpr double kLargely = 0.3;
  constexpr uint32_t kLongestSpeech = 60;
  const auto words_in = [&](Span bytes) -> uint32_t {
    return bytes.begin < bytes.end ? essay.wording.WordsIn(bytes).size() : 0;
  };
  Flag flag = {"uncited-quotation"};
  uint32_t uncited = 0;
  for (const auto& [span, block, cited] : submission.structure.quotations) {
    if (cited) continue;
    uint32_t found = 0;
    for (auto stretch = std::ranges::upper_bound(submission.stretches, span.begin, {},
                                                 [](auto& one) { return one.span.end; });
         stretch != submission.stretches.end() && stretch->span.begin < span.end; ++stretch) {
      found += words_in(
          {std::max(span.begin, stretch->span.begin), std::min(span.end, stretch->span.end)});
    }
    if (words_in(span) > kLongestSpeech) found = words_in(span);
    if (found > 0) flag.places.push_back(span);
    uncited += found;
  }
  const double scored = submission.words.scored();
  const bool counted = std::ranges::count(submission.flags, "all-quoted", &Flag::kind) > 0;
  if (scored < kLeastWordsToFlag || counted) return;
  // Two lines from a work that is listed at the end are a large share of a short answer.
  const bool excused = submission.words.bibliography > 0 && uncited < kLeastWordsToFlag;
  if (uncited >= kLargely * scored && !excused) {
    flag.message = fmt::format(
        "{:.0f}% of the text is quotation with no citation beside it. Quoted words are not in the "
        "score.",
        100 * uncited / scored);
    submission.flags.push_back(std::move(flag));
  } else if (constexpr double kMostOfText = 0.75; submission.words.reading > kMostOfText * scored) {
    submission.flags.push_back(
        {flag.kind,
         fmt::format("{:.0f}% of the text is wording from the readings, which is not in the score.",
                     100 * submission.words.reading / scored)});
  }
}

}  // namespace

void QualifyScore(const CheckedText& text, const PreparedSubmission& essay, Submission& submission,
                  Observer& observer) {
  if (submission.status == ReadStatus::kUnread) return;
  FlagUncitedQuotation(essay, submission);
  if (submission.status != ReadStatus::kChecked) return;
  const std::string missing = WhatIsMissing(text.text, essay, submission.words);
  if (missing.empty()) return;
  const absl::Status problem = BadInput("{}: {}", text.id, missing);
  observer.Problem(problem);
  submission.status = ReadStatus::kPartial;
  submission.reason = Message(problem);
}

}  // namespace nearkin
