// A document on its way into an index, as views of UTF-8, and what can become of it.
#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/status.h"
#include "storage/index/record.h"

namespace nearkin {

struct NewDocument {
  // What RecordCodec needs besides the text.
  StoredRecord Head() const;

  std::string_view label;
  std::string_view id;
  std::string_view author;  // Opaque here.
  std::string_view text;
  // The id is only a place in a stream, such as "-:3". If another text has it already, this one is
  // added beside that, with a hash of the text after the id.
  bool anonymous = false;
  std::string_view fields;     // A JSON object on one line, or nothing.
  std::string_view vector;     // The bytes of its floats, as AsBytes() gives them.
  uint64_t file_hash = 0;      // As FileHash() gives it.
  bool partial = false;        // Not all of that file could be read.
  bool shows_more = false;     // As Document::shows_more_than_its_text().
  std::string_view sentences;  // Opaque here. They follow from the text.
};

// Documents that outlast what they viewed.
class DocumentCopies {
 public:
  void Add(const NewDocument& document);
  std::span<NewDocument> documents() { return documents_; }

 private:
  std::vector<NewDocument> documents_;
  std::deque<std::string> strings_;
};

// A label is one line of UTF-8 without tabs.
absl::Status ValidateLabel(std::string_view label);
absl::Status Validate(const NewDocument& document);

enum class Effect {
  kAdded,
  kReplaced,
  kUpdated,    // The id has this text already, and takes the fields.
  kUnchanged,  // The id has this text already.
  kRefused,    // The id has another text.
  kNear,       // Left out, since a near-duplicate is there.
};

std::string_view Name(Effect effect);

struct IndexCounts {
  void Count(Effect effect);
  IndexCounts& operator+=(const IndexCounts& more);

  uint64_t added = 0;
  uint64_t replaced = 0;
  uint64_t unchanged = 0;
  uint64_t refused = 0;
  uint64_t near = 0;
  uint64_t updated = 0;  // Their texts count as unchanged too.
};

// Says why a document is refused.
absl::Status IdTaken(std::string_view id);

}  // namespace nearkin
