// The sketches of a segment's vectors, one for each document number. A document that has no vector,
// or that a merge has dropped, has a sketch of zeros.
//
//   page  kSketchesPerPage sketches, or the rest, in whole tiles
//   tile  the first fixed64 of each of 64 sketches, then the second of each, and so on
#pragma once

#include <absl/functional/function_ref.h>

#include <span>
#include <string>

#include "core/vectors/sketch.h"
#include "storage/index/snapshot.h"

namespace nearkin {

inline constexpr uint32_t kSketchesPerPage = 1024;

absl::Status WriteSketches(const Segment& segment,
                           absl::FunctionRef<absl::StatusOr<VectorSketch>(DocumentNumber)> get,
                           SortedWriter& out);

// Fetches the sketches of committed documents, fastest in ascending order. Those of removed ones
// may still be there. One for each thread.
class SketchReader {
 public:
  struct Page {
    DocumentNumber first = 0;
    uint32_t size = 0;
    const uint64_t* tiles = nullptr;
  };

  explicit SketchReader(const Snapshot& snapshot) : snapshot_(snapshot) {}

  // The page that holds a number below the manifest's next. It lasts until the next call.
  absl::StatusOr<Page> PageOf(DocumentNumber number);
  absl::StatusOr<VectorSketch> Get(DocumentNumber number);

 private:
  const Snapshot& snapshot_;
  Page page_;
  std::string scratch_;
};

}  // namespace nearkin
