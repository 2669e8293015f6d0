// What the package adds to the program: Parquet through pyarrow, and clusters through Dask.
#pragma once

#include "cli/host.h"
#include "python/native/arguments.h"

namespace nearkin {

// `arguments` are the command line, for a cluster's workers. The host holds no Python object, so
// any thread may copy, call or destroy it without the GIL.
Host PythonHost(const Arguments& arguments = {}, const std::function<bool()>& interrupted = {});

}  // namespace nearkin
