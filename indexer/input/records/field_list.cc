#include "indexer/input/records/field_list.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/text/utf8.h"

namespace nearkin {

std::string FieldList::Within(const std::string& path, std::string_view name) {
  return fmt::format("{}{}{}", path, path.empty() ? "" : ".", Truncate(name, 60));
}

FieldList::Field* FieldList::FindOrAdd(std::string_view path) {
  const auto found = std::ranges::find(fields_, path, &Field::path);
  if (found != fields_.end()) return &*found;
  return fields_.size() == kMostFields ? nullptr : &fields_.emplace_back(Field{std::string(path)});
}

void FieldList::Add(std::string_view path, std::string_view text) {
  Field* const field = FindOrAdd(path);
  if (field == nullptr || text.empty()) return;
  field->records = 1;
  field->bytes += text.size();
  field->spaces += std::ranges::count_if(text.substr(0, 1024),
                                         [](unsigned char c) { return c == ' ' || c >= 0xC0; });
}

void FieldList::Merge(const FieldList& record) {
  for (const Field& more : record.fields_) {
    Field* const field = FindOrAdd(more.path);
    if (field == nullptr) continue;
    field->bytes += more.bytes;
    field->spaces += more.spaces;
    field->records += more.records;
  }
}

std::string FieldList::Found() const {
  constexpr size_t kMostListed = 30;
  std::string list;
  for (size_t i = 0; i < std::min(fields_.size(), kMostListed); ++i) {
    list += fmt::format("{}\"{}\"", i == 0 ? "" : ", ", Truncate(fields_[i].path, 120));
  }
  if (fields_.size() > kMostListed) list += " and more";
  return fields_.empty() ? "none" : list;
}

std::string FieldList::Advice() const {
  constexpr size_t kLeastSpaces = 3;
  const auto longest = std::ranges::max_element(fields_, {}, [](const Field& field) {
    return std::pair(field.bytes > 0 && field.path != "id", field.bytes);
  });
  if (longest == fields_.end() || longest->bytes == 0) return "";
  std::vector<std::string_view> paths;
  for (const Field& field : fields_) {
    // Two conversations may differ only in their calls of tools.
    const bool wanted =
        field.spaces >= kLeastSpaces * field.records || field.path.ends_with(".arguments");
    if (wanted && field.records > 0) paths.push_back(field.path);
  }
  if (paths.empty()) paths = {longest->path};
  return fmt::format("Give `text_field={}`", fmt::join(paths, "` `text_field="));
}

absl::Status FieldList::NoTextField(const std::vector<std::string>& wanted) const {
  std::string advice = Advice();
  advice += advice.empty() ? "Name the text's field with `text_field`"
                           : ", or whichever fields hold the text";
  // A whole data set may be wrapped in one object, as in {"data": [{"text": ...}, ...]}.
  for (const Field& field : fields_) {
    const size_t list = field.path.find("[].");
    if (list == std::string::npos || std::ranges::count(wanted, field.path.substr(list + 3)) == 0)
      continue;
    advice += fmt::format(
        ". That reads all of \"{}\" as one document; if each element is one, save the list alone "
        "as a JSON array",
        field.path.substr(0, list));
    break;
  }
  return BadRequest("no field is named \"{}\"; found {}. {}.", fmt::join(wanted, "\" or \""),
                    Found(), advice);
}

absl::Status FieldList::NoVectorField(std::string_view wanted) const {
  return BadRequest("no field is named \"{}\"; found {}. Name the right one with `vector_field`.",
                    wanted, Found());
}

}  // namespace nearkin
