#include "indexer/input/named_fields.h"

#include <algorithm>

#include "indexer/input/probe.h"
#include "indexer/input/reader.h"
#include "indexer/input/records/record.h"
#include "indexer/input/records/record_run.h"

namespace nearkin {

bool NamesIdField(const InputOptions& options) {
  return !options.id_field.empty() && options.id_field != InputOptions().id_field;
}

FieldWatch::FieldWatch(const InputOptions& options) : options_(options) {
  if (NamesIdField(options)) missing_ = kIdPresent;
  // A lone text field cannot be missed.
  for (size_t i = 0; options.text_fields.size() > 1 && i < options.text_fields.size(); ++i) {
    missing_ |= TextPresent(i);
  }
}

void FieldWatch::See(uint64_t present, std::string_view file) {
  if (records_++ == 0) first_file_ = file;
  missing_ &= ~present;
}

void FieldWatch::See(Block& block) {
  if (block.files() != nullptr) return;
  if (block.records() != nullptr && block.records()->format().kind == RecordFormat::Kind::kLines)
    return;
  for (size_t i = 0; i < block.size() && !satisfied(); ++i) {
    const Document& record = block.Parse(i);
    if (record.readable()) See(record.present, record.file);
  }
}

absl::Status FieldWatch::Verdict() const {
  if (records_ == 0 || satisfied()) return absl::OkStatus();
  for (size_t i = 0; i < options_.text_fields.size(); ++i) {
    if ((missing_ & TextPresent(i)) == 0) continue;
    return BadRequest(
        "{}: `text_field` names \"{}\", which the first records lack. Correct it, or leave it out.",
        first_file_, options_.text_fields[i]);
  }
  return BadRequest(
      "{}: `id_field` names \"{}\", which the first records lack. Correct it, or give an empty "
      "name to number the records.",
      first_file_, options_.id_field);
}

absl::Status CheckNamedFields(std::span<const Input> inputs, const InputOptions& options) {
  // A field that few records have must still be found in a corpus of few files.
  const uint64_t most = std::max(kRecordsToWatch, 100 * kRecordsToWatch / (inputs.size() + 1));
  FieldWatch watch(options);
  for (const Input& input : inputs) {
    if (watch.satisfied()) break;
    const InputKind kind = Probe(input, options).value_or(InputShape{}).kind;
    // A table among essays is somebody's attachment, which says nothing of the request.
    if (kind == InputKind::kDocument || kind == InputKind::kLines || input.incidental) continue;
    BlockReader reader({&input, 1}, options);
    Block block;
    for (uint64_t end = watch.records() + most;
         !watch.satisfied() && (watch.records() < end || kind == InputKind::kArchive) &&
         reader.Next(block).value_or(false);) {
      if (block.first_of_input()) end = watch.records() + most;
      if (watch.records() < end) watch.See(block);
    }
  }
  return watch.Verdict();
}

}  // namespace nearkin
