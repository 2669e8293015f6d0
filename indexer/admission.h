// The rules for a document whose id the index may have already.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <optional>
#include <string_view>

#include "indexer/new_document.h"
#include "indexer/same_file.h"
#include "storage/index/snapshot.h"

namespace nearkin {

// For one thread at a time. The snapshot must outlive it, and may change between calls.
class Admission {
 public:
  // Enough of a record to compare another with it. A hash of nothing is 0.
  struct Summary {
    static Summary Of(DocumentNumber number, const StoredRecord& record);

    DocumentNumber number;
    uint64_t text_bytes;
    uint64_t content_hash;  // Of the text and the vector.
    uint64_t author_hash;
    uint64_t fields_hash;
  };
  struct Circumstances {
    bool replace;
    bool anonymous;
    bool partial;
  };
  struct Ruling {
    bool stores() const { return effect != Effect::kUnchanged && effect != Effect::kRefused; }

    Effect effect;
    std::string_view record;        // What to store, until the next call. Its id may be another.
    std::optional<Summary> stored;  // What has that id now.
    // An unchanged document may differ from the one given in these ways, which `replace` ends.
    bool keeps_other_fields = false;
    bool keeps_earlier_reading = false;
  };

  explicit Admission(const Snapshot& index) : reader_(index) {}

  // `record` is encoded.
  absl::StatusOr<Ruling> Rule(std::string_view record, Circumstances circumstances);
  // Tells it of a document that was stored, but that the snapshot does not show.
  void Remember(DocumentNumber number, const StoredRecord& record);

 private:
  // With the document that `reader_` has read.
  absl::StatusOr<Readings> CompareFiles(const StoredRecord& given);
  std::string_view Encode(const StoredRecord& record);

  DocumentReader reader_;
  RecordCodec codec_;
  Buffer<char> encoded_;
  // By 128 bits of hash of label and id, so that long ids take no more memory.
  absl::flat_hash_map<std::pair<uint64_t, uint64_t>, Summary> remembered_;
};

}  // namespace nearkin
