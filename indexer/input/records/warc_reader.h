// Gets the document out of a WARC capture. Its fields are the headers of its record.
#pragma once

#include <string>
#include <string_view>

#include "core/base/buffer.h"
#include "indexer/input/formats/extract.h"
#include "indexer/input/records/record_builder.h"
#include "indexer/input/records/warc.h"

namespace nearkin {

// For one thread at a time.
class WarcReader {
 public:
  // The views last until the next call, and errors have no file name.
  absl::Status Parse(std::string_view capture, const InputOptions& options, RecordBuilder& builder,
                     Record& record);
  // The file that the last document was extracted from, if it has a layout.
  std::string_view content() const { return content_; }

 private:
  absl::Status ReadPage(const WarcRecord& stored, const InputOptions& options, Record& record);

  std::string_view content_;
  Buffer<char> decoded_;
  Extraction extraction_;
};

// The encoding of a record of plain text, as WET files have.
std::string ConversionEncoding(const WarcRecord& record, const InputOptions& options);

}  // namespace nearkin
