// Puts a Record together from the values that a reader finds, and holds what its views need.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/json_writer.h"
#include "indexer/input/records/field_list.h"
#include "indexer/input/records/record.h"

namespace nearkin {

// For one thread at a time. A record's parts, vector and fields last until the next record's are
// made, and its text until `scratch` is cleared.
class RecordBuilder {
 public:
  void BeginText() {
    pieces_.clear();
    parts_.clear();
    scratch.stray_bytes = scratch.lone_surrogates = 0;
  }
  // An empty text makes no paragraph.
  void AddText(std::string_view text, size_t field, bool prompt) {
    if (text.empty()) return;
    const auto begin =
        static_cast<uint32_t>(parts_.empty() ? 0 : parts_.back().span.end + kPartSeparator.size());
    pieces_.push_back(text);
    parts_.push_back({{begin, static_cast<uint32_t>(begin + text.size())},
                      static_cast<uint32_t>(field),
                      prompt});
  }
  absl::Status EndText(Record& record);

  // To be filled before EndVector(), which fails unless it is a vector that can be compared.
  std::vector<float>& BeginVector();
  absl::Status EndVector(bool numbers, const InputOptions& options, Record& record) const;
  // The same from text such as "[0.1, 0.2]".
  absl::Status SetVector(std::string_view text, const InputOptions& options, Record& record);

  // Whether Document::fields is to have the top-level field of this name.
  static bool IsOther(std::string_view name, const InputOptions& options);
  void BeginOthers();
  // The caller writes its value.
  JsonWriter& AddOther(std::string_view name);
  void EndOthers(Record& record);

  ValueScratch scratch;
  // If it is set, it gathers the fields of the records that have no text field.
  std::optional<FieldList> without_text;

 private:
  std::vector<std::string_view> pieces_;
  std::vector<TextPart> parts_;
  std::vector<float> vector_;
  JsonWriter others_;
};

// Appends the numbers of a text such as "[0.1, 0.2]" or, as NumPy prints it, "[0.1 0.2]". False if
// it holds anything else.
bool ParseFloats(std::string_view text, std::vector<float>& floats);

}  // namespace nearkin
