// Reads the texts that steer a run, such as benchmarks and templates.
#pragma once

#include <absl/functional/function_ref.h>

#include <string>
#include <vector>

#include "indexer/input/formats/document.h"
#include "indexer/input/streams/input.h"

namespace nearkin {

// Going on without any of them would change the result, so a text that cannot be read whole is an
// error, and so is a path that holds none. `field` is the request's name for `paths`.
absl::Status ReadGivenTexts(std::string_view field, const std::string& working_folder,
                            const std::vector<std::string>& paths, InputOptions input,
                            absl::FunctionRef<absl::Status(const Document&)> take);

}  // namespace nearkin
