#include <bzlib.h>
#include <isa-l/igzip_lib.h>
#include <lzma.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <new>

#include "core/base/bytes.h"
#include "indexer/input/streams/compression.h"

namespace nearkin {
namespace {

// Runs `call` on a library's stream, which is laid out as zlib's, and moves `in` and `out` on.
template <typename Stream, typename Call>
auto Advance(Stream& stream, std::string_view& in, std::span<char>& out, Call call) {
  constexpr size_t kMaxStep = size_t{1} << 30;  // Some count bytes in 32 bits.
  const size_t given = std::min(in.size(), kMaxStep), room = std::min(out.size(), kMaxStep);
  stream.next_in = reinterpret_cast<decltype(stream.next_in)>(const_cast<char*>(in.data()));
  stream.next_out = reinterpret_cast<decltype(stream.next_out)>(out.data());
  stream.avail_in = given;
  stream.avail_out = room;
  const auto result = call();
  in.remove_prefix(given - stream.avail_in);
  out = out.subspan(room - stream.avail_out);
  return result;
}

// Tapes and some servers pad the last member with zeros. False if nothing else follows yet.
bool SkipPadding(std::string_view& in) {
  in.remove_prefix(std::min(in.find_first_not_of('\0'), in.size()));
  return !in.empty();
}

absl::Status DamagedData(std::string_view format) {
  return BadInput("the {} data is damaged. Copy or download it again.", format);
}

class GzipDecompressor : public Decompressor {
 public:
  GzipDecompressor() { BeginMember(); }

  absl::Status Step(std::string_view& in, std::span<char>& out) override {
    if (complete_ && !SkipPadding(in)) return absl::OkStatus();
    if (complete_) BeginMember();
    const int result = Advance(state_, in, out, [&] {
      // isal_inflate() alone forgets a header that arrives in two pieces.
      const int header = in_header_ ? isal_read_gzip_header(&state_, &header_) : ISAL_DECOMP_OK;
      in_header_ = header != ISAL_DECOMP_OK;
      if (in_header_) return header;
      state_.crc_flag = ISAL_GZIP_NO_HDR_VER;
      return isal_inflate(&state_);
    });
    complete_ = result >= 0 && state_.block_state == ISAL_BLOCK_FINISH;
    return result < 0 ? DamagedData("gzip") : absl::OkStatus();
  }

 private:
  void BeginMember() {
    isal_inflate_init(&state_);
    header_ = {};
    in_header_ = true;
    complete_ = false;
  }

  inflate_state state_;
  isal_gzip_header header_;
  bool in_header_;
};

class DeflateDecompressor : public Decompressor {
 public:
  explicit DeflateDecompressor(bool wrapped) {
    isal_inflate_init(&state_);
    state_.crc_flag = wrapped ? ISAL_ZLIB : ISAL_DEFLATE;
  }

  absl::Status Step(std::string_view& in, std::span<char>& out) override {
    if (complete_) in = {};
    if (complete_) return absl::OkStatus();
    const int result = Advance(state_, in, out, [&] { return isal_inflate(&state_); });
    complete_ = state_.block_state == ISAL_BLOCK_FINISH;
    return result == ISAL_DECOMP_OK ? absl::OkStatus() : DamagedData("deflate");
  }

 private:
  inflate_state state_;
};

class XzDecompressor : public Decompressor {
 public:
  XzDecompressor() { BeginStream(); }
  XzDecompressor(const XzDecompressor&) = delete;
  ~XzDecompressor() override { lzma_end(&stream_); }

  absl::Status Step(std::string_view& in, std::span<char>& out) override {
    if (complete_ && !SkipPadding(in)) return absl::OkStatus();
    if (complete_) BeginStream();
    const lzma_ret result =
        Advance(stream_, in, out, [&] { return lzma_code(&stream_, LZMA_RUN); });
    complete_ = result == LZMA_STREAM_END;
    // LZMA_BUF_ERROR only says that it wants more input.
    if (complete_ || result == LZMA_OK || result == LZMA_BUF_ERROR) return absl::OkStatus();
    if (result != LZMA_MEM_ERROR) return DamagedData("xz");
    return OverLimit("its xz dictionary needs more memory than there is. Decompress it first.");
  }

 private:
  void BeginStream() {
    if (lzma_stream_decoder(&stream_, UINT64_MAX, 0) != LZMA_OK) throw std::bad_alloc();
  }

  lzma_stream stream_{};
};

class Bzip2Decompressor : public Decompressor {
 public:
  Bzip2Decompressor() { BeginStream(); }
  Bzip2Decompressor(const Bzip2Decompressor&) = delete;
  ~Bzip2Decompressor() override { BZ2_bzDecompressEnd(&stream_); }

  absl::Status Step(std::string_view& in, std::span<char>& out) override {
    if (complete_ && !SkipPadding(in)) return absl::OkStatus();
    if (complete_) BeginStream();
    const int result = Advance(stream_, in, out, [&] { return BZ2_bzDecompress(&stream_); });
    if (result == BZ_MEM_ERROR) throw std::bad_alloc();
    complete_ = result == BZ_STREAM_END;
    return complete_ || result == BZ_OK ? absl::OkStatus() : DamagedData("bzip2");
  }

 private:
  void BeginStream() {
    BZ2_bzDecompressEnd(&stream_);  // Does nothing the first time.
    if (BZ2_bzDecompressInit(&stream_, 0, 0) != BZ_OK) throw std::bad_alloc();
  }

  bz_stream stream_{};
};

class ZstdDecompressor : public Decompressor {
 public:
  ZstdDecompressor() {
    if (!context_) throw std::bad_alloc();
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }

  absl::Status Step(std::string_view& in, std::span<char>& out) override {
    if (complete_ && in.empty()) return absl::OkStatus();
    ZSTD_inBuffer from{in.data(), in.size(), 0};
    ZSTD_outBuffer to{out.data(), out.size(), 0};
    const size_t result = ZSTD_decompressStream(context_.get(), &to, &from);
    in.remove_prefix(from.pos);
    out = out.subspan(to.pos);
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation) {
      return OverLimit("its zstd window needs more memory than there is. Decompress it first.");
    }
    if (ZSTD_isError(result)) {
      return BadInput("the zstd data is damaged ({}). Copy or download it again.",
                      ZSTD_getErrorName(result));
    }
    complete_ = result == 0;
    return absl::OkStatus();
  }

 private:
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

}  // namespace

Compression RecogniseCompression(std::string_view head) {
  if (head.starts_with("\x1F\x8B\x08")) return Compression::kGzip;
  if (head.starts_with("\xFD\x37zXZ")) return Compression::kXz;
  // The mark of a first block, or of the end.
  if (head.starts_with("BZh") && head.size() >= kCompressionMagicBytes &&
      (head.substr(4, 6) == "1AY&SY" || head.substr(4, 6) == "\x17rE8P\x90")) {
    return Compression::kBzip2;
  }
  const auto magic = ByteReader(head).Fixed<uint32_t>();
  const bool skippable = (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START;
  return magic == ZSTD_MAGICNUMBER || skippable ? Compression::kZstd : Compression::kNone;
}

std::unique_ptr<Decompressor> Decompressor::Create(Compression compression) {
  if (compression == Compression::kGzip) return std::make_unique<GzipDecompressor>();
  if (compression == Compression::kXz) return std::make_unique<XzDecompressor>();
  if (compression == Compression::kBzip2) return std::make_unique<Bzip2Decompressor>();
  return std::make_unique<ZstdDecompressor>();
}

std::unique_ptr<Decompressor> Decompressor::ForDeflate(std::string_view head) {
  // RFC 1950: method 8, and two bytes that are a multiple of 31.
  const auto header = __builtin_bswap16(ByteReader(head).Fixed<uint16_t>());
  return std::make_unique<DeflateDecompressor>((header & 0x0F00) == 0x0800 && header % 31 == 0);
}

}  // namespace nearkin
