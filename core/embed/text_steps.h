// What a tokenizer.json does to text before it looks up any token.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/embed/json_file.h"

namespace nearkin {

using RewriteStep = std::function<std::string(std::string_view text)>;
// Appends the words of `text`, none of them empty.
using SplitStep = std::function<void(std::string_view text, std::vector<std::string>& words)>;

// These append the steps of its "normalizer" and its "pre_tokenizer". `path` is for messages.
absl::Status ReadRewriteSteps(JsonValue json, std::string_view path,
                              std::vector<RewriteStep>& steps);
absl::Status ReadSplitSteps(JsonValue json, std::string_view path, std::vector<SplitStep>& steps);

}  // namespace nearkin
