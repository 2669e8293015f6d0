#include "indexer/input/records/warc_reader.h"

#include <algorithm>

#include "core/text/analyzer.h"
#include "indexer/input/formats/extract_memory.h"
#include "indexer/input/streams/encoding.h"
#include "indexer/input/streams/limits.h"
#include "indexer/input/streams/source.h"

namespace nearkin {
namespace {

std::string_view FieldText(std::string_view name, std::string_view value, ValueScratch& scratch) {
  // WARC 1.0's grammar puts an address in angle brackets, and only wget follows it.
  if (EqualIgnoringCase(name, "WARC-Target-URI") && value.starts_with('<') && value.ends_with('>'))
    value = value.substr(1, value.size() - 2);
  return IsUtf8(value) ? value : std::string_view(scratch.NewString() = EscapeName(value));
}

void ReadFields(const Headers& headers, const InputOptions& options, RecordBuilder& builder,
                Record& record) {
  const auto field = [&](std::string_view name) -> std::optional<std::string_view> {
    const std::string_view value = name.empty() ? "" : headers.Find(name);
    if (value.empty()) return std::nullopt;
    return FieldText(name, value, builder.scratch);
  };
  record.id = field(options.id_field == "id" ? "WARC-Record-ID" : options.id_field.c_str());
  record.extra = field(options.extra_field);
  if (!record.id) record.present &= ~kIdPresent;
  if (!options.other_fields) return;
  builder.BeginOthers();
  headers.ForEach([&](std::string_view name, std::string_view value) {
    if (IsUtf8(name) && RecordBuilder::IsOther(name, options))
      builder.AddOther(name).Value(FieldText(name, value, builder.scratch));
    return false;
  });
  builder.EndOthers(record);
}

}  // namespace

std::string ConversionEncoding(const WarcRecord& record, const InputOptions& options) {
  const std::string named = record.Payload().Charset();
  return !options.encoding.empty() ? options.encoding : named.empty() ? "UTF-8" : named;
}

absl::Status WarcReader::ReadPage(const WarcRecord& stored, const InputOptions& options,
                                  Record& record) {
  const HttpMessage message = stored.Payload();
  NK_ASSIGN_OR_RETURN(content_, message.Content(decoded_));
  std::string encoding = options.encoding;
  // Many servers name a default that is not the page's, and other text is hardly ever valid UTF-8,
  // unless it is ISO 2022, with its escapes, or UTF-16.
  if (encoding.empty() &&
      (!IsUtf8(content_) || content_.find('\x1B') != content_.npos || LooksBinary(content_))) {
    encoding = message.Charset();
  }
  const std::string_view extension = message.Extension();
  const MemoryBudget::Lease lease(*options.budget, MemoryToExtract(content_));
  NK_RETURN_IF_ERROR(Extract(extension == "unknown" ? "page" : fmt::format("page.{}", extension),
                             content_, encoding, extraction_,
                             {.keep_markup = options.format == InputFormat::kText,
                              .recognizer = options.recognizer.get()}));
  record.text = extraction_.text;
  record.loss = extraction_.loss;
  record.layout = extraction_.formatted ? &extraction_.layout : nullptr;
  record.editable = false;
  return absl::OkStatus();
}

absl::Status WarcReader::Parse(std::string_view capture, const InputOptions& options,
                               RecordBuilder& builder, Record& record) {
  NK_ASSIGN_OR_RETURN(const std::optional<WarcRecord> found, WarcRecord::DocumentIn(capture));
  const WarcRecord& stored = found.value();  // The cutter passes over captures that have none.
  ReadFields(stored.headers, options, builder, record);
  extraction_ = {};
  if (const std::string_view kind = stored.Payload().Extension();
      stored.Is("conversion") && (kind == "txt" || kind == "unknown")) {
    size_t replaced = 0;
    record.text =
        Decode(stored.block, ConversionEncoding(stored, options), extraction_.storage, &replaced);
    if (IsLossy(replaced, *record.text)) record.loss = Garbled();
  } else {
    NK_RETURN_IF_ERROR(ReadPage(stored, options, record));
  }
  if (record.text->size() > kMaxDocumentBytes) return TooLarge("text");
  if (!stored.headers.Find("WARC-Truncated").empty() ||
      !stored.headers.Find("WARC-Segment-Number").empty()) {
    record.loss = BadInput("the crawler stored only the start of the page. Fetch it again.");
  }
  if (options.vector_field.empty()) return absl::OkStatus();
  return builder.SetVector(stored.headers.Find(options.vector_field), options, record);
}

}  // namespace nearkin
