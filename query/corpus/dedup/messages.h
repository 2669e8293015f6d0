// What the stages tell one another about single documents. Texts are views into the encoded bytes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/bytes.h"
#include "core/text/span.h"

namespace nearkin {

// Records are numbered from 0 across the whole job, the unread included.
struct Provenance {
  uint64_t number = 0;
  std::string_view id;
  std::string_view file;
  uint64_t line = 0;
  uint64_t raw_bytes = 0;
};

// A document that collided with another.
struct Member {
  static Member Decode(std::string_view bytes);
  void Encode(std::string& out) const;

  Provenance origin;
  bool reference = false;
  std::string_view text;
  uint64_t setting = 0;     // As in Compared.
  std::string_view vector;  // Its floats, if vectors are compared. They and the text come last.
};

// Why a document is not simply kept.
struct Verdict {
  enum class Kind : uint8_t {
    kDuplicate,     // `other` is the kept document; for `pairs`, the earlier one.
    kIndexed,       // `other` is in the reference index.
    kContaminated,  // `other` is a benchmark's item, and `span` the shared words, in code points.
    kUnread,        // `other.id` is the message, if there is one.
    kPartial,       // Likewise. The document is kept.
  };

  static Verdict Decode(std::string_view bytes);
  void Encode(std::string& out) const;
  bool removes() const { return kind < Kind::kUnread; }

  Kind kind = Kind::kDuplicate;
  Provenance document;
  Provenance other;
  double similarity = 0;
  Span span{};
  bool reference = false;  // Whether `other` is one of the references.
};

}  // namespace nearkin
