#include "query/essays/check/leads.h"

#include <algorithm>
#include <functional>

#include "query/essays/meaning/sentence_text.h"

namespace nearkin {
namespace {

// The share of a lead that must stand outside quotations.
constexpr float kLeastUnquoted = 0.25F;

std::vector<Span> Stretches(std::span<const Span> words, std::span<const uint8_t> flags) {
  std::vector<Span> stretches;
  for (size_t word = 0; word < words.size(); ++word) {
    if (!flags[word]) continue;
    if (word == 0 || !flags[word - 1]) stretches.push_back(words[word]);
    stretches.back().end = words[word].end;
  }
  return stretches;
}

// Matched or not. A text that is nearly all quotation has its quoted words counted.
std::vector<uint8_t> QuotedWords(std::span<const Span> words, const Submission& submission) {
  std::vector<uint8_t> quoted(words.size());
  if (std::ranges::count(submission.flags, "all-quoted", &Flag::kind) > 0) return quoted;
  for (const Structure::Quotation& quotation : submission.structure.quotations)
    FlagWords(words, quotation.span, 1, quoted);
  return quoted;
}

}  // namespace

void ExcuseQuotedLeads(std::span<const Span> words, Submission& submission) {
  const std::vector<uint8_t> quoted = QuotedWords(words, submission);
  for (SourceMatch& match : submission.sources) {
    if (match.leads.empty()) continue;
    std::vector<uint8_t> paired(words.size());
    for (MatchedLead& lead : match.leads) {
      const auto unquoted = static_cast<float>(FlagLeadWords(words, lead, quoted, paired));
      const auto in_quotations = static_cast<float>(
          std::count(quoted.begin() + lead.a_words.begin, quoted.begin() + lead.a_words.end, 1));
      if (!lead.excuse && unquoted < kLeastUnquoted * (unquoted + in_quotations))
        lead.excuse = Standing::kQuoted;
    }
  }
}

void TallyLeads(std::span<const Span> words, Submission& submission) {
  std::vector<uint8_t> taken = QuotedWords(words, submission);
  for (const auto& [span, standing] : submission.stretches) {
    // A few common words in a rewritten sentence are part of it.
    if (standing != Standing::kCommon) FlagWords(words, span, 1, taken);
  }

  std::vector<uint8_t> in_any(words.size());
  for (SourceMatch& match : submission.sources) {
    if (match.leads.empty()) continue;
    match.evidence -= match.meaning_evidence();
    match.meaning_words = 0;
    std::vector<uint8_t> paired(words.size());
    for (const MatchedLead& lead : match.leads) {
      if (lead.excuse) continue;
      match.meaning_words += FlagLeadWords(words, lead, taken, paired);
      FlagLeadWords(words, lead, taken, in_any);
    }
    match.evidence = std::max(match.evidence, 0.0) + match.meaning_evidence();
  }
  submission.meaning = {static_cast<uint32_t>(std::ranges::count(in_any, 1)),
                        Stretches(words, in_any)};
  std::ranges::stable_sort(submission.sources, std::greater(), &SourceMatch::rank);
}

}  // namespace nearkin
