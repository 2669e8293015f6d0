#include "report/dedup_report.h"

#include "core/base/json_writer.h"
#include "report/page.h"
#include "report/trim_report.h"

namespace nearkin {
namespace {

void WriteExcerpt(const Excerpt& excerpt, JsonWriter& json) {
  json.BeginObject().Field("words", excerpt.words).Field("marked", excerpt.marked_words);
  json.Key("parts").BeginArray();
  for (const Excerpt::Part& part : excerpt.parts) {
    if (part.hidden_words > 0) {
      json.BeginObject()
          .Field("hidden", part.hidden_words)
          .Field("hidden_marked", part.hidden_marked);
    } else {
      json.BeginObject().Field("text", part.text);
      if (part.marked) json.Field("marked", true);
    }
    json.EndObject();
  }
  json.EndArray().EndObject();
}

void WriteDocument(const Examples::Document& document, JsonWriter& json) {
  json.BeginObject().Field("id", document.id).Field("file", document.file);
  json.Field("line", document.line);
  if (document.excerpt) WriteExcerpt(*document.excerpt, json.Key("excerpt"));
  json.EndObject();
}

void WritePairs(const std::vector<Examples::Pair>& pairs, JsonWriter& json) {
  constexpr std::string_view kHolders[] = {"corpus", "reference", "index", "benchmark"};
  json.BeginArray();
  for (const Examples::Pair& pair : pairs) {
    json.BeginObject().Field("holder", kHolders[static_cast<int>(pair.holder)]);
    json.Field("similarity", pair.similarity).Field("too_long", pair.too_long);
    WriteDocument(pair.removed, json.Key("removed"));
    WriteDocument(pair.kept, json.Key("kept"));
    json.EndObject();
  }
  json.EndArray();
}

void WriteGroups(const std::vector<Examples::Group>& groups, JsonWriter& json) {
  json.BeginArray();
  for (const Examples::Group& group : groups) {
    WritePairs(group.pairs, json.BeginObject().Field("removed", group.removed).Key("pairs"));
    json.EndObject();
  }
  json.EndArray();
}

void WriteBoilerplate(const Boilerplate& wording, JsonWriter& json) {
  json.BeginObject().Field("words", wording.words).Field("groups", wording.groups);
  json.Field("removed", wording.removed).Field("kept_id", wording.kept_id);
  json.Field("kept_own", wording.kept_own).Field("removed_id", wording.removed_id);
  json.Field("removed_own", wording.removed_own).Key("passages").BeginArray();
  for (const std::string& passage : wording.passages) json.Value(passage);
  json.EndArray().EndObject();
}

}  // namespace

std::string RenderDedupReport(const DedupSummary& summary) {
  const Examples& examples = summary.examples;
  JsonWriter json;
  json.BeginObject().Key("summary").Raw(summary.json).Key("histogram").BeginArray();
  for (const uint64_t count : examples.histogram) json.Value(count);
  WritePairs(examples.least_similar, json.EndArray().Key("least_similar"));
  WriteGroups(examples.groups, json.Key("groups"));
  WriteGroups(examples.benchmark_items, json.Key("benchmark_items"));
  json.Key("boilerplate").BeginArray();
  for (const Boilerplate& wording : examples.boilerplate) WriteBoilerplate(wording, json);
  json.EndArray();
  if (summary.trim) WritePassages(*summary.trim, json.Key("passages"));
  return RenderPage("Deduplication report", {"dedup.css", "trim.css", "dedup.js"},
                    json.EndObject().text());
}

}  // namespace nearkin
