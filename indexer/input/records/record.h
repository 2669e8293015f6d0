// What all kinds of records have in common.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/base/status.h"
#include "indexer/input/formats/document.h"
#include "indexer/input/streams/input.h"

namespace nearkin {

// The fields that InputOptions names. Nothing for one that is missing or null. Document says what
// the others are.
struct Record {
  std::optional<std::string_view> text;
  std::optional<std::string_view> id;
  std::optional<std::string_view> extra;
  std::span<const TextPart> parts;
  std::span<const float> vector;
  std::string_view fields;
  uint64_t present = ~uint64_t{0};
  const Layout* layout = nullptr;
  bool editable = true;
  absl::Status loss;  // Why the text is only part of the document, or may equal another.
};

// The bits of Document::present. Text fields past the last bit share it.
inline constexpr uint64_t kIdPresent = 1;
constexpr uint64_t TextPresent(size_t field) { return uint64_t{2} << (field < 62 ? field : 62); }

// "file:number", or the number alone, as a view of `storage`.
std::string_view NumberedId(std::string_view file, uint64_t number, std::string& storage);

// Sets all but the id of a document whose file and line are set.
void FillDocument(const Record& record, const absl::Status& failure, Document& document);

}  // namespace nearkin
