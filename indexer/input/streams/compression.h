// gzip, zstd, xz and bzip2.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "core/base/buffer.h"
#include "core/base/status.h"

namespace nearkin {

enum class Compression { kNone, kGzip, kZstd, kXz, kBzip2 };

// By the first kCompressionMagicBytes.
inline constexpr size_t kCompressionMagicBytes = 10;
Compression RecogniseCompression(std::string_view head);

// For one thread at a time; worth keeping between calls.
class Compressor {
 public:
  Compressor();
  Compressor(Compressor&&) noexcept;
  ~Compressor();

  // Adds one complete member, frame or stream, or `bytes` themselves for kNone. The same bytes give
  // the same result, and results joined end to end make a valid file.
  void Append(Compression compression, std::string_view bytes, Buffer<char>& out);

 private:
  struct State;

  std::unique_ptr<State> state_;
};

// Reads any number of members, frames or streams, given in pieces of any size.
class Decompressor {
 public:
  static std::unique_ptr<Decompressor> Create(Compression compression);
  // For what HTTP calls deflate, which comes with or without zlib's wrapping.
  static std::unique_ptr<Decompressor> ForDeflate(std::string_view head);
  virtual ~Decompressor() = default;

  // Moves `in` and `out` past what was used and written, even if it then fails.
  virtual absl::Status Step(std::string_view& in, std::span<char>& out) = 0;
  // Whether the data may end here.
  bool complete() const { return complete_; }

 protected:
  bool complete_ = false;
};

}  // namespace nearkin
