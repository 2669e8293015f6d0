// Which files of a folder or an archive to read.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace nearkin {

// Patterns are as in .gitignore. One with no slash but at its end matches a name at any depth, and
// any other a path from the folder or archive. `*` stays within a name, and `**` is any number of
// folders. What matches a folder matches all in it.
struct FileChoice {
  bool empty() const { return include.empty() && exclude.empty(); }

  bool Excludes(std::string_view path, bool folder = false) const;
  // Whether the file matches an `include`, or there is none.
  bool Includes(std::string_view path) const;

  std::vector<std::string> include;
  std::vector<std::string> exclude;
};

}  // namespace nearkin
