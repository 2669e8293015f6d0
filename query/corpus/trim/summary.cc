#include "query/corpus/trim/summary.h"

#include "query/corpus/jobs/shards.h"
#include "query/corpus/trim/results.h"
#include "query/corpus/trim/stages/stages.h"
#include "storage/scratch/mailbox.h"

namespace nearkin {
namespace {

constexpr size_t kMostSamples = 40;
constexpr size_t kLogWriteBytes = 256 << 10;

void Add(const PieceWords& counts, const CutFigures& figures, TrimSummary::Shard& shard) {
  shard.documents += counts.records - counts.fragments;
  shard.unread += counts.unread;
  shard.partial += counts.partial;
  shard.words += counts.words;
  for (const auto field :
       {&CutFigures::trimmed, &CutFigures::emptied, &CutFigures::uneditable,
        &CutFigures::repeated_words, &CutFigures::cut_words, &CutFigures::boilerplate_words,
        &CutFigures::cut_bytes, &CutFigures::cuts}) {
    shard.*field += figures.*field;
  }
}

// Leaves some that are spread evenly over the input.
void Thin(std::vector<TrimSummary::Sample>& samples, size_t most) {
  if (samples.size() <= most) return;
  for (size_t i = 0; i < most; ++i) std::swap(samples[i], samples[i * samples.size() / most]);
  samples.resize(most);
}

}  // namespace

absl::StatusOr<TrimSummary> TrimSummary::Of(const Trimmer& trimmer, Observer& observer) {
  NK_ASSIGN_OR_RETURN(const auto counts, trimmer.Counts());
  TrimSummary summary;
  for (const ShardPieces& listed : ListShards(trimmer.job().corpus())) {
    Shard& shard = summary.shards.emplace_back();
    shard.name = listed.name;
    for (const size_t piece : listed.pieces) {
      NK_ASSIGN_OR_RETURN(const auto figures,
                          ReadOne<CutFigures>(trimmer.job().PathOf(kCutStage, piece), kFiguresKey));
      Add(counts[piece], figures, shard);
      Add(counts[piece], figures, summary.total);
    }
  }
  if (const uint64_t whole = summary.total.uneditable; whole > 0) {
    observer.Note(fmt::format(
        "{} with repeated passages {} whole, since only records and plain text can be cut. Convert "
        "HTML, PDF and office files to text first.",
        whole == 1 ? "1 document" : fmt::format("{} documents", whole),
        whole == 1 ? "stays" : "stay"));
  }
  return summary;
}

absl::Status TrimSummary::WriteLog(const Trimmer& trimmer, Workers& workers) {
  NK_ASSIGN_OR_RETURN(File log, File::Create(trimmer.job().paths().result(kCutsFile)));
  JsonWriter rows;
  NK_RETURN_IF_ERROR(ForEachCut(trimmer, workers, [&](const PassageCut& cut) {
    const size_t begin = rows.text().size();
    WriteJson(cut, rows);
    if (ByteReader context(cut.context); !context.done())
      samples.push_back(
          {std::string(rows.text().substr(begin)), PassageInContext::Decode(context)});
    if (rows.EndLine().text().size() < kLogWriteBytes) return absl::OkStatus();
    NK_RETURN_IF_ERROR(log.Write(rows.text()));
    rows.Clear();
    return absl::OkStatus();
  }));
  Thin(samples, kMostSamples);
  for (size_t piece = 0; piece < trimmer.pieces(); ++piece) {
    NK_RETURN_IF_ERROR(ForEachMessage(trimmer.job().PathOf(kConfirmStage, piece), kCommonestKey,
                                      [&](std::string_view message) {
                                        AddToCommonest(CommonPassage::Decode(message), commonest);
                                        return absl::OkStatus();
                                      }));
  }
  return log.Write(rows.text());
}

void WriteCutFigures(const TrimSummary::Shard& shard, JsonWriter& json) {
  json.Field("trimmed", shard.trimmed).Field("emptied", shard.emptied);
  json.Field("uneditable", shard.uneditable).Field("words", shard.words);
  json.Field("repeated_words", shard.repeated_words).Field("cut_words", shard.cut_words);
  json.Field("boilerplate_words", shard.boilerplate_words).Field("cut_bytes", shard.cut_bytes);
  json.Field("cuts", shard.cuts);
}

void WriteRules(const TrimRules& rules, JsonWriter& json) {
  json.Field("words", rules.words).Field("unit", Name(rules.unit));
  if (rules.boilerplate) json.Field("boilerplate_documents", rules.boilerplate_documents);
}

}  // namespace nearkin
