// The text file that Blackboard adds to each attempt.
#pragma once

#include <string>
#include <string_view>

namespace nearkin {

struct Receipt {
  std::string name;
  std::string user;
  std::string essay;  // What was typed into the Submission Field, if anything.
};

// Goes by the layout, since the labels are in the course's language. Text that is not laid out as a
// receipt is all essay.
Receipt ParseReceipt(std::string_view text);

}  // namespace nearkin
