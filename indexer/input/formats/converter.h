// Runs other programs on one document, as child processes held to the limits of limits.h.
#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/status.h"
#include "indexer/input/streams/limits.h"
#include "storage/files/file.h"

namespace nearkin {

// Gives an error once the job is cancelled. May be empty.
using Cancelled = std::function<absl::Status()>;

// Each thread may have its own. The document is in a file in memory, so nothing is left on disk.
class Converter {
 public:
  // The document's path, for use in a command.
  static std::string InputPath();

  struct Output {
    bool succeeded = false;
    std::string text;
    std::string errors;  // The start of its standard error.
  };

  // `time` is for all runs together. `package` is the Debian package that has the programs.
  static absl::StatusOr<Converter> For(
      std::string_view bytes, std::string_view package,
      std::chrono::milliseconds time = std::chrono::seconds(kConverterSeconds));

  // Fails if the program is not installed, passes a limit or crashes.
  absl::StatusOr<Output> Run(const std::vector<std::string>& command) const;
  // The same within the limits of OCR, which are for each run. Thread-safe.
  absl::StatusOr<Output> RunForOcr(const std::vector<std::string>& command,
                                   const Cancelled& cancelled) const;

 private:
  struct Allowance;

  absl::StatusOr<Output> Run(const std::vector<std::string>& command,
                             const Allowance& allowance) const;

  File input_;
  std::string package_;
  std::chrono::steady_clock::time_point deadline_;
};

}  // namespace nearkin
