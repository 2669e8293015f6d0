#include "python/native/arrow.h"

#include <absl/strings/escaping.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <deque>

#include "core/base/bytes.h"
#include "indexer/input/streams/names.h"

namespace nearkin {
namespace {

// One array may hold a whole corpus, and a view of each row takes memory.
constexpr int64_t kBatchRows = 8192;

using Cell = std::optional<std::string_view>;

template <typename T>
struct Owned : T {
  Owned() : T{} {}
  Owned(const Owned&) = delete;
  ~Owned() {
    if (this->release != nullptr) this->release(this);
  }
};

// What a batch's views point into.
struct Backing {
  std::shared_ptr<const ArrowArray> array;
  std::deque<std::string> spelled;  // Values that were not strings.
};

template <typename T>
T Load(const void* buffer, int64_t i) {
  return LoadFixed<T>(static_cast<const char*>(buffer) + i * sizeof(T));
}

bool Bit(const void* bits, int64_t i) { return (Load<uint8_t>(bits, i / 8) >> (i % 8) & 1) != 0; }

bool IsOneOf(std::string_view format, std::string_view letters) {
  return format.size() == 1 && letters.find(format[0]) != letters.npos;
}

std::string_view ValueFormat(const ArrowSchema& type) {
  return type.dictionary != nullptr ? ValueFormat(*type.dictionary) : type.format;
}

bool IsText(std::string_view format) {
  return IsOneOf(format, "uUzZn") || format == "vu" || format == "vz";
}

// The integer type that stores a value: its own, or that of a date, time or duration. Else 0.
char IntegerKind(std::string_view format) {
  if (IsOneOf(format, "cCsSiIlL")) return format[0];
  if (format == "tdD" || format == "tts" || format == "ttm") return 'i';
  return format.starts_with('t') && !format.starts_with("ti") ? 'l' : '\0';
}

bool IsDecimal128(std::string_view format) {
  return format.starts_with("d:") &&
         (std::ranges::count(format, ',') == 1 || format.ends_with(",128"));
}

bool IsScalar(std::string_view format) {
  return IsText(format) || IntegerKind(format) != 0 || IsOneOf(format, "bfg") ||
         IsDecimal128(format) || format.starts_with("w:");
}

__int128 LoadInteger(char kind, const void* values, int64_t i) {
  switch (kind) {
    case 'c':
      return Load<int8_t>(values, i);
    case 'C':
      return Load<uint8_t>(values, i);
    case 's':
      return Load<int16_t>(values, i);
    case 'S':
      return Load<uint16_t>(values, i);
    case 'i':
      return Load<int32_t>(values, i);
    case 'I':
      return Load<uint32_t>(values, i);
    case 'L':
      return Load<uint64_t>(values, i);
    default:
      return Load<int64_t>(values, i);
  }
}

// A scalar that is not text, as text.
std::string Spell(std::string_view format, const void* values, int64_t i) {
  if (const char kind = IntegerKind(format)) return fmt::format("{}", LoadInteger(kind, values, i));
  if (format == "b") return Bit(values, i) ? "true" : "false";
  if (format == "f") return fmt::format("{}", Load<float>(values, i));
  if (format == "g") return fmt::format("{}", Load<double>(values, i));
  if (format.starts_with("w:")) {
    const size_t width = std::atoi(&format[2]);
    return absl::BytesToHexString({static_cast<const char*>(values) + i * width, width});
  }
  const int scale = std::atoi(&format[format.find(',') + 1]);
  const std::string digits = fmt::format("{}", Load<__int128>(values, i));
  return scale == 0 ? digits : fmt::format("{}e{}", digits, -scale);
}

template <typename Offset>
std::string_view LoadString(const ArrowArray& array, int64_t i) {
  const auto begin = Load<Offset>(array.buffers[1], i);
  return {static_cast<const char*>(array.buffers[2]) + begin,
          static_cast<size_t>(Load<Offset>(array.buffers[1], i + 1) - begin)};
}

// A view is a length, and then either 12 bytes of text or a prefix, a buffer and an offset.
std::string_view LoadView(const ArrowArray& array, int64_t i) {
  const char* view = static_cast<const char*>(array.buffers[1]) + 16 * i;
  const size_t size = Load<uint32_t>(view, 0);
  if (size <= 12) return {view + 4, size};
  const void* data = array.buffers[2 + Load<int32_t>(view, 2)];
  return {static_cast<const char*>(data) + Load<int32_t>(view, 3), size};
}

// `path` leads through nested records to the value.
Cell ReadCell(const ArrowSchema& type, const ArrowArray& array, std::span<const int64_t> path,
              int64_t row, Backing& backing) {
  const std::string_view format = type.format;
  const int64_t i = array.offset + row;
  if (format == "n" || (array.buffers[0] != nullptr && !Bit(array.buffers[0], i))) return {};
  if (!path.empty()) {
    return ReadCell(*type.children[path[0]], *array.children[path[0]], path.subspan(1), i, backing);
  }
  if (type.dictionary != nullptr) {
    const auto entry = static_cast<int64_t>(LoadInteger(format[0], array.buffers[1], i));
    if (entry < 0 || entry >= array.dictionary->length) return {};
    return ReadCell(*type.dictionary, *array.dictionary, {}, entry, backing);
  }
  if (format == "u" || format == "z") return LoadString<int32_t>(array, i);
  if (format == "U" || format == "Z") return LoadString<int64_t>(array, i);
  if (format[0] == 'v') return LoadView(array, i);
  return backing.spelled.emplace_back(Spell(format, array.buffers[1], i));
}

struct Column {
  const ArrowSchema* type;
  std::vector<int64_t> path;
};

bool IsRecord(const ArrowSchema& type) { return std::string_view(type.format) == "+s"; }

std::vector<std::string_view> FieldNames(const ArrowSchema& record) {
  std::vector<std::string_view> names;
  for (const ArrowSchema* field : std::span(record.children, record.n_children))
    names.emplace_back(field->name != nullptr ? field->name : "");
  return names;
}

// As in JSONL, a dot leads into a nested record, and another letter case is the second choice.
std::optional<Column> FindColumn(const ArrowSchema& record, std::string_view name) {
  if (!IsRecord(record) || name.empty()) return std::nullopt;
  const std::vector<std::string_view> names = FieldNames(record);
  for (const bool exact : {true, false}) {
    for (int64_t i = 0; i < record.n_children; ++i) {
      const std::string_view head = name.substr(0, names[i].size());
      if (exact ? head != names[i] : !EqualIgnoringCase(head, names[i])) continue;
      if (head == name) return Column{record.children[i], {i}};
      if (name[head.size()] != '.') continue;
      if (auto inner = FindColumn(*record.children[i], name.substr(head.size() + 1))) {
        inner->path.insert(inner->path.begin(), i);
        return inner;
      }
    }
  }
  return std::nullopt;
}

class ArrowReader {
 public:
  ArrowReader(ArrowArrayStream& stream, std::string name) : name_(std::move(name)) {
    static_cast<ArrowArrayStream&>(stream_) = std::exchange(stream, {});
  }

  absl::Status FindColumns(const InputOptions& options) {
    if (stream_.get_schema(&stream_, &schema_) != 0) return Failure();
    text_ = IsRecord(schema_) ? FindColumn(schema_, options.text_fields[0]) : Column{&schema_};
    if (!text_) {
      return BadRequest("{}: there is no column \"{}\". Give `text_field` one of: {}", name_,
                        options.text_fields[0], fmt::join(FieldNames(schema_), ", "));
    }
    if (!IsText(ValueFormat(*text_->type))) {
      return BadRequest("{}: the text column does not hold strings. Cast it, or name another.",
                        name_);
    }
    id_ = FindColumn(schema_, options.id_field);
    extra_ = FindColumn(schema_, options.extra_field);
    for (const std::optional<Column>& column : {id_, extra_}) {
      if (!column || IsScalar(ValueFormat(*column->type))) continue;
      return BadRequest("{}: the column \"{}\" holds neither strings nor numbers. Name another.",
                        name_, column->type->name);
    }
    return absl::OkStatus();
  }

  absl::StatusOr<std::optional<RowBatch>> Next() {
    while (!array_ || row_ == array_->length) {
      array_ = std::make_shared<Owned<ArrowArray>>();
      row_ = 0;
      if (stream_.get_next(&stream_, array_.get()) != 0) return Failure();
      if (array_->release == nullptr) return std::nullopt;
    }
    const int64_t begin = row_;
    row_ = std::min(array_->length, begin + kBatchRows);
    const auto backing = std::make_shared<Backing>(Backing{array_});
    const auto read = [&](const std::optional<Column>& column) {
      std::vector<Cell> cells(column ? row_ - begin : 0);
      for (int64_t row = begin; Cell & cell : cells)
        cell = ReadCell(schema_, *array_, column->path, row++, *backing);
      return cells;
    };
    return RowBatch{read(text_), read(id_), read(extra_), backing};
  }

 private:
  absl::Status Failure() {
    const char* error = stream_.get_last_error(&stream_);
    const std::string_view cause = error != nullptr ? error : "the Arrow stream failed";
    // pyarrow appends a traceback.
    return BadInput("{}: cannot read further: {}", name_,
                    cause.substr(0, std::min(cause.find(". Detail:"), cause.find('\n'))));
  }

  std::string name_;
  Owned<ArrowArrayStream> stream_;
  Owned<ArrowSchema> schema_;
  std::optional<Column> text_;
  std::optional<Column> id_;
  std::optional<Column> extra_;
  std::shared_ptr<Owned<ArrowArray>> array_;
  int64_t row_ = 0;
};

}  // namespace

absl::StatusOr<RowStream> ReadArrow(ArrowArrayStream& stream, const std::string& name,
                                    const InputOptions& options) {
  if (stream.release == nullptr) return BadInput("{}: the stream has been read already.", name);
  const auto reader = std::make_shared<ArrowReader>(stream, name);
  NK_RETURN_IF_ERROR(reader->FindColumns(options));
  return [reader] { return reader->Next(); };
}

}  // namespace nearkin
