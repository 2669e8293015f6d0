#include "indexer/input/streams/file_choice.h"

#include <absl/strings/str_split.h>
#include <fnmatch.h>

#include <algorithm>

namespace nearkin {
namespace {

std::vector<std::string> Names(std::string_view path) {
  std::vector<std::string> names = absl::StrSplit(std::string(path), '/', absl::SkipEmpty());
  std::erase(names, ".");
  return names;
}

bool Matches(std::string_view pattern, const std::vector<std::string>& path, bool folder) {
  // "*.{py,js}" is "*.py" or "*.js". As in a shell, braces without a comma stand for themselves.
  for (size_t open = pattern.find('{'); open != pattern.npos; open = pattern.find('{', open + 1)) {
    const size_t close = pattern.find_first_of("{}", open + 1);
    if (close == pattern.npos || pattern[close] != '}' || pattern.find(',', open) > close) continue;
    const std::vector<std::string> choices =
        absl::StrSplit(std::string(pattern.substr(open + 1, close - open - 1)), ',');
    return std::ranges::any_of(choices, [&](const std::string& choice) {
      return Matches(std::string(pattern).replace(open, close + 1 - open, choice), path, folder);
    });
  }
  std::vector<std::string> steps = Names(pattern);
  if (steps.empty()) return false;
  if (pattern.find('/') >= pattern.size() - 1) steps.insert(steps.begin(), "**");
  // For each length, whether the steps so far match that much of the path.
  std::vector<bool> matched(path.size() + 1);
  matched[0] = true;
  for (const std::string& step : steps) {
    std::vector<bool> next(matched.size());
    for (size_t i = 0; i < next.size(); ++i) {
      next[i] = step == "**"
                    ? matched[i] || (i > 0 && next[i - 1])
                    : i > 0 && matched[i - 1] && fnmatch(step.c_str(), path[i - 1].c_str(), 0) == 0;
    }
    matched = std::move(next);
  }
  if (pattern.ends_with('/') && !folder) matched.pop_back();
  return std::find(matched.begin(), matched.end(), true) != matched.end();
}

bool AnyMatches(const std::vector<std::string>& patterns, std::string_view path, bool folder) {
  if (patterns.empty()) return false;
  const std::vector<std::string> names = Names(path);
  return std::ranges::any_of(
      patterns, [&](const std::string& pattern) { return Matches(pattern, names, folder); });
}

}  // namespace

bool FileChoice::Excludes(std::string_view path, bool folder) const {
  return AnyMatches(exclude, path, folder);
}

bool FileChoice::Includes(std::string_view path) const {
  return include.empty() || AnyMatches(include, path, /*folder=*/false);
}

}  // namespace nearkin
