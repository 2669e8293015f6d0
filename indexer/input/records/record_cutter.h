// Cuts a text file into runs of whole records, without parsing them.
#pragma once

#include <memory>

#include "indexer/input/records/json_array.h"
#include "indexer/input/records/record_run.h"
#include "indexer/input/records/warc.h"
#include "indexer/input/streams/source.h"

namespace nearkin {

class RecordCutter {
 public:
  RecordCutter(RecordFormat format, std::unique_ptr<Source> source, uint64_t first_line);

  bool done() const { return done_; }
  const Source& source() const { return *source_; }

  // Refills `run`.
  void Next(RecordRun& run);

 private:
  // Reads until `bytes` has `size` bytes; from a live source, reads once.
  void Fill(Buffer<char>& bytes, size_t size);
  // One byte for each code unit of `bytes`: itself if it is ASCII.
  std::string_view Narrow(const Buffer<char>& bytes);
  // Moves `at` past the end of the record (true) or of `text`.
  bool Scan(std::string_view text, size_t& at);
  // Notes the record at [begin, end) of `text`, unless it is blank or belongs to the header.
  void Add(RecordRun& run, std::string_view text, size_t begin, size_t end);
  void AddUnread(RecordRun& run, std::string_view text, size_t begin, size_t end, absl::Status why);
  // Notes what stands between the last whole record and the end of the file.
  void AddRest(RecordRun& run, std::string_view text, size_t begin, size_t bytes);
  // Where the element of an array begins that the text at [begin, end) leads up to.
  size_t PassJoint(std::string_view text, size_t begin, size_t end, RecordRun::Place& joint);
  RecordRun::Place TakePlace(RecordRun& run, std::string_view text, size_t begin, size_t end) const;

  std::shared_ptr<const RecordFormat> format_;
  std::unique_ptr<Source> source_;
  RowScanner rows_;
  ArrayScanner elements_;
  WarcScanner captures_;
  uint64_t line_;
  uint64_t rows_seen_ = 0;
  Buffer<char> carry_;  // The start of a record that the last run did not finish.
  Buffer<char> narrow_;
  size_t scanned_ = 0;  // Code units of it that Scan() has seen.
  bool started_ = false;
  bool array_opened_ = false;
  bool skipping_ = false;  // Inside a record that is past the limit.
  bool ended_ = false;
  bool done_ = false;
};

}  // namespace nearkin
