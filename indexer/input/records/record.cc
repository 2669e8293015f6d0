#include "indexer/input/records/record.h"

#include <charconv>

namespace nearkin {

std::string_view NumberedId(std::string_view file, uint64_t number, std::string& storage) {
  char digits[20];
  storage.assign(file);
  if (!file.empty()) storage += ':';
  return storage.append(digits, std::to_chars(digits, std::end(digits), number).ptr - digits);
}

void FillDocument(const Record& record, const absl::Status& failure, Document& document) {
  static const Record kUnread = {.text = "", .editable = false};
  const Record& read = failure.ok() ? record : kUnread;
  document.text = *read.text;
  document.parts = read.parts;
  document.vector = read.vector;
  document.fields = read.fields;
  document.layout = read.layout;
  document.editable = read.editable;
  document.extra = record.extra;
  document.present = record.present;
  if (failure.ok() && record.loss.ok()) [[likely]] {
    document.state = Document::State::kWhole;
    if (!document.problem.ok()) document.problem = absl::OkStatus();
    return;
  }
  document.state = failure.ok() ? Document::State::kPartial : Document::State::kUnread;
  const absl::Status cause = failure.ok()                       ? record.loss
                             : absl::IsInvalidArgument(failure) ? BadInput("{}", Message(failure))
                                                                : failure;
  document.problem = At(fmt::format("{}:{}", document.file, document.line), cause);
}

}  // namespace nearkin
