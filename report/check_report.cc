#include "report/check_report.h"

#include <algorithm>

#include "core/base/json_writer.h"
#include "query/essays/check/check_json.h"
#include "query/essays/overview/overview.h"
#include "report/check_selection.h"
#include "report/page.h"
#include "report/topics_report.h"

// The page's data, which check_model.js describes and reads: the rows of the check's JSON, and the
// texts that they point into. Offsets are in code points.
namespace nearkin {
namespace {

template <typename... Values>
void WriteRow(JsonWriter& json, const Values&... values) {
  json.BeginArray();
  (json.Value(values), ...);
  json.EndArray();
}

template <typename Items, typename Write>
void WriteList(JsonWriter& json, std::string_view key, const Items& items, Write write) {
  json.Key(key).BeginArray();
  for (const auto& item : items) write(item);
  json.EndArray();
}

template <typename Items>
void WriteList(JsonWriter& json, std::string_view key, const Items& items) {
  WriteList(json, key, items, [&](const auto& item) { json.Value(item); });
}

// Of the text between two offsets, and of the names in it.
void WritePiece(JsonWriter& json, std::string_view text, const CodePointOffsets& offsets,
                Span piece, std::span<const Mention> mentions) {
  json.BeginObject().Field("begin", offsets(piece.begin));
  json.Field("string", text.substr(piece.begin, piece.size()));
  WriteList(json, "names", mentions, [&](const Mention& mention) {
    const Span span = {std::max(mention.span.begin, piece.begin),
                       std::min(mention.span.end, piece.end)};
    if (span.begin < span.end) WriteRow(json, offsets(span.begin), offsets(span.end), mention.name);
  });
  json.EndObject();
}

class PageWriter {
 public:
  PageWriter(const CheckResult& result, const ClassOverview& overview, JsonWriter& json)
      : result_(result),
        overview_(overview),
        rows_(result),
        matched_(result.texts.size()),
        json_(json) {}

  void Write() {
    WriteList(json_, "settings", result_.settings, [&](const Setting& setting) {
      WriteRow(json_, setting.name, setting.value, setting.has_paths);
    });
    WriteList(json_, "notes", result_.notes);
    json_.Key("essays").BeginArray();
    for (size_t i = 0; i < result_.submissions.size(); ++i) WriteSubmission(i);
    json_.EndArray().Key("texts").BeginArray();
    for (size_t i = 0; i < result_.texts.size(); ++i) WriteText(i);
    json_.EndArray();
    WriteList(json_, "groups", result_.groups,
              [&](const LinkedGroup& group) { WriteGroup(group); });
    WriteList(json_, "same_authors", result_.same_authors, [&](const SameAuthor& party) {
      WriteList(json_.BeginObject().Field("reason", Explain(party.basis)), "members",
                party.members);
      json_.EndObject();
    });
    WriteList(json_, "shared_metadata", result_.shared_metadata, [&](const SharedMetadata& shared) {
      WriteList(json_.BeginObject().Field("author", shared.author), "members", shared.members);
      json_.EndObject();
    });
    WriteList(json_, "messages", overview_.in_messages, [&](const auto& entry) {
      const auto& [message, mentions] = entry;
      const Span whole = {0, static_cast<uint32_t>(message.size())};
      WritePiece(json_, message, CodePointOffsets(message), whole, mentions);
    });
    if (overview_.topics) WriteTopicMap(*overview_.topics, json_.Key("topics"));
  }

 private:
  void WriteSubmission(size_t i) {
    const Submission& submission = result_.submissions[i];
    const std::vector<const SourceMatch*> shown = SourcesToShow(submission);
    rows_.Write(i, shown, json_.BeginObject().Key("row"));
    WriteList(json_, "source_texts", shown, [&](const SourceMatch* source) {
      json_.Value(source->text);
      for (const MatchedPassage& passage : source->passages)
        matched_[source->text].push_back(passage.b);
      for (const MatchedLead& lead : source->leads) matched_[source->text].push_back(lead.b);
    });
    json_.Field("evidence", submission.evidence());
    json_.Field("more_sources", submission.sources.size() - shown.size()).EndObject();
  }

  void WriteText(size_t i) {
    const CheckedText& text = result_.texts[i];
    const CodePointOffsets& offsets = rows_.offsets(i);
    const auto write_offset = [&](uint32_t byte) { json_.Value(offsets(byte)); };
    json_.BeginObject().Field("origin", Name(text.origin)).Field("id", text.id);
    json_.Field("author", text.author).Field("label", text.label).Field("sha256", text.sha256);
    json_.Field("file", text.file);
    WriteList(json_, "own_names", overview_.own_names[i]);
    WriteList(json_, "pages", text.page_starts, write_offset);
    WriteList(json_, "paragraphs", ParagraphStarts(text.text), write_offset);
    const std::vector<Span> whole = {{0, static_cast<uint32_t>(text.text.size())}};
    WriteList(
        json_, "pieces",
        text.origin == Origin::kSubmission ? whole : Excerpts(text.text, matched_[i]),
        [&](Span piece) { WritePiece(json_, text.text, offsets, piece, overview_.mentions[i]); });
    json_.EndObject();
  }

  void WriteGroup(const LinkedGroup& group) {
    WriteList(json_.BeginObject(), "members", group.members);
    const std::vector<LinkedGroup::Link> links = LinksToShow(group);
    json_.Field("complete", links.size() == group.links.size());
    WriteList(json_, "links", links, [&](const LinkedGroup::Link& link) {
      WriteRow(json_, link.a, link.b, link.counted_words);
    });
    json_.EndObject();
  }

  const CheckResult& result_;
  const ClassOverview& overview_;
  const CheckJson rows_;
  std::vector<std::vector<Span>> matched_;  // For each text, the passages that the page shows.
  JsonWriter& json_;
};

}  // namespace

void WriteViewerData(const CheckResult& result, const ClassOverview& overview, JsonWriter& json) {
  PageWriter(result, overview, json).Write();
}

std::string RenderCheckReport(const CheckResult& result, const ClassOverview& overview) {
  JsonWriter json;
  WriteViewerData(result, overview, json.BeginObject());
  return RenderPage(kCheckReportTitle,
                    {"topic_map.css", "check.css", "check_print.css", "check.js"},
                    json.EndObject().text());
}

}  // namespace nearkin
