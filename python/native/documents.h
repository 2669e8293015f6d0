// Python's documents as the engine's inputs.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "python/native/call.h"
#include "python/native/stored_rows.h"

namespace nearkin {

// What messages call documents that come from Python.
inline constexpr std::string_view kDocumentsName = "<documents>";

// Calls `open` with a nearkin._documents.Wanted, for an object with __arrow_c_stream__.
absl::StatusOr<RowStream> OpenArrow(py::handle open, const std::string& name,
                                    const InputOptions& options);

// Made and destroyed with the GIL. The inputs need none, and can be read again and again.
class Documents {
 public:
  // `source` is a nearkin._documents.Source. An iterator or stream is used up here, on the calling
  // thread. Without `with_ids`, each row's id is its position.
  Documents(py::handle source, InputOptions options, bool with_ids);
  Documents(const Documents&) = delete;

  const InputSet& inputs() const { return inputs_; }
  // 0 for files.
  uint64_t rows() const { return vectors_ ? vectors_->shape[0] : stored_.rows(); }

 private:
  template <typename Maker>
  void TakeItems(py::handle items, Maker maker, bool with_ids);
  void TakeVectors(py::handle source);
  void TakeStream(py::handle open, const InputOptions& options);

  StoredRows stored_;
  std::optional<py::buffer_info> vectors_;
  std::vector<std::string> vector_ids_;
  InputSet inputs_;
};

}  // namespace nearkin
