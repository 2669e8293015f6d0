// Copies a run of records with some left out or changed, and every other byte as it was.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/buffer.h"
#include "indexer/input/records/record_run.h"
#include "indexer/input/streams/encoding.h"
#include "indexer/output/edits.h"

namespace nearkin {

// Call Drop() and Change() in order of record, at most once for each, and then Finish().
class RecordEditor {
 public:
  // A table's header gains those of `added` that it lacks. With `follows`, the run is the first of
  // a file that is written after another, so it loses its byte-order mark and header.
  RecordEditor(const RecordRun& run, const InputOptions& options, std::span<const AddedField> added,
               bool follows, Buffer<char>& out);

  void Drop(size_t i);
  // `document` is the record, parsed and readable. A plain line has no fields to add.
  void Change(size_t i, const Document& document, const RecordChange& change);
  void Finish();

  bool kept_any() const { return kept_any_; }
  // In a JSON array, the comma before the first kept record is not copied: only the caller knows
  // whether an earlier run kept any.
  std::string_view first_joint() const { return first_joint_; }

 private:
  // The records before `end` that have not been mentioned are kept.
  void KeepUpTo(size_t end);
  // Copies the run up to `part`, and passes over it.
  void Skip(std::string_view part);
  void Replace(std::string_view raw, const std::string& encoding,
               const std::vector<Replacement>& edits);

  const RecordRun& run_;
  const RecordFormat& format_;
  const InputOptions& options_;
  std::span<const AddedField> added_;
  Buffer<char>& out_;
  const char* copied_;
  size_t next_ = 0;
  bool kept_any_ = false;
  std::string_view first_joint_;
  std::string decoded_;
};

// Appends whole records, compressed as their file was. Nothing for no bytes.
void CompressRecords(const RecordFormat& format, std::string_view bytes, Compressor& compressor,
                     Buffer<char>& out);

// A text file as it is stored, compressed or not, with cuts in its text.
absl::Status CutTextFile(std::string_view stored, const InputOptions& options,
                         std::span<const TextCut> cuts, Buffer<char>& out);

}  // namespace nearkin
