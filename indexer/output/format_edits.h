// Turns a change to a record into replacements in its text, for each format. They are ascending and
// disjoint.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "indexer/input/records/table_format.h"
#include "indexer/input/streams/encoding.h"
#include "indexer/input/streams/input.h"
#include "indexer/output/edits.h"

namespace nearkin {

// The share of the cuts that falls on one part of a text, counted from the part's start.
std::vector<Replacement> CutsWithin(std::span<const TextCut> cuts, Span part);

// Where `part`, a view of `whole`, lies in it.
inline Span SpanIn(std::string_view whole, std::string_view part) {
  const auto begin = static_cast<uint32_t>(part.data() - whole.data());
  return {begin, static_cast<uint32_t>(begin + part.size())};
}

// Sorts them, and of those that overlap keeps the first.
std::vector<Replacement> InOrder(std::vector<Replacement> edits);

// A number that is part of the text is never cut.
std::vector<Replacement> JsonEdits(std::string_view object, const InputOptions& options,
                                   std::span<const AddedField> added, const RecordChange& change);

std::vector<Replacement> HeaderEdits(std::string_view header, const TableFormat& table,
                                     std::span<const AddedField> added);
std::vector<Replacement> RowEdits(std::string_view row, const TableFormat& table,
                                  std::span<const TextPart> parts,
                                  std::span<const AddedField> added, const RecordChange& change);

// Added fields become headers. The length and digests of a block that is cut are made anew.
std::vector<Replacement> WarcEdits(std::string_view capture, const InputOptions& options,
                                   std::span<const AddedField> added, const RecordChange& change);

}  // namespace nearkin
