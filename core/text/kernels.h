// The vector loops of the analyzer, dispatched at run time. Every target gives the same bits.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace nearkin {

// Kernels work in blocks of this many bytes, and their buffers need that much room past the end.
inline constexpr size_t kKernelPadding = 64;

// Copies the ASCII at the start of `text` to `out` in lower case, and returns its length.
// With `blank_marks` it may also pass a dash, curly quotation mark or bullet that ASCII follows,
// and write a space for each of its bytes.
size_t LowerAscii(std::string_view text, bool blank_marks, char* out);

// Writes where each word of folded text begins and ends, and returns the number of words. `folded`
// must be followed by kKernelPadding spaces; each output needs room for a word a byte, and padding.
// With `symbols`, each ASCII punctuation character is a word.
size_t FindWords(std::string_view folded, bool symbols, uint32_t* begins, uint32_t* ends);

// The hash of each of those words.
void HashWords(const char* folded, const uint32_t* begins, const uint32_t* ends,
               std::span<uint64_t> hashes);

// The hash of each run of `width` tokens: tokens.size() - width + 1 of them. `width` is from 1 to
// both 64 and tokens.size().
void HashRuns(std::span<const uint64_t> tokens, size_t width, uint64_t* out);

// Sets each value but the last `step` to the lesser of itself and the one `step` further on.
void LowerToLater(std::span<uint64_t> values, size_t step);

size_t CountContinuationBytes(std::string_view text);

}  // namespace nearkin
