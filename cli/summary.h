// A command's result as named figures: one JSON line, or a line each for people.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.h"

namespace nearkin {

struct Figure {
  std::string name;
  std::string json;
  std::string shown;
};

Figure Count(std::string name, uint64_t count);
Figure Size(std::string name, uint64_t bytes);
Figure Number(std::string name, double number);
Figure Word(std::string name, std::string_view word);
Figure YesNo(std::string name, bool yes);

absl::Status PrintSummary(const Context& context, const std::vector<Figure>& figures);

}  // namespace nearkin
