#include "query/essays/check/standings.h"

#include <array>
#include <utility>

namespace nearkin {

// Own work excuses nothing that another author has too.
int Precedence(std::optional<Standing> standing) {
  if (!standing) return 0;
  return standing == Standing::kCommon ? 1 : standing == Standing::kOwn ? 2 : 3;
}

void TallyStandings(std::span<const Span> spans, const Standings& standings,
                    Submission& submission) {
  WordCounts& words = submission.words = {.total = static_cast<uint32_t>(spans.size())};
  // In the order of Standing.
  const std::array counts = {&words.counted,     &words.quoted,       &words.common,
                             &words.reading,     &words.own,          &words.dismissed,
                             &words.in_template, &words.bibliography, &words.cover};
  std::vector<Stretch>& stretches = submission.stretches = {};
  std::optional<Standing> last;
  for (uint32_t i = 0; i < words.total; ++i) {
    const std::optional<Standing> standing = standings[i];
    const bool begins = std::exchange(last, standing) != standing;
    if (!standing) continue;
    ++*counts[static_cast<size_t>(*standing)];
    // Several words can come from one character.
    const bool overlaps = !stretches.empty() && stretches.back().span.end > spans[i].begin;
    if (begins && !overlaps) stretches.push_back({spans[i], *standing});
    stretches.back().span.end = spans[i].end;
  }
}

}  // namespace nearkin
