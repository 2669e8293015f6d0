#include "core/base/json_writer.h"
#include "query/corpus/dedup/results.h"
#include "query/corpus/dedup/stages/stages.h"
#include "query/corpus/jobs/write_back.h"
#include "query/corpus/trim/results.h"

namespace nearkin {
namespace {

constexpr AddedField kAnnotations[] = {{kGroupField, AddedField::Kind::kId},
                                       {kDuplicateField, AddedField::Kind::kBoolean}};

void WriteRow(const Verdict& verdict, JsonWriter& json) {
  const auto place = [&](const Provenance& origin, std::string_view file, std::string_view line) {
    json.Field(file, origin.file);
    if (origin.line > 0) json.Field(line, origin.line);
  };
  json.BeginObject().Field("id", verdict.document.id);
  if (verdict.kind == Verdict::Kind::kContaminated) {
    json.Key("kept").Null().Key("similarity").Null();
    place(verdict.document, "file", "line");
    json.Field("benchmark", verdict.other.id);
    place(verdict.other, "benchmark_file", "benchmark_line");
    json.Key("span").BeginArray().Value(verdict.span.begin).Value(verdict.span.end).EndArray();
  } else {
    json.Field("kept", verdict.other.id).Field("similarity", verdict.similarity);
    place(verdict.document, "file", "line");
    place(verdict.other, "kept_file", "kept_line");
  }
  json.EndObject().EndLine();
}

class DedupRulings : public Rulings {
 public:
  DedupRulings(PieceVerdicts verdicts, bool annotate)
      : verdicts_(std::move(verdicts)), annotate_(annotate) {}

  std::span<const AddedField> added_fields() const override {
    return std::span(kAnnotations, annotate_ ? std::size(kAnnotations) : 0);
  }

  absl::StatusOr<std::optional<Ruling>> NextBefore(uint64_t end) override {
    while (true) {
      NK_ASSIGN_OR_RETURN(const std::string_view encoded, verdicts_.NextBefore(end));
      if (encoded.empty()) return std::nullopt;
      const Verdict verdict = Verdict::Decode(encoded);
      if (verdict.kind == Verdict::Kind::kPartial) continue;
      if (!verdict.removes()) return Ruling{verdict.document.number, Ruling::Kind::kSetAside};
      row_.Clear();
      WriteRow(verdict, row_);
      return Ruling{verdict.document.number,
                    annotate_ ? Ruling::Kind::kAnnotate : Ruling::Kind::kDrop,
                    std::string(annotate_ ? verdict.other.id : ""), std::string(row_.text())};
    }
  }

  absl::Status Edit(const Ruling* duplicate, const Document& document, int,
                    Change& change) override {
    change.values.emplace_back(duplicate != nullptr ? duplicate->detail : document.id);
    change.values.emplace_back(duplicate != nullptr ? "true" : "false");
    return absl::OkStatus();
  }

 private:
  PieceVerdicts verdicts_;
  bool annotate_;
  JsonWriter row_;
};

// In a plain file whose records only go or stay, a piece's output follows what the pieces before it
// keep.
absl::StatusOr<std::optional<OutputRange>> RangeOf(const DedupJob& job, size_t piece) {
  if (!job.corpus().pieces[piece].shape.splittable || job.plan().options.annotate ||
      job.trimmer() != nullptr)
    return std::nullopt;
  NK_ASSIGN_OR_RETURN(const auto counts, job.Counts());
  NK_ASSIGN_OR_RETURN(const Tally* totals, job.Totals());
  const auto kept = [&](size_t i) {
    return counts[i].bytes - counts[i].dropped_bytes - totals->RemovedFrom(i).bytes;
  };
  OutputRange range = {.size = kept(piece)};
  for (size_t i = piece; job.corpus().pieces[i].continues(); --i) range.begin += kept(i - 1);
  return range;
}

}  // namespace

absl::StatusOr<EarlierRulings> OpenRulings(const DedupJob& job, size_t piece, size_t memory) {
  NK_ASSIGN_OR_RETURN(const auto counts, job.Counts());
  NK_ASSIGN_OR_RETURN(PieceVerdicts verdicts, PieceVerdicts::Open(job, piece, memory));
  return EarlierRulings{
      std::make_unique<DedupRulings>(std::move(verdicts), job.plan().options.annotate),
      counts[piece].first_number};
}

absl::Status WritePiece(const DedupJob& job, size_t piece, const TaskResources& resources) {
  NK_ASSIGN_OR_RETURN(TaskWriter out,
                      TaskWriter::Create(job.PathOf(kWriteStage, piece), kWriteKeys));
  if (job.corpus().pieces[piece].reference) {
    resources.observer.Advance(job.corpus().pieces[piece].bytes);
    return out.Commit();
  }
  const DedupOptions& options = job.plan().options;
  NK_ASSIGN_OR_RETURN(const auto counts, job.Counts());
  NK_ASSIGN_OR_RETURN(const std::optional<OutputRange> range, RangeOf(job, piece));
  NK_ASSIGN_OR_RETURN(EarlierRulings own, OpenRulings(job, piece, resources.memory / 2));
  std::unique_ptr<Rulings> rulings = std::move(own.rulings);
  if (const Trimmer* trimmer = job.trimmer()) {
    NK_ASSIGN_OR_RETURN(rulings,
                        OpenTrimRulings(*trimmer, piece, options.annotate, std::move(rulings)));
  }
  NK_RETURN_IF_ERROR(WriteBack({job, piece, counts[piece], *rulings, out, resources,
                                options.copy_parquet, range, options.print}));
  return out.Commit();
}

}  // namespace nearkin
