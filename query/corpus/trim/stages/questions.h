// What one piece asks of the pieces that hold its sources, each question once as far as memory
// allows.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "query/corpus/trim/messages.h"
#include "query/corpus/trim/trimmer.h"
#include "storage/scratch/mailbox.h"

namespace nearkin {

class Questions {
 public:
  Questions(Outbox& out, std::span<const PieceWords> counts) : out_(out), counts_(counts) {}

  // Asks whether so many words at `source` are `spelling`.
  absl::Status Confirm(uint64_t source, uint32_t words, std::string_view spelling);
  // Asks where they are, and gives the serial that the answer will bear.
  absl::StatusOr<uint64_t> Place(uint64_t source, uint32_t words);
  absl::Status Flush();

  // Whether the same words were to be confirmed as two spellings.
  bool collided() const { return collided_; }

 private:
  using Words = std::pair<uint64_t, uint32_t>;

  absl::Status Send(const Question& question);

  Outbox& out_;
  std::span<const PieceWords> counts_;
  absl::flat_hash_map<Words, Span> spellings_;  // Places in spelled_.
  std::string spelled_;
  bool collided_ = false;
  absl::flat_hash_map<Words, size_t> places_;  // Places in waiting_.
  std::vector<Question> waiting_;              // Until their uses are counted.
  uint64_t next_serial_ = 0;
  std::string message_;
};

}  // namespace nearkin
