// Fetches the default model from the Hugging Face hub, or from the mirror in HF_ENDPOINT.
#pragma once

#include <cstdint>

#include "core/base/observer.h"
#include "core/base/workers.h"
#include "core/embed/models.h"

namespace nearkin {

// Gives how many bytes it fetched. Files that are there and match their checksums are left alone,
// and an earlier attempt is resumed. The folder becomes a model only once every file is verified.
// A file that differs is replaced in nearkin's own folder, and is an error in any other.
absl::StatusOr<uint64_t> InstallDefaultModel(const ModelFolder& folder, Workers& workers,
                                             Observer& observer);

}  // namespace nearkin
