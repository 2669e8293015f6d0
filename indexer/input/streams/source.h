// A stream of bytes that can be looked into before it is read.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "core/base/buffer.h"
#include "core/base/status.h"
#include "indexer/input/streams/compression.h"
#include "indexer/input/streams/input.h"

namespace nearkin {

// A failure looks like the end of the stream, so that what came before it can still be used;
// status() then gives the cause, without a file name.
class Source {
 public:
  // Gives some bytes, and 0 only at the end.
  using Reader = std::function<absl::StatusOr<size_t>(std::span<char>)>;

  // The bytes as stored. With `ranged`, just the lines that the input's range asks for.
  static std::unique_ptr<Source> Open(const Input& input, bool ranged = false);
  // `bytes` must outlive the source.
  static std::unique_ptr<Source> Of(std::string_view bytes);
  // `stored` itself unless it begins as compressed data does.
  static std::unique_ptr<Source> Decompress(std::unique_ptr<Source> stored);
  static std::unique_ptr<Source> Decompress(std::unique_ptr<Source> stored,
                                            std::unique_ptr<Decompressor> decompressor);

  explicit Source(Reader reader, bool live = false) : reader_(std::move(reader)), live_(live) {}

  // Whether more may arrive only after what has come is answered, as on a pipe.
  bool live() const { return live_; }
  Compression compression() const { return compression_; }
  const absl::Status& status() const { return status_; }
  // How many bytes have been taken from the file, before decompression.
  uint64_t stored_bytes() const { return stored_ ? stored_->stored_bytes() : fetched_; }
  // Whether Peek() has seen the end.
  bool exhausted() const { return ended_; }

  // The next `size` bytes or more, fewer only at the end. On a live source it stops waiting once a
  // line that is not blank has arrived. The view lasts until the next call.
  std::string_view Peek(size_t size);
  // Gives some bytes, and 0 only at the end.
  size_t Read(std::span<char> out);
  // Replaces `out` with the rest. Fails past kMaxInputBytes. `expected` is the size, if known.
  absl::Status ReadAll(Buffer<char>& out, uint64_t expected = 0);

 private:
  size_t Fetch(std::span<char> out);

  Reader reader_;
  bool live_;
  bool ended_ = false;
  absl::Status status_;
  uint64_t fetched_ = 0;
  Buffer<char> ahead_;
  size_t ahead_used_ = 0;
  Compression compression_ = Compression::kNone;
  std::unique_ptr<Source> stored_;
};

// Whether the input can be read only once: standard input or a pipe.
bool IsStream(const Input& input);

// The refusal of a file or record past kMaxInputBytes.
absl::Status TooLarge(std::string_view what);

}  // namespace nearkin
