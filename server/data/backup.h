// Copies of what a server keeps, made while it runs.
#pragma once

#include <string>

#include "server/data/data_folder.h"
#include "service/figures.h"
#include "service/job.h"

namespace nearkin::server {

// Makes `copy`, a new or empty folder, a server's folder with all that was acknowledged before the
// call. It becomes one only when it is whole.
absl::StatusOr<Figures> BackUpServer(const DataFolder& data, const std::string& copy,
                                     const JobContext& context);

// A tar archive of a copy of an index, in a folder `name`. The file is in `data`'s tmp/, unnamed.
absl::StatusOr<File> ArchiveIndex(const DataFolder& data, const std::string& index,
                                  const std::string& name, const JobContext& context);

}  // namespace nearkin::server
