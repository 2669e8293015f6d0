// How a job says what becomes of each record when the corpus is written back.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/status.h"
#include "indexer/input/formats/document.h"
#include "indexer/output/edits.h"

namespace nearkin {

// On a record that is not simply kept.
struct Ruling {
  enum class Kind {
    kDrop,
    kSetAside,  // It goes to unreadable/. Every unread record must have this ruling.
    kEdit,      // Rulings::Edit() decides.
    kAnnotate,  // The same, if the record's format has fields to add to. Otherwise it is kept.
  };

  uint64_t record = 0;  // Its number in the job.
  Kind kind = Kind::kDrop;
  std::string detail;  // Whatever Edit() needs.
  std::string log;     // Whole lines for the job's log.
};

// What Edit() decides. It comes empty.
struct Change : RecordChange {
  bool drop = false;
  std::string log;  // Follows that of the ruling.
};

// For one piece.
class Rulings {
 public:
  virtual ~Rulings() = default;

  // The fields that every kept record gains, if its format has fields.
  virtual std::span<const AddedField> added_fields() const = 0;
  // The next ruling, if it is on a record before `end`. At most one for each record, in order.
  // Called by one thread at a time.
  virtual absl::StatusOr<std::optional<Ruling>> NextBefore(uint64_t end) = 0;
  // Called for each kEdit and kAnnotate and, if there are added fields, with no ruling for each
  // other kept record. No other record is parsed. Calls with different slots, which are below
  // Workers::slots(), run at once.
  virtual absl::Status Edit(const Ruling* ruling, const Document& document, int slot,
                            Change& change) = 0;
};

}  // namespace nearkin
