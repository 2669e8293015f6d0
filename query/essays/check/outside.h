// Finds the texts that were given, and those of an index, that share phrases with the submissions.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/base/observer.h"
#include "core/base/workers.h"
#include "indexer/input/streams/input.h"
#include "query/essays/check/phrases.h"
#include "query/essays/check/prepared_submission.h"
#include "query/essays/check/template_text.h"

namespace nearkin {

class Snapshot;
struct StoredRecord;

struct OutsideText {
  CheckedText text;  // From an index, the text itself is not loaded.
  Author author;
  uint32_t number = 0;     // In the index.
  uint64_t text_hash = 0;  // As in StoredRecord.
  HeldPhrases phrases;
  // Both are by word, and set by MatchClass() if it matches.
  std::vector<Span> word_spans;
  std::vector<uint8_t> references;
  // The rest is set by AssignParties(). With a submission's party, the text is that student's own
  // earlier work, unless it is the submitted file itself or a draft for the same assignment.
  uint32_t party = 0;
  bool same_assignment = false;
  bool in_library = false;  // As for Relation::kLibrary.
};

struct ClassSearch {
  std::span<const PreparedSubmission> submissions;
  const PhraseTables& tables;
  const TemplateText& template_text;
  TextOptions text;
  // As in CheckOptions.
  bool own_work;
  bool no_peers;
  bool by_meaning;
  Workers& workers;
  Observer& observer;
};

// Sets all that the record tells.
void DescribeIndexed(uint32_t number, const StoredRecord& record, OutsideText& outside);

// Each appends to `found`, in the order of its texts. ScanGiven() returns how many it read. By
// meaning it keeps them all, since a translation shares no phrase.
absl::StatusOr<uint64_t> ScanGiven(const ClassSearch& search, Origin origin,
                                   std::span<const Input> inputs, const InputOptions& input,
                                   std::vector<OutsideText>& found);
// Finds every document that shares a run of twelve words, and most that share reworded text.
absl::Status ScanIndex(const ClassSearch& search, const Snapshot& index,
                       std::vector<OutsideText>& found);

}  // namespace nearkin
