// Turns inputs into documents: one thread cuts them into blocks, and any thread parses a block.
#pragma once

#include <absl/functional/function_ref.h>

#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "core/base/observer.h"
#include "core/base/status.h"
#include "core/base/workers.h"
#include "indexer/input/block.h"
#include "indexer/input/streams/listing.h"

namespace nearkin {

// For one thread at a time. `inputs` and `options` must outlive it and its blocks.
class BlockReader {
 public:
  BlockReader(std::span<const Input> inputs, const InputOptions& options);
  ~BlockReader();

  // Refills `block`, or returns false at the end. Bad input comes as unread documents; an error
  // means that the request itself is wrong, as with a `text_field` that no record has.
  absl::StatusOr<bool> Next(Block& block);

 private:
  struct State;

  std::unique_ptr<State> state_;
};

// Gives `take` each document in order on this thread, the unread too, and stops at its first error.
absl::Status ForEachDocument(std::span<const Input> inputs, const InputOptions& options,
                             absl::FunctionRef<absl::Status(const Document&)> take);

// Runs `work` on several blocks at once, then `consume` on each in input order, and advances
// `observer` by stored bytes. The caller begins the stage and reports the documents' problems.
absl::Status ReadBlocks(std::span<const Input> inputs, const InputOptions& options,
                        Workers& workers, Observer& observer,
                        absl::FunctionRef<absl::Status(Block&, int slot)> work,
                        absl::FunctionRef<absl::Status(Block&, int slot)> consume);

// The same for most callers: begins `stage`, gives each readable document to `work`, and tells
// `observer` of problems in input order. `flush` follows each block's documents, in input order.
// `unread`, if given, stands in for `work` on the other documents.
absl::Status ReadDocuments(std::string_view stage, std::span<const Input> inputs,
                           const InputOptions& options, Workers& workers, Observer& observer,
                           absl::FunctionRef<absl::Status(const Document&, int slot)> work,
                           absl::FunctionRef<absl::Status(int slot)> flush,
                           const std::function<void(const Document&, int slot)>& unread = {});

}  // namespace nearkin
