#include "indexer/input/opening.h"

#include "core/text/utf8.h"
#include "indexer/input/archives/archive_reader.h"
#include "indexer/input/formats/extract.h"
#include "indexer/input/records/json_array.h"
#include "indexer/input/records/warc.h"
#include "indexer/input/streams/names.h"

namespace nearkin {
namespace {

constexpr size_t kMagicBytes = 512;
constexpr size_t kHeadBytes = 64 << 10;
// How far to look for a record with the text field.
constexpr size_t kMaxHeadBytes = 16 << 20;
constexpr size_t kRecordsToTry = 1000;

// A stray carriage return in a damaged first line must not pass for the file's line end.
char JsonLineEnd(std::string_view head) {
  return head.find("}\r{") == head.npos && head.find('\n') != head.npos ? '\n' : FindLineEnd(head);
}

// The elements of an array are found by their bytes. In East Asian encodings, the second byte of a
// character can be that of a bracket or a backslash.
absl::Status CheckArrayEncoding(const Encoding& encoding, std::string_view asked) {
  constexpr std::string_view kIdeograph = "\u4E00";
  std::string decoded;
  if (encoding.utf8() || encoding.unit > 1 ||
      Decode(Encode(kIdeograph, encoding.name), encoding.name, decoded) != kIdeograph) {
    return absl::OkStatus();
  }
  return BadInput("a JSON array is not read in {0}. Convert it with: iconv -f {0} -t UTF-8", asked);
}

class Opener {
 public:
  Opener(const std::string& name, bool stream, std::unique_ptr<Source> stored,
         const InputOptions& options)
      : options_(options), stream_(stream) {
    opening_.source = Source::Decompress(std::move(stored));
    opening_.records.name = name;
  }

  absl::StatusOr<Opening> Open(bool incidental) && {
    const std::string_view magic = source().Peek(kMagicBytes);
    NK_ASSIGN_OR_RETURN(records().encoding, DeclaredEncoding(magic, options_.encoding));
    const absl::Status status =
        Choose(BeginsAsTar(magic) ? Container::kArchive : RecogniseContainer(magic));
    if (absl::IsInvalidArgument(status) && !incidental) return At(records().name, status);
    opening_.refusal = status;
    if (!status.ok()) opening_.kind = InputKind::kDocument;
    records().compression = source().compression();
    return std::move(opening_);
  }

 private:
  Source& source() { return *opening_.source; }
  RecordFormat& records() { return opening_.records; }

  absl::Status Choose(Container container) {
    if (source().Peek(1).empty() && source().compression() == Compression::kNone) {
      NK_RETURN_IF_ERROR(source().status());
    }
    if (container == Container::kArchive || container == Container::kZip) {
      const bool package = container == Container::kZip && IsPackage(source().Peek(kHeadBytes));
      if (!package) opening_.kind = InputKind::kArchive;
    }
    if (container == Container::kParquet) opening_.kind = InputKind::kRows;
    if (container != Container::kNone) return absl::OkStatus();

    InputFormat format = options_.format;
    if (format != InputFormat::kLines && BeginsAsWarc(source().Peek(kMagicBytes))) {
      opening_.kind = InputKind::kWarc;
      records().kind = RecordFormat::Kind::kWarc;
      records().encoding = {};  // Each record has its own.
      return absl::OkStatus();
    }
    if (format == InputFormat::kAuto) format = RecordFormatOf(records().name);
    if (format == InputFormat::kAuto) format = GuessFormat();
    if (format == InputFormat::kText) return absl::OkStatus();
    const std::string_view head = Head(kHeadBytes);
    records().line_end = format == InputFormat::kJsonl ? JsonLineEnd(head) : FindLineEnd(head);
    if (format == InputFormat::kJsonl && IsArray()) {
      NK_RETURN_IF_ERROR(CheckArrayEncoding(records().encoding, options_.encoding));
      opening_.kind = InputKind::kJsonArray;
      records().kind = RecordFormat::Kind::kJsonArray;
      return TryJson(/*array=*/true).Verdict();
    }
    if (format == InputFormat::kJsonl) {
      opening_.kind = InputKind::kJsonl;
      records().kind = RecordFormat::Kind::kJsonl;
      return CheckJson();
    }
    if (LooksBinary(head)) return NotText();
    opening_.kind = InputKind::kLines;
    if (format == InputFormat::kLines || Trim(head).empty()) return absl::OkStatus();
    opening_.kind = InputKind::kTable;
    records().kind = RecordFormat::Kind::kTable;
    NK_ASSIGN_OR_RETURN(records().table,
                        FindTableFormat(head, format == InputFormat::kTsv, options_));
    return absl::OkStatus();
  }

  // The start of the text, until the next call.
  std::string_view Head(size_t bytes) {
    const Encoding& encoding = records().encoding;
    std::string_view head = source().Peek(bytes).substr(encoding.mark);
    // Cut inside a character, UTF-8 would look like something else.
    if (encoding.utf8() && head.size() >= bytes && !source().exhausted())
      head = Truncate(head, head.size() - 1);
    return Decode(head, encoding.name, decoded_);
  }

  InputFormat GuessFormat() {
    if (BeginsAsJsonArray(Head(kMagicBytes)) && TryJson(/*array=*/true).first_has_text)
      return InputFormat::kJsonl;
    if (MayBeJson()) {
      const JsonRecords lines = TryJson(/*array=*/false);
      if (lines.first_has_text || lines.mostly_objects()) return InputFormat::kJsonl;
    }
    if (!stream_) return InputFormat::kText;
    // A pipe may have only its first line to show, or that and the start of the second.
    const std::string_view head = Trim(Head(kHeadBytes));
    const std::string_view line = head.substr(0, head.find_first_of("\r\n"));
    const std::string_view rest = Trim(head.substr(line.size()));
    if (line.starts_with('{') || line == "[" || line.starts_with("[{")) return InputFormat::kJsonl;
    if (BeginsAsHtml(line)) return InputFormat::kText;
    const absl::StatusOr<TableFormat> table = FindTableFormat(line, false, options_);
    if (table.ok() && (table->header.size() > 1 || !options_.answers_lines))
      return InputFormat::kCsv;
    const bool cut_record =
        rest.empty() ? line.ends_with('}') && line.find('"') != line.npos : rest.starts_with("{\"");
    return cut_record && source().live() ? InputFormat::kJsonl : InputFormat::kLines;
  }

  // A quick look, since every file of unknown kind gets it: whether an early line begins as an
  // object does.
  bool MayBeJson() {
    for (size_t bytes = kMagicBytes;; bytes *= 16) {
      const std::string_view head = Trim(Head(bytes));
      if (head.starts_with('{')) return true;
      const size_t end = head.find_first_of("\r\n");
      if (end != head.npos) {
        return Trim(head.substr(end)).starts_with('{') || head.find("\n{\"") != head.npos;
      }
      if (source().exhausted() || source().live() || bytes >= kMaxHeadBytes) return false;
    }
  }

  struct JsonRecords {
    // A shard that was cut at any byte begins and ends in the middle of a record.
    bool mostly_objects() const { return 2 * objects >= seen && (with_text > 0 || objects > 1); }
    absl::Status Verdict() const { return with_text > 0 ? absl::OkStatus() : missing; }

    size_t seen = 0;
    size_t objects = 0;
    size_t with_text = 0;
    bool first_has_text = false;
    absl::Status missing;  // That the objects lack the text field.
  };

  // Reads on until some records have the text field, or many lack it.
  JsonRecords TryJson(bool array) {
    JsonRecordParser parser;
    RecordBuilder builder;
    for (size_t bytes = kHeadBytes;; bytes *= 16) {
      const FieldList& without_text = builder.without_text.emplace();
      const std::string_view head = Trim(Head(bytes));
      const char line_end = JsonLineEnd(head);
      const bool all_there = source().exhausted() || source().live();
      ArrayScanner elements;
      JsonRecords found;
      for (size_t at = 0; at < head.size() && found.seen < kRecordsToTry && !elements.closed();) {
        const size_t begin = head.find_first_not_of(array ? "[, \t\r\n" : " \t\r\n", at);
        if (!array) at = std::min(head.find(line_end, begin), head.size());
        const bool whole = array ? elements.Scan(head, at) : at < head.size();
        if ((!whole && !all_there) || begin >= at || elements.closed()) break;
        std::string json(head.substr(begin, at - begin));
        json.reserve(json.size() + JsonRecordParser::kPadding);
        builder.scratch.Clear();
        Record record;
        const absl::Status status = parser.Parse(json, options_, builder, record);
        const bool has_text = parser.was_object() && !absl::IsInvalidArgument(status);
        if (absl::IsInvalidArgument(status)) found.missing.Update(status);
        found.objects += parser.was_object();
        found.with_text += has_text;
        found.first_has_text |= ++found.seen == 1 && has_text;
        if (found.with_text > 0 && 2 * found.objects > found.seen) return found;
      }
      if (!without_text.empty()) found.missing = without_text.NoTextField(options_.text_fields);
      if (all_there || found.seen == kRecordsToTry || bytes >= kMaxHeadBytes) return found;
    }
  }

  bool IsArray() {
    const std::string_view head = Trim(Head(kHeadBytes));
    // A pipe may have shown no more than the bracket.
    if (head == "[" && source().live()) return true;
    if (!BeginsAsJsonArray(head)) return false;
    // A shard that was cut at a list inside a record goes on with the rest of that record.
    ArrayScanner elements;
    size_t at = 0;
    while (!elements.closed() && elements.Scan(head, at)) {
    }
    return !elements.closed() || head.substr(0, at).find('\n') != head.npos ||
           head.find("\n{", at) == head.npos;
  }

  // Fails if the first records all lack the text field, or if this is JSON but not records.
  absl::Status CheckJson() {
    const JsonRecords lines = TryJson(/*array=*/false);
    if (lines.with_text > 0 && lines.mostly_objects()) return absl::OkStatus();
    const std::string_view head = Trim(Head(kHeadBytes));
    if (LooksBinary(head)) return NotText();
    const std::string_view first = Trim(head.substr(0, head.find(records().line_end)));
    if (first == "{") {
      return BadInput(
          "this is one JSON object, and not records. Give it to jq -c '.', or jq -c '.NAME[]' for "
          "a list in it. To compare it as it is, give `format=text`.");
    }
    if (first == "[" || (first.starts_with('[') && Trim(first.substr(1)).starts_with('"'))) {
      return BadInput(
          "this JSON array holds no objects, and a record is an object. If it holds texts, "
          "convert it with: "
          "jq -c '.[] | {{text: .}}'");
    }
    return lines.Verdict();
  }

  const InputOptions& options_;
  const bool stream_;
  Opening opening_;
  std::string decoded_;
};

// Whether the name alone says so. Such a file is opened only when it is parsed, on any thread.
bool IsDocument(const std::string& name, const InputOptions& options) {
  return (options.format == InputFormat::kText || options.format == InputFormat::kAuto) &&
         HasDocumentExtension(name);
}

}  // namespace

absl::StatusOr<Opening> OpenInput(const Input& input, const InputOptions& options) {
  if (input.rows) return Opening{.kind = InputKind::kRows};
  const bool stream = IsStream(input) || input.name == "-";
  if (!input.problem.ok() || (!IsStream(input) && IsDocument(input.name, options))) {
    NK_RETURN_IF_ERROR(DeclaredEncoding("", options.encoding).status());
    return Opening{};
  }
  return Opener(input.name, stream, Source::Open(input), options).Open(input.incidental);
}

absl::StatusOr<Opening> OpenEntry(const std::string& name, std::unique_ptr<Source> stored,
                                  const InputOptions& options) {
  if (IsDocument(name, options)) return Opening{.source = std::move(stored)};
  return Opener(name, /*stream=*/false, std::move(stored), options).Open(/*incidental=*/true);
}

absl::StatusOr<InputShape> Probe(const Input& input, const InputOptions& options) {
  if (!input.rows && IsStream(input)) {
    return BadRequest("{}: a pipe can be read only once. Save it to a file first.", input.name);
  }
  NK_ASSIGN_OR_RETURN(const Opening opening, OpenInput(input, options));
  InputShape shape{.kind = opening.kind};
  if (opening.kind == InputKind::kDocument || !opening.source) return shape;
  shape.compression = opening.source->compression();
  shape.splittable = (shape.kind == InputKind::kJsonl || shape.kind == InputKind::kLines) &&
                     !input.bytes && shape.compression == Compression::kNone &&
                     opening.records.encoding.utf8() && opening.records.line_end == '\n';
  return shape;
}

}  // namespace nearkin
