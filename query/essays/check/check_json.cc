#include "query/essays/check/check_json.h"

#include "query/essays/align/comparison.h"
#include "query/essays/check/author_findings.h"
#include "query/essays/check/groups.h"

namespace nearkin {
namespace {

void WriteOrNull(std::string_view key, std::string_view text, JsonWriter& json) {
  text.empty() ? json.Key(key).Null() : json.Field(key, text);
}

void WriteWords(const WordCounts& words, JsonWriter& json) {
  json.BeginObject().Field("total", words.total).Field("template", words.in_template);
  json.Field("bibliography", words.bibliography)
      .Field("cover", words.cover)
      .Field("scored", words.scored());
  json.Field("quoted", words.quoted).Field("common", words.common);
  json.Field("reading", words.reading).Field("own", words.own);
  json.Field("dismissed", words.dismissed).Field("counted", words.counted).EndObject();
}

void WritePlaces(std::span<const Span> places, const CodePointOffsets& offsets, JsonWriter& json) {
  json.BeginArray();
  for (const Span place : places) WriteSpan(offsets(place), json);
  json.EndArray();
}

void WriteFlag(const Flag& flag, const CodePointOffsets& offsets, JsonWriter& json) {
  json.BeginObject().Field("kind", flag.kind).Field("message", flag.message);
  WritePlaces(flag.places, offsets, json.Key("places"));
  if (!flag.hidden.empty()) {
    json.Key("hidden").BeginArray();
    for (const std::string& text : flag.hidden) json.Value(text);
    json.EndArray();
  }
  json.EndObject();
}

void WriteDismissal(const Dismissal& dismissal, const CheckResult& result,
                    const CodePointOffsets& offsets, JsonWriter& json) {
  const CheckedText every, &source = dismissal.source ? result.texts[*dismissal.source] : every;
  WriteOrNull("source", source.id, json.BeginObject());
  WriteOrNull("label", source.label, json);
  WritePlaces(dismissal.places, offsets, json.Key("places"));
  json.Field("words", dismissal.words).Field("reason", dismissal.reason);
  WriteOrNull("reviewer", dismissal.reviewer, json);
  WriteOrNull("date", dismissal.date, json);
  if (dismissal.decision != 0) json.Field("decision", dismissal.decision);
  json.EndObject();
}

void WriteSharedMetadata(const CheckResult& result, size_t submission, JsonWriter& json) {
  json.BeginArray();
  for (const SharedMetadata& shared : result.shared_metadata) {
    if (!std::ranges::binary_search(shared.members, submission)) continue;
    json.BeginObject().Field("author", shared.author).Key("files").BeginArray();
    for (const uint32_t member : shared.members) {
      if (member != submission) json.Value(result.texts[member].id);
    }
    json.EndArray().EndObject();
  }
  json.EndArray();
}

void WriteStretches(const std::vector<Stretch>& stretches, std::string_view side,
                    const CodePointOffsets& offsets, JsonWriter& json) {
  json.BeginArray();
  for (const Stretch& stretch : stretches) {
    WriteSpan(offsets(stretch.span), json.BeginObject().Key(side));
    json.Field("standing", Name(stretch.standing)).EndObject();
  }
  json.EndArray();
}

}  // namespace

CheckJson::CheckJson(const CheckResult& result) : result_(result), groups_(GroupNumbers(result)) {
  for (const CheckedText& text : result.texts) offsets_.emplace_back(text.text);
}

void CheckJson::WriteSource(size_t submission, const SourceMatch& match, JsonWriter& json) const {
  const CheckedText& text = result_.texts[match.text];
  json.BeginObject().Field("id", text.id).Field("origin", Name(text.origin));
  WriteOrNull("author", text.author, json);
  WriteOrNull("label", text.label, json);
  WritePlaces(text.recognized, offsets_[match.text], json.Key("ocr"));
  json.Field("score", match.score).Field("evidence", match.evidence);
  json.Field("counted_words", match.counted_words);
  if (const Submission& of = result_.submissions[submission]; of.meaning) {
    json.Field("meaning_score", of.ShareOf(match.meaning_words));
    json.Field("meaning_words", match.meaning_words);
  }
  json.Field("jaccard", match.jaccard).Field("cosine", match.cosine).Key("passages").BeginArray();
  for (const MatchedPassage& passage : match.passages) {
    WritePassageFields(passage, offsets_[submission], offsets_[match.text], json.BeginObject());
    json.Field("standing", Name(passage.standing));
    json.Field("counted_words", passage.counted_words);
    WriteStretches(passage.a_shared, "a", offsets_[submission], json.Key("a_shared"));
    WriteStretches(passage.b_shared, "b", offsets_[match.text], json.Key("b_shared"));
    WritePlaces(passage.a_changed, offsets_[submission], json.Key("a_changed"));
    json.EndObject();
  }
  for (const MatchedLead& lead : match.leads) {
    WriteLeadFields(lead, offsets_[submission], offsets_[match.text], json.BeginObject());
    json.Field("standing", lead.excuse ? Name(*lead.excuse) : "lead").Field("counted_words", 0);
    json.Key("a_shared").Raw("[]").Key("b_shared").Raw("[]").Key("a_changed").Raw("[]").EndObject();
  }
  json.EndArray().EndObject();
}

void CheckJson::Write(size_t index, JsonWriter& json) const {
  std::vector<const SourceMatch*> sources;
  for (const SourceMatch& match : result_.submissions[index].sources) sources.push_back(&match);
  Write(index, sources, json);
}

void CheckJson::Write(size_t index, std::span<const SourceMatch* const> sources,
                      JsonWriter& json) const {
  const CheckedText& text = result_.texts[index];
  const Submission& submission = result_.submissions[index];
  json.BeginObject().Field("id", text.id);
  WriteOrNull("author", text.author, json);
  json.Field("status", Name(submission.status));
  WriteOrNull("reason", submission.reason, json);
  submission.score ? json.Field("score", *submission.score) : json.Key("score").Null();
  if (const auto& meaning = submission.meaning) {
    json.Field("meaning_score", submission.ShareOf(meaning->words));
    json.Field("meaning_words", meaning->words);
    WritePlaces(meaning->stretches, offsets_[index], json.Key("meaning_stretches"));
  }
  WriteWords(submission.words, json.Key("words"));
  groups_[index] > 0 ? json.Field("group", groups_[index]) : json.Key("group").Null();
  WriteSameAuthor(result_, index, json.Key("same_author"));
  WriteSharedMetadata(result_, index, json.Key("shared_metadata"));
  WriteOrNull("sha256", text.sha256, json);
  WritePlaces(text.recognized, offsets_[index], json.Key("ocr"));
  json.Field("ocr_words", submission.recognized_words);
  WriteStructureFields(submission.structure, offsets_[index], json);
  json.Key("flags").BeginArray();
  for (const Flag& flag : submission.flags) WriteFlag(flag, offsets_[index], json);
  json.EndArray().Key("dismissals").BeginArray();
  for (const Dismissal& dismissal : submission.dismissals)
    WriteDismissal(dismissal, result_, offsets_[index], json);
  WriteStretches(submission.stretches, "a", offsets_[index], json.EndArray().Key("stretches"));
  json.Key("sources").BeginArray();
  for (const SourceMatch* match : sources) WriteSource(index, *match, json);
  json.EndArray().EndObject();
}

}  // namespace nearkin
