#include <bzlib.h>
#include <isa-l/igzip_lib.h>
#include <lzma.h>
#include <zstd.h>

#include <algorithm>
#include <new>
#include <vector>

#include "indexer/input/streams/compression.h"

namespace nearkin {
namespace {

// ISA-L and libbz2 count bytes in 32 bits.
constexpr size_t kMaxStep = size_t{1} << 30;

// ISA-L's pointers are not const, though it never writes to its input.
uint8_t* Unsigned(const char* bytes) {
  return reinterpret_cast<uint8_t*>(const_cast<char*>(bytes));
}

// Its dictionary of 1 MiB holds a whole block, and higher presets take several times as long.
constexpr uint32_t kXzPreset = 1;

void AppendXz(std::string_view bytes, Buffer<char>& out) {
  size_t size = out.size();
  out.resize(size + lzma_stream_buffer_bound(bytes.size()));
  // With room for the bound, only an allocation can fail.
  if (lzma_easy_buffer_encode(kXzPreset, LZMA_CHECK_CRC64, nullptr, Unsigned(bytes.data()),
                              bytes.size(), Unsigned(out.data()), &size, out.size()) != LZMA_OK) {
    throw std::bad_alloc();
  }
  out.resize(size);
}

void AppendBzip2(std::string_view bytes, Buffer<char>& out) {
  do {
    const std::string_view step = bytes.substr(0, kMaxStep);
    bytes.remove_prefix(step.size());
    const size_t size = out.size();
    unsigned room = step.size() + step.size() / 100 + 600;  // The bound that its manual gives.
    out.resize(size + room);
    if (BZ2_bzBuffToBuffCompress(&out[size], &room,
                                 const_cast<char*>(step.empty() ? "" : step.data()), step.size(),
                                 /*blockSize100k=*/9, 0, 0) != BZ_OK) {
      throw std::bad_alloc();
    }
    out.resize(size + room);
  } while (!bytes.empty());
}

}  // namespace

struct Compressor::State {
  void AppendGzip(std::string_view bytes, Buffer<char>& out) {
    if (!gzip) gzip = std::make_unique<isal_zstream>();
    // Cleared, so that nothing is left of the last member to change this one.
    gzip_tables.assign(ISAL_DEF_LVL1_DEFAULT, 0);
    isal_deflate_init(gzip.get());
    gzip->level = 1;
    gzip->level_buf = gzip_tables.data();
    gzip->level_buf_size = gzip_tables.size();
    gzip->gzip_flag = IGZIP_GZIP;
    while (gzip->internal_state.state != ZSTATE_END) {
      const size_t size = out.size();
      gzip->next_in = Unsigned(bytes.data());
      gzip->avail_in = std::min(bytes.size(), kMaxStep);
      gzip->end_of_stream = gzip->avail_in == bytes.size();
      gzip->avail_out = gzip->avail_in + 4096;
      out.resize(size + gzip->avail_out);
      gzip->next_out = Unsigned(&out[size]);
      isal_deflate(gzip.get());
      bytes.remove_prefix(gzip->next_in - Unsigned(bytes.data()));
      out.resize(out.size() - gzip->avail_out);
    }
  }

  void AppendZstd(std::string_view bytes, Buffer<char>& out) {
    if (!zstd) {
      zstd.reset(ZSTD_createCCtx());
      if (!zstd) throw std::bad_alloc();
      ZSTD_CCtx_setParameter(zstd.get(), ZSTD_c_compressionLevel, 1);
      ZSTD_CCtx_setParameter(zstd.get(), ZSTD_c_checksumFlag, 1);
    }
    const size_t size = out.size();
    out.resize(size + ZSTD_compressBound(bytes.size()));
    const size_t written =
        ZSTD_compress2(zstd.get(), &out[size], out.size() - size, bytes.data(), bytes.size());
    // With room for the bound, only an allocation can fail.
    if (ZSTD_isError(written)) throw std::bad_alloc();
    out.resize(size + written);
  }

  std::unique_ptr<isal_zstream> gzip;
  std::vector<uint8_t> gzip_tables;
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> zstd{nullptr, ZSTD_freeCCtx};
};

Compressor::Compressor() : state_(std::make_unique<State>()) {}
Compressor::Compressor(Compressor&&) noexcept = default;
Compressor::~Compressor() = default;

void Compressor::Append(Compression compression, std::string_view bytes, Buffer<char>& out) {
  switch (compression) {
    case Compression::kNone:
      return nearkin::Append(out, bytes);
    case Compression::kGzip:
      return state_->AppendGzip(bytes, out);
    case Compression::kZstd:
      return state_->AppendZstd(bytes, out);
    case Compression::kXz:
      return AppendXz(bytes, out);
    case Compression::kBzip2:
      return AppendBzip2(bytes, out);
  }
}

}  // namespace nearkin
