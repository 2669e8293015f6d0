#include "core/embed/tensors.h"

#include <bit>
#include <cstring>

#include "core/base/bytes.h"
#include "core/base/half.h"

namespace nearkin {

void Tensor::ReadRow(size_t row, float* out) const {
  const char* from = RowBytes(row).data();
  const auto half = [from](size_t i) -> uint32_t { return LoadFixed<uint16_t>(from + 2 * i); };
  if (type == Type::kFloat32) {
    std::memcpy(out, from, columns * sizeof(float));
  } else if (type == Type::kFloat16) {
    for (size_t i = 0; i < columns; ++i) out[i] = FromFloat16(half(i));
  } else {
    for (size_t i = 0; i < columns; ++i) out[i] = std::bit_cast<float>(half(i) << 16);
  }
}

std::vector<float> Tensor::Row(size_t row) const {
  std::vector<float> values(columns);
  ReadRow(row, values.data());
  return values;
}

absl::StatusOr<TensorFile> TensorFile::Open(const std::string& path) {
  TensorFile file;
  file.path_ = path;
  NK_ASSIGN_OR_RETURN(file.mapping_, MappedFile::Open(path));
  if (file.mapping_.bytes().starts_with("version https://git-lfs")) {
    return BadInput("{}: this is only a Git LFS pointer to the model. Run git lfs pull there.",
                    path);
  }
  ByteReader reader(file.mapping_.bytes());
  const std::string_view header = reader.Bytes(reader.Fixed<uint64_t>());
  if (!reader.ok()) return DamagedModel(path, "it has no safetensors header");
  NK_ASSIGN_OR_RETURN(file.header_, JsonFile::Parse(header, path));
  file.data_ = reader.rest();
  bool whole = true;
  file.header_.root().ForEachMember([&](std::string_view, JsonValue entry) {
    whole &= entry["data_offsets"][1].Count() <= file.data_.size();
  });
  if (!whole) return DamagedModel(path, "it is cut short");
  return file;
}

absl::StatusOr<Tensor> TensorFile::Find(std::string_view name, size_t rows, size_t columns) const {
  const JsonValue entry = header_.root()[name];
  if (!entry) return UnsupportedModel(path_, fmt::format("no tensor {}", name));
  Tensor tensor = {.rows = rows, .columns = columns};
  const std::string_view type = entry["dtype"].Text();
  if (type == "F16") {
    tensor.type = Tensor::Type::kFloat16;
  } else if (type == "BF16") {
    tensor.type = Tensor::Type::kBrainFloat16;
  } else if (type != "F32") {
    return UnsupportedModel(path_, fmt::format("weights of the type \"{}\"", type));
  }
  const std::vector<JsonValue> shape = entry["shape"].Items();
  const uint64_t size = rows * columns * (type == "F32" ? 4 : 2);
  const auto end = entry["data_offsets"][1].Count();
  if (shape.empty() || shape.back().Count() != columns || end < size ||
      entry["data_offsets"][0].Count() != *end - size) {
    return DamagedModel(path_, fmt::format("{} is not of the size that config.json gives", name));
  }
  tensor.bytes = data_.substr(*end - size, size);
  return tensor;
}

}  // namespace nearkin
