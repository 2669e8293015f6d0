#include "indexer/new_document.h"

#include <unicode/utf8.h>

#include "indexer/input/streams/limits.h"
#include "indexer/input/streams/source.h"
#include "indexer/record_fields.h"

namespace nearkin {

StoredRecord NewDocument::Head() const {
  return {.label = label,
          .id = id,
          .author = author,
          .fields = fields == "{}" ? std::string_view() : fields,
          .vector = vector,
          .file_hash = file_hash,
          .sentences = sentences};
}

void DocumentCopies::Add(const NewDocument& document) {
  NewDocument& copy = documents_.emplace_back(document);
  for (std::string_view* part : {&copy.label, &copy.id, &copy.author, &copy.text, &copy.fields,
                                 &copy.vector, &copy.sentences}) {
    if (!part->empty()) *part = strings_.emplace_back(*part);
  }
}

absl::Status ValidateLabel(std::string_view label) {
  for (size_t at = 0; at < label.size();) {
    UChar32 c = 0;
    U8_NEXT(label.data(), at, label.size(), c);
    if (c < ' ') return BadRequest("a label must be UTF-8 text without tabs or line ends.");
  }
  return absl::OkStatus();
}

absl::Status Validate(const NewDocument& document) {
  if (document.text.size() > kMaxInputBytes) return TooLarge("text");
  if (document.fields.size() > kMaxInputBytes) return TooLarge("fields");
  if (!document.fields.empty() && !IsObjectOnOneLine(document.fields)) {
    return BadRequest("{}: its fields must be a JSON object on one line.", document.id);
  }
  return ValidateLabel(document.label);
}

std::string_view Name(Effect effect) {
  constexpr std::string_view kNames[] = {"added",     "replaced", "updated",
                                         "unchanged", "refused",  "near"};
  return kNames[static_cast<int>(effect)];
}

void IndexCounts::Count(Effect effect) {
  added += effect == Effect::kAdded;
  replaced += effect == Effect::kReplaced;
  unchanged += effect == Effect::kUnchanged || effect == Effect::kUpdated;
  refused += effect == Effect::kRefused;
  near += effect == Effect::kNear;
  updated += effect == Effect::kUpdated;
}

IndexCounts& IndexCounts::operator+=(const IndexCounts& more) {
  added += more.added;
  replaced += more.replaced;
  unchanged += more.unchanged;
  refused += more.refused;
  near += more.near;
  updated += more.updated;
  return *this;
}

absl::Status IdTaken(std::string_view id) {
  return BadInput(
      "{}: not added, since the index has another text under this id. Give `replace` to "
      "overwrite it, or a `label` to keep both.",
      id);
}

}  // namespace nearkin
