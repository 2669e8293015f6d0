// Prints what `check --meaning` weighs, for leads.py to fit the weights on.
//
//     leads_facts links CLASS...
//     leads_facts chains LINK_WEIGHTS FOREIGN_LINK_WEIGHTS CLASS...
//
// A class is a JSONL file, and weights are separated by commas. Each line has the class's place,
// the places of the two essays in it, the bytes of each, and the facts in the order of model.h.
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

absl::StatusOr<LinkFacts> ParseWeights(const std::string& text) {
  const std::vector<std::string> parts = absl::StrSplit(text, ',');
  Values<LinkFacts> values;
  for (size_t i = 0; i < values.size(); ++i) {
    if (parts.size() != values.size() || !absl::SimpleAtof(parts[i], &values[i]))
      return BadRequest("{}: expected {} numbers.", text, values.size());
  }
  return std::bit_cast<LinkFacts>(values);
}

absl::Status PrintFacts(std::span<const std::string> arguments) {
  const bool chains = !arguments.empty() && arguments[0] == "chains";
  if (arguments.size() < (chains ? 4 : 2)) return BadRequest("See the top of leads_facts.cc.");
  CheckOptions options = {.meaning = {.on = true}};
  MeaningModel& model = options.meaning.weights;
  size_t place = 0;
  const auto print = [&]<typename Facts>(uint32_t a, uint32_t b, const auto& spans,
                                         const Facts& facts) {
    fmt::print("{} {} {} {} {} {} {} {:.4f}\n", place, a, b, spans.a.begin, spans.a.end,
               spans.b.begin, spans.b.end, fmt::join(std::bit_cast<Values<Facts>>(facts), " "));
  };
  if (chains) {
    NK_ASSIGN_OR_RETURN(model.link, ParseWeights(arguments[1]));
    NK_ASSIGN_OR_RETURN(model.foreign_link, ParseWeights(arguments[2]));
    model.on_chain = print;
  } else {
    model.on_link = print;
  }
  Workers workers(0);
  Observer observer;
  for (const std::string& path : arguments.subspan(chains ? 3 : 1)) {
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
