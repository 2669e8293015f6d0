#include "core/base/json_writer.h"
#include "indexer/input/records/json_text.h"
#include "indexer/input/records/value_reader.h"
#include "indexer/output/format_edits.h"

namespace nearkin {
namespace {

void AddCuts(std::string_view object, const InputOptions& options, std::span<const TextCut> cuts,
             std::vector<Replacement>& edits) {
  ValueScratch scratch;
  std::vector<uint32_t> offsets;
  uint32_t begin = 0;
  uint64_t present = 0;
  const auto cut = [&](const JsonText& value, size_t, bool) {
    scratch.Clear();
    const auto size = static_cast<uint32_t>(value.Text(scratch).size());
    if (size == 0) return;
    std::vector<Replacement> within = CutsWithin(cuts, {begin, begin + size});
    begin += size + kPartSeparator.size();
    const uint32_t start = SpanIn(object, value.spelled()).begin;
    if (value.kind() != ValueKind::kText || within.empty()) return;
    offsets.clear();
    for (const auto& [span, with] : within) offsets.insert(offsets.end(), {span.begin, span.end});
    value.ToSpelled(offsets);
    for (size_t i = 0; i < within.size(); ++i) {
      edits.push_back({{start + offsets[2 * i], start + offsets[2 * i + 1]}, within[i].with});
    }
  };
  ForEachText(JsonText(object), options.text_fields, present, cut).IgnoreError();
}

void AddFields(std::string_view object, std::span<const AddedField> added,
               const std::vector<std::string>& values, std::vector<Replacement>& edits) {
  JsonWriter json;
  const auto spelled = [&](size_t i) {
    if (added[i].kind != AddedField::Kind::kId) return values[i];
    json.Clear();
    return std::string(json.Value(values[i]).text());
  };
  std::vector<bool> replaced(added.size());
  JsonText(object).ForEachMember([&](std::string_view name, const JsonText& value) {
    for (size_t i = 0; i < added.size(); ++i) {
      if (added[i].name != name) continue;
      edits.push_back({SpanIn(object, value.spelled()), spelled(i)});
      replaced[i] = true;
    }
  });
  std::string members;
  for (size_t i = 0; i < added.size(); ++i) {
    if (!replaced[i]) members += fmt::format(",\"{}\":{}", added[i].name, spelled(i));
  }
  edits.push_back({SpanIn(object, object.substr(object.rfind('}'), 0)), std::move(members)});
}

}  // namespace

std::vector<Replacement> JsonEdits(std::string_view object, const InputOptions& options,
                                   std::span<const AddedField> added, const RecordChange& change) {
  std::vector<Replacement> edits;
  if (!added.empty()) AddFields(object, added, change.values, edits);
  if (!change.cuts.empty()) AddCuts(object, options, change.cuts, edits);
  return InOrder(std::move(edits));
}

}  // namespace nearkin
