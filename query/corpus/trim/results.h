// What a Trimmer has decided, read back from its files once it has run.
#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "core/base/json_writer.h"
#include "query/corpus/trim/messages.h"
#include "query/corpus/trim/trimmer.h"

namespace nearkin {

// Words that are cut, and the same words where they stay: a line of cuts.jsonl.
struct PassageCut {
  PassagePlace place;
  PassagePlace kept;
  uint32_t words = 0;
  bool boilerplate = false;
  // The text goes round in a loop, and only its first words are those of `kept`.
  bool loop = false;
  std::string_view context;  // For a sample of the cuts, an encoded PassageInContext.
};

void WriteJson(const PassageCut& cut, JsonWriter& json);

// In input order.
absl::Status ForEachCut(const Trimmer& trimmer, Workers& workers,
                        absl::FunctionRef<absl::Status(const PassageCut&)> visit);

// Gives `visit` each document of the input in order, with what is left of its text.
absl::Status ForEachTrimmedText(
    const Trimmer& trimmer, Workers& workers,
    absl::FunctionRef<absl::Status(const Document&, std::string_view left)> visit);

// For WriteBack(): the piece's `earlier` rulings if it has any, and the cuts of its other records.
absl::StatusOr<std::unique_ptr<Rulings>> OpenTrimRulings(
    const Trimmer& trimmer, size_t piece, bool annotate,
    std::unique_ptr<Rulings> earlier = nullptr);

}  // namespace nearkin
