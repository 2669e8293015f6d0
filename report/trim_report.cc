#include "report/trim_report.h"

#include "report/page.h"

namespace nearkin {
namespace {

void WriteText(const PassageInContext& text, JsonWriter& json) {
  json.Field("before", text.before).Field("passage", text.passage).Field("after", text.after);
}

}  // namespace

void WritePassages(const TrimSummary& summary, JsonWriter& json) {
  json.BeginObject().Key("commonest").BeginArray();
  for (const CommonPassage& passage : summary.commonest) {
    ByteReader encoded(passage.place);
    const PassagePlace place = PassagePlace::Decode(encoded);
    json.BeginObject().Field("cuts", passage.cuts).Field("words", passage.words);
    json.Field("id", place.id).Field("file", place.file).Field("line", place.line);
    WriteText(passage.text, json);
    json.EndObject();
  }
  json.EndArray().Key("samples").BeginArray();
  for (const TrimSummary::Sample& sample : summary.samples) {
    WriteText(sample.text, json.BeginObject().Key("cut").Raw(sample.json));
    json.EndObject();
  }
  json.EndArray().EndObject();
}

std::string RenderTrimReport(const TrimSummary& summary) {
  JsonWriter json;
  WritePassages(summary, json.BeginObject().Key("summary").Raw(summary.json).Key("passages"));
  return RenderPage("Repeated passages", {"dedup.css", "trim.css", "trim.js"},
                    json.EndObject().text());
}

}  // namespace nearkin
