// Turns text into words and shingles, for every command.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "core/base/buffer.h"
#include "core/text/normalizer.h"
#include "core/text/span.h"

namespace nearkin {

// Offsets are 32 bits wide, and folding can make a text eleven times as long.
inline constexpr size_t kMaxDocumentBytes = size_t{256} << 20;

struct TextOptions {
  static constexpr int kMaxShingle = 64;

  int shingle = 5;       // Words in a shingle.
  int chars = 0;         // If not 0, shingles are runs of this many characters instead.
  bool symbols = false;  // Each punctuation mark or symbol is a word.

  bool operator==(const TextOptions&) const = default;
};

// Keeps its buffers between texts, so make one a thread and reuse it. Results last until the next
// Analyze().
class Analyzer {
 public:
  // Each level adds to the one before, and costs more.
  enum class Detail {
    kHashes,   // words() and shingles()
    kWords,    // word()
    kOffsets,  // source()
  };

  explicit Analyzer(TextOptions options = {}) : options_(options), normalizer_(options.symbols) {}

  const TextOptions& options() const { return options_; }

  // `text` is UTF-8 of at most kMaxDocumentBytes.
  void Analyze(std::string_view text, Detail detail = Detail::kHashes);

  // The hash of each word, in order.
  std::span<const uint64_t> words() const { return words_; }
  // The hash of each shingle, in order, with repeats. Never empty: a short text is one shingle,
  // and a text with no words has the hash of its bytes.
  std::span<const uint64_t> shingles() const { return shingles_; }
  // A word as folded, readable for 16 bytes from its start. Look-alike letters are Latin here, so
  // show people source() instead.
  std::string_view word(size_t i) const { return {&folded_[begins_[i]], ends_[i] - begins_[i]}; }
  // The bytes of the text that a word came from.
  Span source(size_t i) const;

 private:
  void AppendWords(std::string_view text, bool track_origins);
  void AppendCharacters();

  TextOptions options_;
  Normalizer normalizer_;
  std::string_view folded_;
  Buffer<uint32_t> begins_;
  Buffer<uint32_t> ends_;
  Buffer<uint64_t> words_;
  Buffer<uint64_t> characters_;
  Buffer<uint64_t> shingles_;
};

// Replaces `out` with the hash of each run of `width` tokens; with none if there are fewer.
void Shingle(std::span<const uint64_t> tokens, size_t width, Buffer<uint64_t>& out);

// The version of Unicode that words follow, such as "15.0".
std::string UnicodeVersion();

// A hash of what the analyzer makes of a fixed sample of many scripts. What was stored under
// another canary would not match what is computed now.
uint64_t AnalyzerCanary();

}  // namespace nearkin
