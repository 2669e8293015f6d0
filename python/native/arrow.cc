#include "python/native/arrow.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

#include "python/native/arrow_value.h"
#include "python/native/row_collector.h"

namespace nearkin {
namespace {

// One array may hold a whole corpus, and a view of each row takes memory.
constexpr int64_t kBatchRows = 8192;
// Joined texts and vectors are copies.
constexpr size_t kBatchBytes = 16 << 20;

template <typename T>
struct Owned : T {
  Owned() : T{} {}
  Owned(const Owned&) = delete;
  ~Owned() {
    if (this->release != nullptr) this->release(this);
  }
};

// What a stream's batches need, which may outlive it.
struct Table {
  Owned<ArrowSchema> schema;
  std::optional<ArrowType> type;
  InputOptions options;
};

void ForEachString(const ArrowValue& value, absl::FunctionRef<void(const ArrowValue&)> take) {
  if (value.is_string()) take(value);
  if (value.kind() == ValueKind::kObject)
    value.ForEachMember([&](std::string_view, const ArrowValue& in) { ForEachString(in, take); });
  if (value.kind() == ValueKind::kList)
    value.ForEachElement([&](const ArrowValue& in) { ForEachString(in, take); });
}

// See RowBatch::locate.
std::vector<RowBatch::Place> Locate(const ArrowValue& row, const InputOptions& options) {
  absl::flat_hash_map<std::pair<int64_t, int64_t>, RowBatch::Place> strings;
  absl::flat_hash_map<int64_t, int64_t> met;  // By leaf.
  row.ForEachMember([&](std::string_view name, const ArrowValue& column) {
    ForEachString(column, [&](const ArrowValue& string) {
      const int64_t leaf = string.type().first_leaf;
      strings[string.address()] = {std::string(name),
                                   {leaf - column.type().first_leaf, met[leaf]++}};
    });
  });
  std::vector<RowBatch::Place> places;
  ValueScratch scratch;
  uint64_t present = 0;
  ForEachText(row, options.text_fields, present, [&](const ArrowValue& value, size_t, bool) {
    if (!value.Text(scratch).empty()) places.push_back(strings[value.address()]);
  }).IgnoreError();
  return places;
}

// What the types of one row's values say of all.
absl::Status CheckTypes(const ArrowValue& row, const InputOptions& options) {
  const auto leads_to = [&](std::string_view path, std::initializer_list<ValueKind> kinds) {
    bool found = false;
    if (path.empty()) return found;
    FollowPath(row, path, [&](const ArrowValue& value, PathEnd, std::string_view rest) {
      found |= rest.empty() && std::ranges::count(kinds, value.type().kind) > 0;
    });
    return found;
  };
  using enum ValueKind;
  if (options.vector_field.empty() &&
      std::ranges::all_of(options.text_fields, [&](const std::string& field) {
        return leads_to(field, {kBoolean, kNumber, kOther});
      })) {
    return BadRequest("the text column does not hold strings. Cast it, or name another.");
  }
  for (const std::string& field : {options.id_field, options.extra_field}) {
    if (!leads_to(field, {kList, kObject, kOther})) continue;
    return BadRequest("the column \"{}\" holds neither strings nor numbers. Name another.", field);
  }
  return absl::OkStatus();
}

class ArrowReader {
 public:
  ArrowReader(ArrowArrayStream& stream, std::string name) : name_(std::move(name)) {
    static_cast<ArrowArrayStream&>(stream_) = std::exchange(stream, {});
  }

  absl::Status Open(const InputOptions& options) {
    if (stream_.get_schema(&stream_, &table_->schema) != 0) return Failure();
    int64_t leaves = 0;
    const ValueKind kind = table_->type.emplace(table_->schema, leaves).kind;
    table_->options = options;
    bare_ = kind == ValueKind::kText || kind == ValueKind::kNull;
    if (bare_ || kind == ValueKind::kObject || kind == ValueKind::kList) return absl::OkStatus();
    return BadRequest("{}: the text column does not hold strings. Cast it, or name another.",
                      name_);
  }

  absl::StatusOr<std::optional<RowBatch>> Next() {
    while (!array_ || row_ == array_->length) {
      array_ = std::make_shared<Owned<ArrowArray>>();
      row_ = 0;
      if (stream_.get_next(&stream_, array_.get()) != 0) return Failure();
      if (array_->release == nullptr) return std::nullopt;
    }
    const int64_t begin = row_, end = std::min(array_->length, begin + kBatchRows);
    RowCollector rows(table_->options);
    for (; row_ < end && rows.bytes() < kBatchBytes; ++row_)
      bare_ ? rows.AddText(Row(row_)) : rows.Add(Row(row_));
    if (!bare_ && !std::exchange(checked_, true)) {
      NK_RETURN_IF_ERROR(At(name_, CheckTypes(Row(begin), table_->options)));
      NK_RETURN_IF_ERROR(At(name_, rows.Verdict()));
    }
    RowBatch batch = std::move(rows).Take(array_);
    batch.locate = [table = table_, array = array_, begin](size_t row) {
      return Locate(ArrowValue(*table->type, *array, begin + row), table->options);
    };
    return batch;
  }

 private:
  ArrowValue Row(int64_t row) const { return {*table_->type, *array_, row}; }

  absl::Status Failure() {
    const char* error = stream_.get_last_error(&stream_);
    const std::string_view cause = error != nullptr ? error : "the Arrow stream failed";
    // pyarrow appends a traceback.
    return BadInput("{}: cannot read further: {}", name_,
                    cause.substr(0, std::min(cause.find(". Detail:"), cause.find('\n'))));
  }

  std::string name_;
  Owned<ArrowArrayStream> stream_;
  std::shared_ptr<Table> table_ = std::make_shared<Table>();
  bool bare_ = false;  // Its values are the texts.
  bool checked_ = false;
  std::shared_ptr<Owned<ArrowArray>> array_;
  int64_t row_ = 0;
};

}  // namespace

absl::StatusOr<RowStream> ReadArrow(ArrowArrayStream& stream, const std::string& name,
                                    const InputOptions& options) {
  if (stream.release == nullptr) return BadInput("{}: the stream has been read already.", name);
  const auto reader = std::make_shared<ArrowReader>(stream, name);
  NK_RETURN_IF_ERROR(reader->Open(options));
  return [reader] { return reader->Next(); };
}

}  // namespace nearkin
