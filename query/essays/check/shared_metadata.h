// Finds the names that the files of different students have in their metadata.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "query/essays/check/prepared_submission.h"

namespace nearkin {

// `handed_out` are the names in the metadata of templates.
std::vector<SharedMetadata> FindSharedMetadata(std::span<const PreparedSubmission> essays,
                                               std::span<const std::string> handed_out);

}  // namespace nearkin
