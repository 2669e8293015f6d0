// Turns bytes into UTF-8: libmagic names the encoding and ICU converts it.
#pragma once

#include <absl/functional/function_ref.h>

#include <span>
#include <string>
#include <string_view>

#include "core/base/status.h"
#include "core/text/span.h"

namespace nearkin {

bool IsUtf8(std::string_view bytes);

// Calls visit(sequence, valid) for each character and each stretch of stray bytes.
void ForEachSequence(std::string_view bytes, absl::FunctionRef<void(std::string_view, bool)> visit);

// Valid UTF-8 in which different names stay different: a stray byte becomes \xNN.
std::string EscapeName(std::string_view bytes);

struct Encoding {
  std::string name;         // ICU's. Empty if the bytes have not told: each text is recognised.
  size_t mark = 0;          // The length of the byte-order mark that the file begins with.
  size_t unit = 1;          // Bytes in a code unit.
  bool big_endian = false;  // Of code units.

  bool utf8() const { return name.empty() || name == "UTF-8"; }
};

// What the byte-order mark at the start of `head` says, or else `asked`, which may be empty. Fails
// if `asked` is not an encoding.
absl::StatusOr<Encoding> DeclaredEncoding(std::string_view head, const std::string& asked);

// The ICU name of the encoding of text without a byte-order mark.
std::string RecogniseEncoding(std::string_view bytes);

// `bytes`, which have no byte-order mark, in valid UTF-8: themselves, or else a view of `storage`.
// What the encoding does not allow becomes U+FFFD, and is counted in `replaced`.
std::string_view Decode(std::string_view bytes, const std::string& encoding, std::string& storage,
                        size_t* replaced = nullptr);

inline absl::Status Garbled() {
  return BadInput(
      "part of the text is not valid in its encoding. Name the right one with `encoding`.");
}

// Whether so much became U+FFFD that the text may equal a different one.
inline bool IsLossy(size_t replaced, std::string_view text) { return 20 * replaced > text.size(); }

// The reverse of Decode(). A character that the encoding lacks becomes \uNNNN.
std::string Encode(std::string_view text, const std::string& encoding);

struct Replacement {
  Span span;  // In bytes.
  std::string with;
};

// `replacements` are ascending and disjoint.
std::string Splice(std::string_view text, std::span<const Replacement> replacements);
// Makes replacements in what Decode() gives of `bytes`, and leaves the other bytes as they are.
std::string SpliceEncoded(std::string_view bytes, const std::string& encoding,
                          std::span<const Replacement> replacements);

}  // namespace nearkin
