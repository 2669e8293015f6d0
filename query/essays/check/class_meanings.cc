#include "query/essays/check/class_meanings.h"

#include <algorithm>

#include "query/essays/meaning/neighbours.h"

namespace nearkin {

absl::Status ClassMeanings::ReadClass(const ClassSearch& search, const MeaningOptions& options,
                                      const Snapshot* index, std::vector<OutsideText>& outside,
                                      CheckResult& result) {
  std::vector<TextToEncode> texts;
  for (size_t i = 0; i < search.submissions.size(); ++i)
    texts.push_back({result.texts[i].id, result.texts[i].text});
  NK_ASSIGN_OR_RETURN(submissions,
                      ReadMeanings(options, texts, search.workers, search.observer, result.notes));
  if (index == nullptr) return absl::OkStatus();

  NK_ASSIGN_OR_RETURN(in_index,
                      FindNearSentences(*index, submissions, {.documents = Neighbours::kKept},
                                        search.workers, search.observer));
  std::vector<bool> wanted(index->next_number());
  for (const NearSentences& of_text : in_index) {
    for (const std::vector<NearSentence>& of_sentence : of_text) {
      for (const NearSentence& near : of_sentence) wanted[near.document] = true;
    }
  }
  for (const OutsideText& text : outside) {
    if (text.text.origin == Origin::kIndex) wanted[text.number] = false;
  }
  DocumentReader reader(*index);
  for (DocumentNumber number = 0; number < wanted.size(); ++number) {
    if (!wanted[number]) continue;
    NK_RETURN_IF_ERROR(reader.Read(number));
    DescribeIndexed(number, reader.record(), outside.emplace_back());
  }
  return absl::OkStatus();
}

absl::Status ClassMeanings::ReadGiven(const ClassSearch& search, const MeaningOptions& options,
                                      std::span<const OutsideText> outside,
                                      std::span<const std::string> template_texts,
                                      CheckResult& result) {
  std::vector<TextToEncode> texts;
  for (const OutsideText& one : outside) {
    if (one.text.origin != Origin::kIndex) texts.push_back({one.text.id, one.text.text});
  }
  for (const std::string& text : template_texts) texts.push_back({"A template", text});
  if (texts.empty()) return absl::OkStatus();
  NK_ASSIGN_OR_RETURN(given,
                      ReadMeanings(options, texts, search.workers, search.observer, result.notes));
  templates.assign(given.end() - std::ssize(template_texts), given.end());
  given.resize(given.size() - templates.size());
  return absl::OkStatus();
}

}  // namespace nearkin
