// The part of a field's path that chooses from a list, as JSONPath and JMESPath write it.
//
//   [] or [*]                     each element
//   [0], [-1]                     the first; the last
//   [1:], [:-1]                   all but the first; all but the last
//   [?role==user], [?role!=tool]  the objects whose member is that text; is anything else
//
// A filter may also be spelled [?role == 'user'] or [?(@.role=="user")].
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>

namespace nearkin {

struct ListStep {
  // The step that `path` begins with, if it begins with one.
  static std::optional<ListStep> Parse(std::string_view path);

  static constexpr int64_t kToEnd = std::numeric_limits<int64_t>::max();

  // The places in [begin, end). A negative one counts from the end of the list.
  int64_t begin = 0;
  int64_t end = kToEnd;
  // A filter, unless `member` is empty.
  std::string_view member;
  std::string_view text;
  bool equal = true;

  std::string_view rest;  // Of the path.
};

}  // namespace nearkin
