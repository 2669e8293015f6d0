#include "query/essays/overview/overview.h"

#include <algorithm>
#include <cmath>

#include "core/text/utf8.h"
#include "query/essays/overview/known_names.h"

namespace nearkin {
namespace {

constexpr size_t kFewestEssaysToMap = 20;
constexpr int kMostTopics = 8;
constexpr size_t kTopicBytes = 8 << 10;  // The start of a long essay tells its subject.

void FindInMessages(const CheckResult& result, const KnownNames& names, ClassOverview& overview) {
  const auto search = [&](const std::string& message) {
    std::vector<Mention> mentions = FindMentions(message, NameTokens(message), names);
    if (!mentions.empty()) overview.in_messages.emplace(message, std::move(mentions));
  };
  for (size_t i = 0; i < result.submissions.size(); ++i) {
    search(result.texts[i].file);
    search(result.submissions[i].reason);
    for (const Dismissal& dismissal : result.submissions[i].dismissals) search(dismissal.reason);
    for (const auto& flag : result.submissions[i].flags) {
      search(flag.message);
      std::ranges::for_each(flag.hidden, search);
    }
  }
}

// Names, and what the score leaves out, are no part of an essay's subject.
std::string SubjectOf(std::string text, const Submission& submission,
                      std::span<const Mention> mentions) {
  const auto blank = [&](Span span) { std::fill_n(text.begin() + span.begin, span.size(), ' '); };
  for (const Mention& mention : mentions) blank(mention.span);
  for (const Stretch& stretch : submission.stretches) {
    if (IsLeftOut(stretch.standing)) blank(stretch.span);
  }
  text.erase(
      std::unique(text.begin(), text.end(), [](char a, char b) { return a == ' ' && b == ' '; }),
      text.end());
  return std::string(Truncate(text, kTopicBytes));
}

void MapClass(const CheckResult& result, const KnownNames& names, Workers& workers,
              ClassOverview& overview) {
  std::vector<std::string> texts;
  std::vector<std::string> ids;
  for (size_t i = 0; i < result.submissions.size(); ++i) {
    if (result.submissions[i].words.scored() == 0) continue;
    texts.push_back(SubjectOf(result.texts[i].text, result.submissions[i], overview.mentions[i]));
    ids.push_back(std::to_string(i));
  }
  if (texts.size() < kFewestEssaysToMap) return;
  const int topics = std::min(static_cast<int>(std::cbrt(texts.size())), kMostTopics);
  const std::vector<std::string_view> views(texts.begin(), texts.end());
  absl::StatusOr<TopicMap> map =
      MapTopics(views, std::move(ids), {.topics = topics, .epsilon = 0.5, .restarts = 3}, workers);
  // A class that cannot be mapped, such as one of symbols alone, still gets the rest.
  if (!map.ok()) return;
  // "rose" was left in the texts as a word, but as a label it would point to Rose.
  for (Topic& topic : map->topics) {
    std::erase_if(topic.words, [&](const std::string& word) {
      return std::ranges::any_of(NameTokens(word), [&](const NameToken& token) {
        const KnownName* name = names.Find(token.key);
        return name != nullptr && !name->guessed;
      });
    });
  }
  overview.topics = *std::move(map);
}

}  // namespace

absl::StatusOr<ClassOverview> SurveyClass(const CheckResult& result, Workers& workers) {
  // Only the submissions' tokens are kept, since the sources may be a library.
  std::vector<std::vector<NameToken>> tokens(result.submissions.size());
  NK_RETURN_IF_ERROR(workers.ForEach(tokens.size(), [&](size_t i, int) {
    tokens[i] = NameTokens(result.texts[i].text);
    return absl::OkStatus();
  }));
  const KnownNames names = KnownNames::Of(result, tokens);

  ClassOverview overview = {.own_names = names.of_text};
  overview.mentions.resize(result.texts.size());
  NK_RETURN_IF_ERROR(workers.ForEach(result.texts.size(), [&](size_t i, int) {
    const std::string& text = result.texts[i].text;
    overview.mentions[i] =
        FindMentions(text, i < tokens.size() ? std::move(tokens[i]) : NameTokens(text), names);
    return absl::OkStatus();
  }));
  FindInMessages(result, names, overview);
  MapClass(result, names, workers, overview);
  NK_RETURN_IF_ERROR(workers.CheckInterrupt());
  return overview;
}

}  // namespace nearkin
