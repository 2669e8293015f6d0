#include "indexer/input/records/record.h"

#include <algorithm>
#include <charconv>

#include "core/text/utf8.h"
#include "indexer/input/streams/encoding.h"

namespace nearkin {

absl::Status NoTextField(const InputOptions& options, const std::vector<std::string>& found) {
  std::string list;
  for (size_t i = 0; i < std::min(found.size(), kMaxListedFields); ++i) {
    list += fmt::format("{}\"{}\"", i == 0 ? "" : ", ", Truncate(found[i], 60));
  }
  if (found.size() > kMaxListedFields) list += " and more";
  return BadRequest("no field is named \"{}\"; found {}. Name the text's field with `text_field`.",
                    options.text_fields[0], found.empty() ? "none" : list);
}

std::string_view NumberedId(std::string_view file, uint64_t number, std::string& storage) {
  char digits[20];
  storage.assign(file);
  if (!file.empty()) storage += ':';
  return storage.append(digits, std::to_chars(digits, std::end(digits), number).ptr - digits);
}

void FillDocument(const Record& record, const absl::Status& failure, Document& document) {
  document.text = failure.ok() ? *record.text : std::string_view();
  document.extra = record.extra;
  document.layout = nullptr;
  if (failure.ok() && !record.lossy) [[likely]] {
    document.state = Document::State::kWhole;
    if (!document.problem.ok()) document.problem = absl::OkStatus();
    return;
  }
  document.state = failure.ok() ? Document::State::kPartial : Document::State::kUnread;
  const absl::Status cause = failure.ok()                       ? Garbled()
                             : absl::IsInvalidArgument(failure) ? BadInput("{}", Message(failure))
                                                                : failure;
  document.problem = At(fmt::format("{}:{}", document.file, document.line), cause);
}

}  // namespace nearkin
