// Prints what `check --meaning` weighs, for leads.py to fit the weights on.
//
//     leads_facts links|chains WEIGHTS own|foreign CLASS...
//
// WEIGHTS has the numbers of model.cc, separated by commas. With `foreign`, any two texts are taken
// to be in different languages. A class is a JSONL file. Each line has the class's place, the
// places of the two essays in it, the bytes of each, whether they are foreign to each other, and
// the facts in the order of model.h.
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdio>
#include <string>
#include <vector>

#include "indexer/input/reader.h"
#include "query/essays/check/check.h"

namespace nearkin {
namespace {

template <typename Facts>
using Values = std::array<float, sizeof(Facts) / sizeof(float)>;

absl::Status SetWeights(const std::string& text, MeaningModel& model) {
  using Both = std::array<LeadWeights, 2>;
  const std::vector<std::string> parts = absl::StrSplit(text, ',');
  Values<Both> values;
  for (size_t i = 0; i < values.size(); ++i) {
    if (parts.size() != values.size() || !absl::SimpleAtof(parts[i], &values[i]))
      return BadRequest("{}: expected {} numbers.", text, values.size());
  }
  model.rewrite = std::bit_cast<Both>(values)[0];
  model.translation = std::bit_cast<Both>(values)[1];
  return absl::OkStatus();
}

absl::Status PrintFacts(std::span<const std::string> arguments) {
  if (arguments.size() < 4) return BadRequest("See the top of leads_facts.cc.");
  CheckOptions options = {.meaning = {.on = true}};
  MeaningModel& model = options.meaning.weights;
  size_t place = 0;
  const auto print = [&]<typename Facts>(uint32_t a, uint32_t b, const auto& spans, bool foreign,
                                         const Facts& facts) {
    fmt::print("{} {} {} {} {} {} {} {:d} {:.4f}\n", place, a, b, spans.a.begin, spans.a.end,
               spans.b.begin, spans.b.end, foreign,
               fmt::join(std::bit_cast<Values<Facts>>(facts), " "));
  };
  if (arguments[0] == "chains") {
    model.on_chain = print;
  } else {
    model.on_link = print;
  }
  NK_RETURN_IF_ERROR(SetWeights(arguments[1], model));
  if (arguments[2] == "foreign") model.most_known_when_foreign = 1;
  Workers workers(0);
  Observer observer;
  for (const std::string& path : arguments.subspan(3)) {
    NK_ASSIGN_OR_RETURN(const std::vector<Input> inputs, ListInputs({path}));
    NK_RETURN_IF_ERROR(Check(inputs, {}, options, workers, observer).status());
    ++place;
  }
  return absl::OkStatus();
}

}  // namespace
}  // namespace nearkin

int main(int count, char** arguments) {
  const std::vector<std::string> all(arguments + 1, arguments + count);
  const absl::Status status = nearkin::PrintFacts(all);
  if (!status.ok()) fmt::print(stderr, "leads_facts: {}\n", nearkin::Message(status));
  return status.ok() ? 0 : 1;
}
