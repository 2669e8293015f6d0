// A spilled batch is its parts and vectors, which so stay aligned, each as
//   fixed32 count, and for each row a fixed32 of its size and its bytes
// then its texts, ids, extras, fields and faults, each as
//   varint count, and for each cell a varint of its size + 1 (0 for a null) and its bytes
// and then fixed64 present.
#include "python/native/stored_rows.h"

#include <algorithm>

#include "core/base/buffer.h"
#include "core/base/bytes.h"
#include "storage/files/temporary.h"

namespace nearkin {
namespace {

// What a held row costs besides its text.
constexpr uint64_t kRowBytes = 80;

template <typename T>
void PutColumn(const std::vector<std::span<const T>>& column, std::string& out) {
  static_assert(alignof(T) == sizeof(uint32_t));
  PutFixed<uint32_t>(out, column.size());
  for (const std::span<const T> cell : column) {
    PutFixed<uint32_t>(out, cell.size_bytes());
    out.append(AsBytes(cell));
  }
}

template <typename T>
void TakeColumn(ByteReader& in, std::vector<std::span<const T>>& column) {
  column.resize(in.Fixed<uint32_t>());
  for (std::span<const T>& cell : column) cell = BytesAs<T>(in.Bytes(in.Fixed<uint32_t>()));
}

template <typename Text>
void PutColumn(const std::vector<Text>& column, std::string& out) {
  PutVarint(out, column.size());
  for (const std::optional<std::string_view> cell : column) {
    PutVarint(out, cell ? cell->size() + 1 : 0);
    out.append(cell.value_or(""));
  }
}

template <typename Text>
void TakeColumn(ByteReader& in, std::vector<Text>& column) {
  column.resize(in.Varint());
  for (Text& cell : column) {
    if (const uint64_t size = in.Varint(); size > 0) cell = in.Bytes(size - 1);
  }
}

void ForEachColumn(auto& batch, auto visit) {
  [&](auto&... columns) { (visit(columns), ...); }(
      batch.parts, batch.vectors, batch.texts, batch.ids, batch.extras, batch.fields, batch.faults);
}

}  // namespace

absl::Status StoredRows::Add(RowBatch batch) {
  starts_.push_back(bytes_++);
  rows_before_.push_back(rows_);
  rows_ += batch.texts.size();
  for (const auto& text : batch.texts) bytes_ += text.value_or("").size();
  for (const auto vector : batch.vectors) bytes_ += vector.size_bytes();
  for (const std::string_view fields : batch.fields) bytes_ += fields.size();
  if (bytes_ + rows_ * kRowBytes > memory_) return Spill(batch);
  held_.push_back(std::move(batch));
  return absl::OkStatus();
}

absl::Status StoredRows::Spill(const RowBatch& batch) {
  if (!file_.is_open()) {
    NK_ASSIGN_OR_RETURN(file_, MakeTemporaryFile());
  }
  encoded_.clear();
  ForEachColumn(batch, [&](const auto& column) { PutColumn(column, encoded_); });
  PutFixed(encoded_, batch.present);
  bounds_.push_back(bounds_.back() + encoded_.size());
  return file_.Write(encoded_);
}

absl::StatusOr<RowBatch> StoredRows::ReadSpilled(size_t i) const {
  const auto bytes = std::make_shared<Buffer<char>>(bounds_[i + 1] - bounds_[i]);
  NK_RETURN_IF_ERROR(file_.ReadAt(bounds_[i], *bytes));
  RowBatch batch = {.owner = bytes};
  ByteReader reader(View(*bytes));
  ForEachColumn(batch, [&](auto& column) { TakeColumn(reader, column); });
  batch.present = reader.Fixed<uint64_t>();
  return batch;
}

Input StoredRows::AsInput(std::string name) const {
  Input input = {.name = std::move(name), .size = bytes_, .batch_starts = starts_};
  input.rows = [this](const Input& part, const InputOptions&) -> RowStream {
    const size_t first = std::ranges::lower_bound(starts_, part.begin) - starts_.begin();
    const size_t end = std::ranges::lower_bound(starts_, part.end) - starts_.begin();
    return [this, first, end, next = first]() mutable -> absl::StatusOr<std::optional<RowBatch>> {
      if (next == end) return std::nullopt;
      NK_ASSIGN_OR_RETURN(RowBatch batch,
                          next < held_.size() ? held_[next] : ReadSpilled(next - held_.size()));
      if (next++ == first) batch.rows_skipped = rows_before_[first];
      return batch;
    };
  };
  return input;
}

}  // namespace nearkin
