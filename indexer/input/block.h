// What a BlockReader hands to a thread: a run of records or rows from one input, or a few files.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "indexer/input/formats/document.h"

namespace nearkin {

class FileRun;
class RecordRun;
class RowRun;

// Where blocks end depends on the input alone, except on a pipe, where a block is what has arrived.
class Block {
 public:
  Block();
  Block(Block&&) noexcept;
  ~Block();

  // Documents, the unread included. Known without parsing them.
  size_t size() const;
  // Parses, or reads and extracts, one document. It lasts until the next call.
  const Document& Parse(size_t i);

  // For records and rows: whether no earlier block came from the same file. Such a file gives at
  // least one block, even if it is empty.
  bool first_of_input() const;
  // The bytes of input, as stored, that this block stands for; for progress.
  uint64_t stored_bytes() const;
  // The size of its documents before they are parsed, where they are large.
  uint64_t held_bytes() const;

  // A record's bytes with its line end, without parsing it. Empty for a row or a whole file.
  std::string_view raw(size_t i) const;
  // Null for a block of another kind.
  const RecordRun* records() const;
  const RowRun* rows() const;
  const FileRun* files() const;

 private:
  friend class BlockReader;

  struct Content;

  std::unique_ptr<Content> content_;
};

}  // namespace nearkin
