// A safetensors file:
//   fixed64  the size of the header
//   header   JSON: {name: {dtype, shape, data_offsets: [begin, end]}}
//   data     each tensor's values, row by row
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/embed/json_file.h"
#include "core/platform/mapped_file.h"

namespace nearkin {

// A view of a matrix in the file. A vector is one row.
struct Tensor {
  enum class Type { kFloat32, kFloat16, kBrainFloat16 };

  std::string_view RowBytes(size_t row) const {
    return bytes.substr(row * (bytes.size() / rows), bytes.size() / rows);
  }
  // Writes `columns` values.
  void ReadRow(size_t row, float* out) const;
  std::vector<float> Row(size_t row = 0) const;

  Type type = Type::kFloat32;
  size_t rows = 0;
  size_t columns = 0;
  std::string_view bytes;
};

class TensorFile {
 public:
  static absl::StatusOr<TensorFile> Open(const std::string& path);

  const std::string& path() const { return path_; }
  const MappedFile& mapping() const { return mapping_; }
  bool Has(std::string_view name) const { return static_cast<bool>(header_.root()[name]); }
  // Fails unless it has that shape. It lasts as long as the mapping.
  absl::StatusOr<Tensor> Find(std::string_view name, size_t rows, size_t columns) const;

 private:
  std::string path_;
  MappedFile mapping_;
  JsonFile header_;
  std::string_view data_;
};

}  // namespace nearkin
