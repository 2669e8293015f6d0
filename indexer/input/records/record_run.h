// A run of records from one text file: JSON Lines, a JSON array, a table, WARC, or plain lines.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/buffer.h"
#include "indexer/input/records/json_record.h"
#include "indexer/input/records/table_format.h"
#include "indexer/input/records/warc_reader.h"
#include "indexer/input/streams/compression.h"
#include "indexer/input/streams/encoding.h"

namespace nearkin {

// How one file's records are written.
struct RecordFormat {
  enum class Kind { kJsonl, kLines, kTable, kJsonArray, kWarc };

  bool json() const { return kind == Kind::kJsonl || kind == Kind::kJsonArray; }

  Kind kind = Kind::kLines;
  std::string name;
  bool piped = false;
  Encoding encoding;
  Compression compression = Compression::kNone;  // What was undone in reading it.
  char line_end = '\n';
  TableFormat table;
};

// A RecordCutter fills it.
class RecordRun {
 public:
  const RecordFormat& format() const { return *format_; }
  size_t size() const { return places_.size(); }
  void Parse(size_t i, const InputOptions& options, Document& document);

  // Every byte of this part of the file after decompression, in its own encoding, with header,
  // byte-order mark and blank lines. A file's runs add up to the file.
  std::string_view bytes() const { return View(bytes_); }
  uint64_t held_bytes() const { return bytes_.size(); }
  // The line ends in bytes(); where records are numbered instead, the records.
  uint64_t lines() const { return lines_; }
  // A record's place in bytes(), with its line end.
  std::string_view raw(size_t i) const { return Bytes(places_[i]); }
  // Likewise a table's header, if it is in this run; otherwise empty.
  std::string_view header() const { return Bytes(header_); }
  // In a JSON array: what leads from the element before up to this one's comma, inclusive. For the
  // first element it is empty, and stands just after the bracket.
  std::string_view joint(size_t i) const { return Bytes(joints_[i]); }
  // Whether the record is a later piece of one that is past the size limit.
  bool is_fragment(size_t i) const { return i + 1 == size() && last_unread_ && last_unread_->ok(); }
  bool last() const { return last_; }
  // Whether this is the last run of a JSON array that has no closing bracket.
  bool unclosed() const { return unclosed_; }
  // Whether this is the last run of a compressed file that could not be read to its end.
  bool broken_off() const { return broken_off_; }

 private:
  friend class RecordCutter;

  struct Place {
    uint32_t begin;
    uint32_t end;
    uint32_t lines_before;
  };

  std::string_view Bytes(Place place) const {
    return {bytes_.data() + place.begin, place.end - place.begin};
  }
  absl::Status ParseRecord(std::string_view raw, const InputOptions& options, Record& record);
  absl::Status ParseTableRow(std::string_view row, const InputOptions& options, Record& record);

  std::shared_ptr<const RecordFormat> format_;
  Buffer<char> bytes_;  // With JsonRecordParser::kPadding of capacity to spare.
  std::vector<Place> places_;
  std::vector<Place> joints_;
  Place header_{};
  uint64_t first_line_ = 1;
  uint64_t lines_ = 0;
  // If set, the last record is unread, and this is why; OK for a later piece of an over-long one.
  std::optional<absl::Status> last_unread_;
  bool last_ = false;
  bool broken_off_ = false;
  bool unclosed_ = false;

  // What the last parsed document's views point into.
  RecordBuilder builder_;
  JsonRecordParser json_;
  WarcReader warc_;
  std::vector<std::string_view> cells_;
  std::string id_, decoded_, unquoted_;
};

}  // namespace nearkin
