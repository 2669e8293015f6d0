// Runs `check` or `compare` with other constants than the defaults, for accuracy.py.
//
//     trial                      lists the constants, as NAME=VALUE
//     trial JOBS [NAME=VALUE]...  prints each job's rows as one line of JSON
//
// JOBS has a job a line, its fields separated by tabs: `compare A B`, `check INPUT`, or
// `against INPUT SOURCES`, which leaves classmates out.
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <cstdio>
#include <fstream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "indexer/input/reader.h"
#include "query/essays/align/comparison.h"
#include "query/essays/check/check.h"

namespace nearkin {
namespace {

std::map<std::string, float*> ListConstants(CheckModel& model) {
#define NK_CONSTANT(name) \
  { #name, &model.name }
  const std::pair<std::string, float*> all[] = {
      NK_CONSTANT(alignment.unseen_words),
      NK_CONSTANT(alignment.character_share),
      NK_CONSTANT(alignment.link_function),
      NK_CONSTANT(alignment.link_rarity),
      NK_CONSTANT(alignment.gap_open),
      NK_CONSTANT(alignment.gap_word),
      NK_CONSTANT(alignment.gap_shift),
      NK_CONSTANT(alignment.gap_most),
      NK_CONSTANT(alignment.chain_least),
      NK_CONSTANT(alignment.margin),
      NK_CONSTANT(alignment.copied_share),
      NK_CONSTANT(alignment.miss),
      NK_CONSTANT(alignment.miss_function),
      NK_CONSTANT(alignment.linked),
      NK_CONSTANT(alignment.linked_function),
      NK_CONSTANT(alignment.drop),
      NK_CONSTANT(alignment.at_minor),
      NK_CONSTANT(alignment.at_sentence),
      NK_CONSTANT(alignment.at_paragraph),
      NK_CONSTANT(alignment.beyond_run),
      NK_CONSTANT(alignment.words_share),
      NK_CONSTANT(alignment.least),
      NK_CONSTANT(alignment.per_log_area),
      NK_CONSTANT(alignment.own_words),
      NK_CONSTANT(alignment.own_replaced),
      NK_CONSTANT(alignment.own_share),
      NK_CONSTANT(alignment.piece_least),
      NK_CONSTANT(alignment.join_a),
      NK_CONSTANT(alignment.join_b),
      NK_CONSTANT(alignment.condensed_share),
      NK_CONSTANT(alignment.condensed_linked),
      NK_CONSTANT(alignment.condensed_drop),
      NK_CONSTANT(alignment.condensed_break),
      NK_CONSTANT(alignment.condensed_least),
      NK_CONSTANT(alignment.condensed_gain),
      NK_CONSTANT(alignment.condensed_shared),
      NK_CONSTANT(alignment.condensed_phrases),
      NK_CONSTANT(alignment.condensed_words),
      NK_CONSTANT(alignment.condensed_piece),
      NK_CONSTANT(scoring.function_word),
      NK_CONSTANT(scoring.number),
      NK_CONSTANT(scoring.character),
      NK_CONSTANT(scoring.own_word),
      NK_CONSTANT(scoring.changed_number),
      NK_CONSTANT(scoring.blank),
      NK_CONSTANT(scoring.drop),
      NK_CONSTANT(scoring.by_chance),
      NK_CONSTANT(scoring.by_chance_supplied),
      NK_CONSTANT(scoring.own_sentence),
      NK_CONSTANT(scoring.trio_words),
      NK_CONSTANT(scoring.circle_words),
      NK_CONSTANT(scoring.circle_share),
      NK_CONSTANT(scoring.topical_share),
      NK_CONSTANT(scoring.topical_word),
      NK_CONSTANT(scoring.most_by_pairs),
      NK_CONSTANT(scoring.familiar_cost),
      NK_CONSTANT(scoring.long_words),
      NK_CONSTANT(scoring.long_pair_words),
      NK_CONSTANT(scoring.whole_share),
      NK_CONSTANT(scoring.least_evidence),
      NK_CONSTANT(scoring.per_set_text),
      NK_CONSTANT(scoring.per_usual_pair),
      NK_CONSTANT(scoring.most_evidence),
  };
#undef NK_CONSTANT
  static_assert(std::size(all) * sizeof(float) == sizeof(CheckModel), "List every constant.");
  return {std::begin(all), std::end(all)};
}

std::string ReadText(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return std::move(text).str();
}

// Only what accuracy.py reads, since parsing all of a check's JSON would take most of its time.
absl::Status WriteCheck(std::span<const std::string> job, const CheckModel& model, Workers& workers,
                        JsonWriter& json) {
  CheckOptions options = {.no_peers = job[0] == "against", .model = model};
  options.sources.paths.assign(job.begin() + 2, job.end());
  NK_ASSIGN_OR_RETURN(const std::vector<Input> inputs, ListInputSet({.paths = {job[1]}}));
  Observer observer;
  NK_ASSIGN_OR_RETURN(const CheckResult result, Check(inputs, {}, options, workers, observer));
  json.BeginObject();
  for (size_t i = 0; i < result.submissions.size(); ++i) {
    const Submission& submission = result.submissions[i];
    json.Key(result.texts[i].id).BeginObject().Field("score", submission.score.value_or(0));
    json.Field("counted", submission.words.counted).Key("evidence").BeginObject();
    for (const SourceMatch& source : submission.sources) {
      json.Field(result.texts[source.text].id, source.evidence);
    }
    json.EndObject().EndObject();
  }
  json.EndObject();
  return absl::OkStatus();
}

absl::Status Trial(std::span<char*> arguments) {
  CheckModel model;
  const std::map<std::string, float*> constants = ListConstants(model);
  if (arguments.empty()) {
    for (const auto& [name, value] : constants) fmt::print("{}={}\n", name, *value);
    return absl::OkStatus();
  }
  for (const char* setting : arguments.subspan(1)) {
    const std::pair<std::string, std::string> parts = absl::StrSplit(setting, '=');
    const auto constant = constants.find(parts.first);
    if (constant == constants.end() || !absl::SimpleAtof(parts.second, constant->second)) {
      return BadRequest("{}: not NAME=VALUE. With no arguments, the names are listed.", setting);
    }
  }
  Workers workers(1);
  Comparer comparer({.model = model.alignment});
  std::ifstream jobs(arguments[0]);
  for (std::string line; std::getline(jobs, line);) {
    const std::vector<std::string> job = absl::StrSplit(line, '\t');
    if (job.size() != (job[0] == "check" ? 2 : 3)) return BadRequest("{}: not a job.", line);
    JsonWriter json;
    if (job[0] == "compare") {
      const std::string a = ReadText(job[1]);
      const std::string b = ReadText(job[2]);
      WriteJson({job[1], a}, {job[2], b}, comparer.Compare(a, b), json);
    } else {
      NK_RETURN_IF_ERROR(WriteCheck(job, model, workers, json));
    }
    fmt::print("{}\n", json.text());
  }
  return absl::OkStatus();
}

}  // namespace
}  // namespace nearkin

int main(int argc, char** argv) {
  const absl::Status status = nearkin::Trial(std::span(argv, argc).subspan(1));
  if (!status.ok()) fmt::print(stderr, "trial: {}\n", nearkin::Message(status));
  return status.ok() ? 0 : 1;
}
