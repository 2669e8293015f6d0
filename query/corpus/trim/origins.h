// Follows copies of copies back to words that are not repeated, and so are sure to be kept.
#pragma once

#include <absl/functional/function_ref.h>

#include <array>
#include <deque>
#include <string>
#include <vector>

#include "query/corpus/trim/keys.h"
#include "storage/files/file.h"

namespace nearkin {

// It remembers where each repeated word ended up, so no chain is followed twice.
class Origins {
 public:
  // What does not fit in `memory` goes to a nameless file in `folder`.
  Origins(std::string folder, size_t memory);

  // Copies come in order of position, and do not overlap. Gives `take` this one in parts, whose
  // sources lie in no copy.
  absl::Status Trace(Copy copy, absl::FunctionRef<void(const Copy&)> take);

 private:
  static constexpr size_t kPageParts = 168;  // Nearly 4 KiB.
  using Parts = std::array<Copy, kPageParts>;

  struct Page {
    size_t number;
    bool saved;
    Parts parts;
  };

  // The origin of the word at `position`, and how many words from there on follow it. None is past
  // `limit`, before which all copies are known.
  absl::StatusOr<Copy> Find(uint64_t position, uint64_t limit);
  absl::Status Remember(const Copy& part);
  // A page of those that are full, or the place for the one that has just filled.
  absl::StatusOr<Page*> Load(size_t number, bool fresh);

  std::string folder_;
  size_t most_pages_;
  std::vector<uint64_t> starts_;  // The first position in each page.
  std::vector<Copy> last_page_;
  std::deque<Page> cache_;  // By number, modulo most_pages_.
  File file_;
};

}  // namespace nearkin
