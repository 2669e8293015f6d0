// The page of a trim run.
#pragma once

#include <string>

#include "core/base/json_writer.h"
#include "query/corpus/trim/summary.h"

namespace nearkin {

std::string RenderTrimReport(const TrimSummary& summary);

// What trim_passages.js draws, as one object.
void WritePassages(const TrimSummary& summary, JsonWriter& json);

}  // namespace nearkin
