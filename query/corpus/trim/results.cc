#include "query/corpus/trim/results.h"

#include <optional>
#include <vector>

#include "core/text/utf8.h"
#include "indexer/output/format_edits.h"
#include "query/corpus/trim/stages/stages.h"
#include "storage/scratch/mailbox.h"
#include "storage/scratch/spill_sorter.h"

namespace nearkin {
namespace {

// The places that a piece asked for.
class Answers {
 public:
  Answers(const std::string& folder, size_t memory) : sorter_(folder, memory) {}

  absl::Status Collect(const Trimmer& trimmer, size_t piece) {
    std::string key;
    for (size_t source = 0; source <= piece; ++source) {
      NK_RETURN_IF_ERROR(ForEachMessage(trimmer.job().PathOf(kConfirmStage, source),
                                        kFirstBox + piece, [&](std::string_view message) {
                                          ByteReader in(message);
                                          key.clear();
                                          PutSortable(key, in.Varint());
                                          return sorter_.Add(key, in.rest());
                                        }));
    }
    return absl::OkStatus();
  }

  // Serials are first asked for in ascending order.
  absl::StatusOr<PassagePlace> Find(uint64_t serial) {
    if (serial == read_) {
      NK_ASSIGN_OR_RETURN(const std::optional<SpillSorter::Item> item, sorter_.Next());
      if (!item) return Damaged("a working file lacks a kept passage. Remove the unfinished run.");
      if (read_++ < kRememberedPlaces) recent_.emplace_back();
      recent_[serial % kRememberedPlaces] = item->value;
    }
    ByteReader in(recent_[serial % kRememberedPlaces]);
    return PassagePlace::Decode(in);
  }

 private:
  SpillSorter sorter_;
  uint64_t read_ = 0;
  std::vector<std::string> recent_;
};

std::string SpansAsJson(std::string_view text, const std::vector<TextCut>& cuts) {
  const CodePointOffsets code_points(text);
  std::string json = "[";
  for (const TextCut& cut : cuts) {
    const Span span = code_points(cut.span);
    json += fmt::format("{}[{},{}]", json.size() > 1 ? "," : "", span.begin, span.end);
  }
  return json += ']';
}

class TrimRulings : public Rulings {
 public:
  TrimRulings(Inbox fates, bool annotate, std::unique_ptr<Rulings> earlier)
      : fates_(std::move(fates)), annotate_(annotate), earlier_(std::move(earlier)) {
    if (earlier_) added_.assign(earlier_->added_fields().begin(), earlier_->added_fields().end());
    if (annotate) added_.push_back({kCutsField, AddedField::Kind::kJson});
  }

  std::span<const AddedField> added_fields() const override { return added_; }

  absl::StatusOr<std::optional<Ruling>> NextBefore(uint64_t end) override {
    if (next_fate_.empty()) {
      NK_ASSIGN_OR_RETURN(next_fate_, fates_.Next());
    }
    const auto [record, kind] = RecordFate::Head(next_fate_);
    const bool due = !next_fate_.empty() && record < end;
    if (earlier_) {
      NK_ASSIGN_OR_RETURN(std::optional<Ruling> ruling, earlier_->NextBefore(due ? record : end));
      if (ruling) {
        ruling->detail += kEarlier;
        return ruling;
      }
    }
    if (!due) return std::nullopt;
    const std::string_view fate = std::exchange(next_fate_, {});
    if (kind == RecordFate::Kind::kUnread) return Ruling{record, Ruling::Kind::kSetAside};
    if (kind == RecordFate::Kind::kEmptied && !annotate_)
      return Ruling{record, Ruling::Kind::kDrop};
    return Ruling{record, annotate_ ? Ruling::Kind::kAnnotate : Ruling::Kind::kEdit,
                  std::string(fate) + kOwn};
  }

  absl::Status Edit(const Ruling* ruling, const Document& document, int slot,
                    Change& change) override {
    std::optional<Ruling> bare;
    if (ruling != nullptr) (bare = *ruling)->detail.pop_back();
    const bool own = ruling != nullptr && ruling->detail.back() == kOwn;
    if (earlier_ && (annotate_ || !own))
      NK_RETURN_IF_ERROR(earlier_->Edit(bare && !own ? &*bare : nullptr, document, slot, change));
    RecordFate fate;
    if (own) {
      fate = RecordFate::Decode(bare->detail);
      if (TextChecksum(document.text) != fate.checksum) return TextChanged(document);
    }
    if (annotate_) {
      change.values.push_back(own ? SpansAsJson(document.text, fate.cuts) : "[]");
    } else {
      change.cuts = std::move(fate.cuts);
    }
    return absl::OkStatus();
  }

 private:
  // The last byte of a ruling's detail says whose it is.
  static constexpr char kEarlier = 'e';
  static constexpr char kOwn = 'o';

  Inbox fates_;
  std::string_view next_fate_;
  bool annotate_;
  std::unique_ptr<Rulings> earlier_;
  std::vector<AddedField> added_;
};

}  // namespace

void WriteJson(const PassageCut& cut, JsonWriter& json) {
  const auto span = [&](std::string_view key, Span value) {
    json.Key(key).BeginArray().Value(value.begin).Value(value.end).EndArray();
  };
  json.BeginObject().Field("id", cut.place.id);
  span("span", cut.place.span);
  json.Field("kept", cut.kept.id);
  span("kept_span", cut.kept.span);
  json.Field("words", cut.words).Field("file", cut.place.file);
  if (cut.place.line > 0) json.Field("line", cut.place.line);
  json.Field("kept_file", cut.kept.file);
  if (cut.kept.line > 0) json.Field("kept_line", cut.kept.line);
  if (cut.boilerplate) json.Field("boilerplate", true);
  if (cut.loop) json.Field("loop", true);
  json.EndObject();
}

absl::Status ForEachCut(const Trimmer& trimmer, Workers& workers,
                        absl::FunctionRef<absl::Status(const PassageCut&)> visit) {
  const Job& job = trimmer.job();
  for (size_t piece = 0; piece < trimmer.pieces(); ++piece) {
    NK_RETURN_IF_ERROR(workers.CheckInterrupt());
    Answers answers(job.paths().tasks(), job.memory() / 2);
    NK_RETURN_IF_ERROR(answers.Collect(trimmer, piece));
    NK_RETURN_IF_ERROR(
        ForEachMessage(job.PathOf(kCutStage, piece), kPendingKey, [&](std::string_view message) {
          const PendingCut cut = PendingCut::Decode(message);
          NK_ASSIGN_OR_RETURN(const PassagePlace kept, answers.Find(cut.serial));
          return visit({cut.place, kept, cut.words, cut.boilerplate, cut.loop, cut.context});
        }));
  }
  return absl::OkStatus();
}

absl::Status ForEachTrimmedText(
    const Trimmer& trimmer, Workers& workers,
    absl::FunctionRef<absl::Status(const Document&, std::string_view left)> visit) {
  NK_ASSIGN_OR_RETURN(const auto counts, trimmer.Counts());
  Observer quiet;
  for (size_t piece = 0; piece < counts.size(); ++piece) {
    if (trimmer.job().corpus().pieces[piece].reference) continue;
    NK_ASSIGN_OR_RETURN(const auto rulings, OpenTrimRulings(trimmer, piece, /*annotate=*/false));
    uint64_t number = counts[piece].first_number;
    const auto consume = [&](Block& block, int) {
      for (size_t i = 0; i < block.size(); ++i) {
        const Document& document = block.Parse(i);
        NK_ASSIGN_OR_RETURN(const std::optional<Ruling> ruling, rulings->NextBefore(++number));
        Change change;
        if (ruling && ruling->kind == Ruling::Kind::kEdit)
          NK_RETURN_IF_ERROR(rulings->Edit(&*ruling, document, 0, change));
        const bool gone = ruling && ruling->kind != Ruling::Kind::kEdit;
        NK_RETURN_IF_ERROR(
            visit(document,
                  gone ? "" : Splice(document.text, CutsWithin(change.cuts, {0, ~uint32_t{0}}))));
      }
      return absl::OkStatus();
    };
    NK_RETURN_IF_ERROR(ReadInOrder(trimmer.job(), piece, counts[piece],
                                   {workers, quiet, trimmer.job().memory()}, consume));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<Rulings>> OpenTrimRulings(const Trimmer& trimmer, size_t piece,
                                                         bool annotate,
                                                         std::unique_ptr<Rulings> earlier) {
  NK_ASSIGN_OR_RETURN(Inbox fates, Inbox::Open(trimmer.job().PathOf(kCutStage, piece), kFatesKey));
  return std::make_unique<TrimRulings>(std::move(fates), annotate, std::move(earlier));
}

}  // namespace nearkin
