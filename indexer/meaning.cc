#include "indexer/meaning.h"

#include <cstring>

#include "core/base/bytes.h"
#include "core/base/hash.h"
#include "core/embed/default_model.h"
#include "core/embed/whole_texts.h"
#include "indexer/parameters.h"

namespace nearkin {
namespace {

// Not the index's seed, so that `retune` can change that and keep the sentences.
constexpr uint64_t kSentenceSeed = 1;

}  // namespace

absl::Status CheckSameModel(const IndexParameters& index, const Encoder& encoder) {
  if (index.model.empty()) return HasNoMeaning();
  if (index.model == encoder.fingerprint()) return absl::OkStatus();
  return BadRequest(
      "the index was made with {}, and this is {} ({}). Their vectors cannot be compared. Name "
      "that one in `model`, or encode the index again with `nearkin retune --meaning`.",
      index.model == DefaultModel::kFingerprint ? std::string(DefaultModel::kName)
                                                : "the model " + index.model,
      encoder.name(), encoder.fingerprint());
}

absl::StatusOr<Encoder> EncoderFor(const IndexParameters& index, const LazyModel& model) {
  NK_ASSIGN_OR_RETURN(Encoder encoder, model.Get());
  NK_RETURN_IF_ERROR(CheckSameModel(index, encoder));
  return encoder;
}

SentenceSketcher::SentenceSketcher(size_t dimensions) : planes_(dimensions, kSentenceSeed) {}

std::vector<VectorSketch> SentenceSketcher::Sketch(const TextMeaning& meaning) const {
  VectorSketcher sketcher(planes_);
  for (size_t i = 0; i < meaning.size(); ++i) sketcher.Add(meaning.Vector(i));
  const std::span<const VectorSketch> sketches = sketcher.Finish();
  return {sketches.begin(), sketches.end()};
}

std::string SentenceSketcher::Pack(const TextMeaning& meaning) const {
  std::string bytes;
  PutString(bytes, AsBytes(Sketch(meaning)));
  return bytes += meaning.Encode();
}

std::optional<StoredSentences> StoredSentences::Of(const StoredRecord& record, size_t dimensions) {
  ByteReader in(record.sentences);
  const std::string_view bytes = in.String();
  auto meaning = TextMeaning::Decode(in.rest(), dimensions, record.text_bytes);
  if (!meaning || bytes.size() != meaning->size() * sizeof(VectorSketch)) return std::nullopt;
  std::vector<VectorSketch> sketches(meaning->size());
  if (!bytes.empty()) std::memcpy(sketches.data(), bytes.data(), bytes.size());
  return StoredSentences{std::move(sketches), *std::move(meaning)};
}

absl::StatusOr<TextMeaning> StoredMeaning(const Snapshot& index, const DocumentReader& reader) {
  auto stored = StoredSentences::Of(reader.record(), index.parameters().dimensions);
  if (!stored) return BadRecord(index, reader.number());
  return std::move(stored->meaning);
}

absl::Status MeaningFiller::Fill(std::span<NewDocument> documents, const Snapshot& index,
                                 Workers& workers) {
  kept_.clear();
  std::vector<NewDocument*> unread;
  std::vector<std::string_view> texts;
  DocumentReader reader(index);
  for (NewDocument& document : documents) {
    if (!IsWanted(index.parameters(), document)) continue;
    if (!document.vector.empty())
      return BadRequest("{}: the index makes its own vectors, from the text.", document.id);
    NK_ASSIGN_OR_RETURN(const auto number, reader.Find(document.label, document.id));
    if (const StoredRecord& stored = reader.record();
        number && stored.text_hash == HashBytes(document.text)) {
      document.vector = kept_.emplace_back(stored.vector);
      document.sentences = kept_.emplace_back(stored.sentences);
    } else {
      unread.push_back(&document);
      texts.push_back(document.text);
    }
  }
  if (texts.empty()) return absl::OkStatus();

  NK_ASSIGN_OR_RETURN(const Encoder encoder, EncoderFor(index.parameters(), model_));
  Observer quiet;
  NK_ASSIGN_OR_RETURN(const auto meanings, cache_.Read(encoder, texts, workers, quiet));
  const SentenceSketcher sketcher(encoder.dimensions());
  for (size_t i = 0; i < texts.size(); ++i) {
    unread[i]->vector = kept_.emplace_back(AsBytes(WholeVector(texts[i], meanings[i])));
    unread[i]->sentences = kept_.emplace_back(sketcher.Pack(meanings[i]));
  }
  return absl::OkStatus();
}

}  // namespace nearkin
