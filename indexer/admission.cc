#include "indexer/admission.h"

#include "core/base/hash.h"

namespace nearkin {
namespace {

std::pair<uint64_t, uint64_t> NameHash(const StoredRecord& record) {
  return {IdKey(record.label, record.id), IdKey(record.id, record.label)};
}

uint64_t HashOrZero(std::string_view bytes) { return bytes.empty() ? 0 : HashBytes(bytes); }

}  // namespace

Admission::Summary Admission::Summary::Of(DocumentNumber number, const StoredRecord& record) {
  return {number, record.text_bytes, record.text_hash ^ HashOrZero(record.vector),
          HashOrZero(record.author), HashOrZero(UnpackFields(record.fields))};
}

void Admission::Remember(DocumentNumber number, const StoredRecord& record) {
  remembered_[NameHash(record)] = Summary::Of(number, record);
}

std::string_view Admission::Encode(const StoredRecord& record) {
  Buffer<char> encoded;  // The record may view the last one.
  record.AppendTo(encoded);
  encoded_.swap(encoded);
  return View(encoded_);
}

absl::StatusOr<Readings> Admission::CompareFiles(const StoredRecord& given) {
  if (given.file_hash == 0) return Readings::kOfTwoFiles;
  if (const uint64_t stored = reader_.record().file_hash; stored != 0)
    return given.file_hash == stored ? Readings::kOfOne : Readings::kOfTwoFiles;
  NK_ASSIGN_OR_RETURN(const std::string_view earlier, reader_.Text());
  return CompareReadings(given.id, earlier, codec_.Text(given).value_or(""));
}

absl::StatusOr<Admission::Ruling> Admission::Rule(std::string_view record,
                                                  Circumstances circumstances) {
  const bool replace = circumstances.replace;
  StoredRecord given = *StoredRecord::Parse(record);
  const auto remembered = remembered_.find(NameHash(given));
  const bool is_read = remembered == remembered_.end();
  std::optional<DocumentNumber> number;
  if (is_read) {
    NK_ASSIGN_OR_RETURN(number, reader_.Find(given.label, given.id));
    if (!number) return Ruling{Effect::kAdded, record};
  }
  const Summary stored = is_read ? Summary::Of(*number, reader_.record()) : remembered->second;
  const Summary offered = Summary::Of(0, given);
  // The same document, stored anew, keeps what the new record does not speak of.
  const auto renewed = [&](Effect effect) {
    if (is_read) {
      const StoredRecord& old = reader_.record();
      if (!old.author.empty() && (given.author.empty() || !replace)) given.author = old.author;
      if (!old.fields.empty() && !replace) given.fields = old.fields;
      if (given.file_hash == 0) given.file_hash = old.file_hash;
    }
    return Ruling{effect, Encode(given), stored};
  };

  if (stored.text_bytes == offered.text_bytes && stored.content_hash == offered.content_hash) {
    if (replace && offered.author_hash != 0 && offered.author_hash != stored.author_hash)
      return Ruling{Effect::kReplaced, record, stored};
    const bool other_fields = offered.fields_hash != stored.fields_hash;
    if (other_fields && (replace || stored.fields_hash == 0)) return renewed(Effect::kUpdated);
    return Ruling{Effect::kUnchanged, record, stored, other_fields && offered.fields_hash != 0};
  }
  if (circumstances.anonymous) {
    const std::string id = fmt::format("{}~{:016x}", given.id, offered.content_hash);
    given.id = id;
    circumstances.anonymous = false;
    return Rule(Encode(given), circumstances);
  }
  if (replace) return Ruling{Effect::kReplaced, record, stored};
  Readings readings = Readings::kOfTwoFiles;
  if (is_read) {
    NK_ASSIGN_OR_RETURN(readings, CompareFiles(given));
  }
  if (readings == Readings::kOfTwoFiles) return Ruling{Effect::kRefused, record, stored};
  if (readings == Readings::kPerhapsOfOne)
    return Ruling{Effect::kUnchanged, record, stored, false, /*keeps_earlier_reading=*/true};
  // As when a scan was read with OCR, and is now read without.
  const bool worse = circumstances.partial && offered.text_bytes < stored.text_bytes;
  return worse ? Ruling{Effect::kUnchanged, record, stored} : renewed(Effect::kReplaced);
}

}  // namespace nearkin
