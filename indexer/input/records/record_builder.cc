#include "indexer/input/records/record_builder.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/text/analyzer.h"
#include "indexer/input/streams/encoding.h"
#include "indexer/input/streams/source.h"

namespace nearkin {

absl::Status RecordBuilder::EndText(Record& record) {
  size_t size = 0;
  for (const std::string_view piece : pieces_) size += kPartSeparator.size() + piece.size();
  if (size > kMaxDocumentBytes + kPartSeparator.size()) return TooLarge("text");
  record.text = pieces_.empty() ? "" : pieces_[0];
  record.parts = parts_;
  if (pieces_.size() > 1) {
    std::string& joined = scratch.NewString();
    joined.reserve(size);
    for (const std::string_view piece : pieces_) {
      joined.append(joined.empty() ? "" : kPartSeparator).append(piece);
    }
    record.text = joined;
  }
  // Half an emoji in a text of some length loses nothing.
  if (scratch.stray_bytes > 0 || 12 * scratch.lone_surrogates > record.text->size()) {
    record.loss = Garbled();
  }
  return absl::OkStatus();
}

std::vector<float>& RecordBuilder::BeginVector() {
  vector_.clear();
  return vector_;
}

absl::Status RecordBuilder::EndVector(bool numbers, const InputOptions& options,
                                      Record& record) const {
  const auto refuse = [&](std::string_view fault) {
    return BadInput("its \"{}\" {}. Fix or remove the record.", options.vector_field, fault);
  };
  if (!numbers || vector_.empty()) return refuse("is not a list of numbers");
  if (options.dimensions != 0 && vector_.size() != options.dimensions) {
    return refuse(fmt::format("has {} numbers, and not {}", vector_.size(), options.dimensions));
  }
  // Sums, since they vectorise and an early exit does not.
  uint32_t finite = 0, zeros = 0;
  for (const float number : vector_) {
    finite += std::isfinite(number);
    zeros += number == 0;
  }
  if (finite < vector_.size()) return refuse("holds a number that is NaN or too large");
  if (zeros == vector_.size()) return refuse("is all zeros, which has no direction");
  record.vector = vector_;
  return absl::OkStatus();
}

absl::Status RecordBuilder::SetVector(std::string_view text, const InputOptions& options,
                                      Record& record) {
  return EndVector(ParseFloats(text, BeginVector()), options, record);
}

bool RecordBuilder::IsOther(std::string_view name, const InputOptions& options) {
  const auto named = [&](const std::string& field) {
    return !field.empty() && EqualIgnoringCase(field, name);
  };
  if (named(options.id_field) || named(options.extra_field) || named(options.vector_field) ||
      std::ranges::any_of(options.text_fields, named)) {
    return false;
  }
  return options.only_fields.empty() || std::ranges::any_of(options.only_fields, named);
}

void RecordBuilder::BeginOthers() { others_.Clear(); }

JsonWriter& RecordBuilder::AddOther(std::string_view name) {
  if (others_.text().empty()) others_.BeginObject();
  return others_.Key(name);
}

void RecordBuilder::EndOthers(Record& record) {
  if (!others_.text().empty()) record.fields = others_.EndObject().text();
}

bool ParseFloats(std::string_view text, std::vector<float>& floats) {
  text = Trim(text);
  if (!text.starts_with('[') || !text.ends_with(']')) return false;
  const char* const end = &text.back();
  for (const char* at = &text[1];;) {
    while (*at == ',' || *at == ' ' || *at == '\n' || *at == '\r' || *at == '\t') ++at;
    if (at == end) return true;
    double number = 0;  // A float would refuse what merely rounds to zero.
    const auto [stop, error] = std::from_chars(at, end, number);
    if (error != std::errc()) return false;
    floats.push_back(static_cast<float>(number));
    at = stop;
  }
}

}  // namespace nearkin
