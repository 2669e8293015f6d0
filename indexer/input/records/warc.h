// The records of a WARC or WET file (ISO 28500).
//
//   record  "WARC/1.0" CRLF, header lines, CRLF, Content-Length bytes of block, CRLF CRLF
//
// A capture is the adjacent records on one fetch: a request, its response and their metadata. It
// holds at most one document, and is kept or removed whole.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/status.h"
#include "indexer/input/records/http_message.h"

namespace nearkin {

bool BeginsAsWarc(std::string_view head);

struct WarcRecord {
  // Takes the first record off `bytes`, with the line ends after it.
  static absl::StatusOr<WarcRecord> Take(std::string_view& bytes);
  // The record of a capture that is a document: a page, a text or a PDF that was fetched with
  // success. Nothing if there is none.
  static absl::StatusOr<std::optional<WarcRecord>> DocumentIn(std::string_view capture);

  bool Is(std::string_view type) const;
  // What was served: for a response, the HTTP message; otherwise the block, under its own headers.
  HttpMessage Payload() const;

  Headers headers;
  std::string_view block;
};

// Finds the ends of captures in text that comes in pieces. What is no record joins the capture
// before it, whose length it puts in doubt.
class WarcScanner {
 public:
  // Goes on from `at`, and moves it to the start of the next capture (true), which may lie before
  // it, or to the end of `text`.
  bool Scan(std::string_view text, size_t& at);
  // At the end of the file: how many of the last bytes follow the last whole record. Nothing if a
  // block is cut off.
  std::optional<size_t> Leftover() const;

 private:
  // False if the record whose header was just read begins another capture.
  bool Join();

  std::string header_;  // Or a line between records.
  size_t header_bytes_ = 0;
  uint64_t block_left_ = 0;
  std::string address_;
  bool begun_ = false;
  bool has_request_ = false;
  bool has_content_ = false;
};

}  // namespace nearkin
