#include <algorithm>
#include <deque>

#include "core/base/hash.h"
#include "core/base/sort.h"
#include "query/corpus/dedup/compared.h"
#include "query/corpus/dedup/stages/stages.h"

namespace nearkin {
namespace {

// A longer run would leave the cache, and save only a few reads.
constexpr size_t kMostRunKeys = 2 << 20;
constexpr size_t kMostOutboxBytes = 1 << 20;

// Turns blocks into keys or sketches, and early verdicts.
class Sketcher {
 public:
  Sketcher(const DedupJob& job, bool reference)
      : link_(job.plan().link),
        pairs_(job.plan().pairs),
        join_(job.plan().options.join),
        shingler_(join_, job.left_out()),
        bander_(job.plan().family, job.plan().bands, join_.measure.weights, join_.seed) {
    if (!reference && !job.exclusions().empty()) checker_.emplace(job.exclusions());
    if (link_ == Plan::Link::kVectorSketches) vectors_.emplace(*job.planes());
  }

  absl::Status Sketch(Block& block) {
    keys.clear();
    records.clear();
    verdicts.clear();
    if (join_.embedder) NK_RETURN_IF_ERROR(Embed(block));
    for (size_t i = 0; i < block.size(); ++i) {
      const Document& document = block.Parse(i);
      const std::span<const float> vector = join_.embedder ? embedded(first + i) : document.vector;
      counts.with_keep_field += document.extra.has_value();
      NK_ASSIGN_OR_RETURN(std::optional<Verdict> verdict, Judge(document, vector));
      if (verdict) {
        verdict->document = {.number = first + i, .raw_bytes = block.raw(i).size()};
        Count(*verdict, document);
        verdict->Encode(verdicts.emplace_back());
        continue;
      }
      const size_t before = keys.size();
      const Compared compared = Compared::Of(document, join_, pairs_, turns_);
      AddKeys(compared.text, vector);
      // Only documents of one setting are to collide.
      if (compared.setting != 0) {
        for (uint64_t& key : std::span(keys).subspan(before)) key ^= compared.setting;
      }
      records.push_back({first + i, keys.size() - before});
    }
    counts.keys += keys.size();
    if (vectors_) sketches = vectors_->Finish();
    return absl::OkStatus();
  }

  // What the embedder made of a record of the last block.
  std::span<const float> embedded(uint64_t record) const {
    const size_t dimensions = join_.embedder->dimensions();
    return std::span(embedded_).subspan((record - first) * dimensions, dimensions);
  }

  uint64_t first = 0;
  std::vector<SizedRecord> records;  // Those without a verdict, each with how many keys it has.
  Buffer<uint64_t> keys;
  std::span<const VectorSketch> sketches;  // One for each of `records`, if any.
  std::vector<std::string> verdicts;
  PieceCounts counts;  // Over all its blocks.

 private:
  // A model is far quicker on many texts at once.
  absl::Status Embed(Block& block) {
    std::vector<std::string> texts(block.size());
    for (size_t i = 0; i < block.size(); ++i)
      texts[i] = Compared::Of(block.Parse(i), join_, pairs_, turns_).text;
    embedded_.resize(texts.size() * join_.embedder->dimensions());
    return join_.embedder->Embed(std::vector<std::string_view>(texts.begin(), texts.end()),
                                 embedded_);
  }

  void AddKeys(std::string_view text, std::span<const float> vector) {
    const size_t before = keys.size();
    switch (link_) {
      case Plan::Link::kOneKey:
        return keys.push_back(join_.identical ? HashBytes(text) : 0);
      case Plan::Link::kBands:
        return Append(keys, bander_.Keys(shingler_.Shingles(text)));
      case Plan::Link::kRareShingles:
        Append(keys, shingler_.Shingles(text));
        return keys.resize(before + SortDistinct(std::span(keys).subspan(before)));
      case Plan::Link::kVectorSketches:
        return vectors_->Add(vector);
    }
  }

  absl::StatusOr<std::optional<Verdict>> Judge(const Document& document,
                                               std::span<const float> vector) {
    // Nothing exact can be said of a text that was only partly read, so it matches nothing.
    if (document.state != Document::State::kWhole) {
      return Verdict{document.readable() ? Verdict::Kind::kPartial : Verdict::Kind::kUnread};
    }
    if (!checker_) return std::nullopt;
    auto verdict = checker_->Check(document, vector);
    counts.met_themselves += checker_->met_itself();
    return verdict;
  }

  void Count(const Verdict& verdict, const Document& document) {
    if (!document.readable()) ++(document.problem.ok() ? counts.fragments : counts.unread);
    counts.partial += verdict.kind == Verdict::Kind::kPartial;
    counts.indexed += verdict.kind == Verdict::Kind::kIndexed;
    counts.contaminated += verdict.kind == Verdict::Kind::kContaminated;
    if (verdict.kind != Verdict::Kind::kPartial) counts.dropped_bytes += verdict.document.raw_bytes;
  }

  Plan::Link link_;
  bool pairs_;
  const JoinOptions& join_;
  Shingler shingler_;
  Bander bander_;
  std::optional<VectorSketcher> vectors_;
  std::vector<float> embedded_;
  std::string turns_;
  std::optional<Exclusions::Checker> checker_;
};

// Files band keys by partition, a run at a time.
class RunWriter {
 public:
  RunWriter(TaskWriter& out, size_t partitions, size_t memory)
      : out_(out),
        most_keys_(std::min(kMostRunKeys, memory / 4 / sizeof(uint64_t))),
        parts_(partitions) {
    for (Buffer<uint64_t>& part : parts_) part.push_back(0);
  }

  absl::Status Add(uint64_t record, std::span<const uint64_t> keys) {
    if (held_ >= most_keys_ || (record - first_) >> kRunBits != 0)
      NK_RETURN_IF_ERROR(Flush(record));
    const uint64_t place = record - first_;
    for (const uint64_t key : keys) {
      parts_[key & (parts_.size() - 1)].push_back(key >> kRunBits << kRunBits | place);
    }
    held_ += keys.size();
    return absl::OkStatus();
  }

  absl::Status Flush(uint64_t next_first) {
    for (size_t i = 0; i < parts_.size(); ++i) {
      if (parts_[i].size() > 1) NK_RETURN_IF_ERROR(out_.Add(kFirstPart + i, AsBytes(parts_[i])));
      // One hot key after another must not leave every part large.
      if (parts_[i].size() > 4 * most_keys_ / parts_.size()) parts_[i] = Buffer<uint64_t>();
      parts_[i].assign(1, next_first);
    }
    first_ = next_first;
    held_ = 0;
    return absl::OkStatus();
  }

 private:
  TaskWriter& out_;
  size_t most_keys_;
  std::vector<Buffer<uint64_t>> parts_;
  uint64_t first_ = 0;
  size_t held_ = 0;
};

}  // namespace

absl::Status SketchPiece(const DedupJob& job, size_t piece, const TaskResources& resources) {
  const Plan& plan = job.plan();
  NK_ASSIGN_OR_RETURN(TaskWriter out, TaskWriter::Create(job.PathOf(kSketchStage, piece),
                                                         kFirstPart + plan.partitions));
  RunWriter runs(out, plan.partitions, resources.memory);
  Outbox outbox(out, kFirstPart, std::min(kMostOutboxBytes, resources.memory / 16));
  std::deque<Sketcher> slots;
  PieceCounts total;
  const auto renew = [&] {
    for (const Sketcher& slot : slots) total.AddFindings(slot.counts);
    slots.clear();
    for (int i = 0; i < resources.workers.slots(); ++i)
      slots.emplace_back(job, job.corpus().pieces[piece].reference);
  };
  renew();
  const auto assign = [&](Block& block, uint64_t first, int slot) {
    slots[slot].first = first;
    total.Add(block);
    return absl::OkStatus();
  };
  const auto work = [&](Block& block, int slot) { return slots[slot].Sketch(block); };
  const auto consume = [&](Block&, int slot) {
    const Sketcher& done = slots[slot];
    std::span<const uint64_t> keys = done.keys;
    for (size_t i = 0; i < done.records.size(); ++i) {
      const auto [record, count] = done.records[i];
      NK_RETURN_IF_ERROR(runs.Add(record, keys.first(count)));
      keys = keys.subspan(count);
      if (plan.options.join.embedder) {
        std::string message;
        PutFixed(message, record);
        NK_RETURN_IF_ERROR(outbox.Add(kVectorsKey, message.append(AsBytes(done.embedded(record)))));
      }
      if (plan.link == Plan::Link::kRareShingles) {
        NK_RETURN_IF_ERROR(outbox.Add(kRecordsKey, AsBytes(std::span(&done.records[i], 1))));
      } else if (plan.link == Plan::Link::kVectorSketches) {
        const SketchedRecord sketched = {record, done.sketches[i]};
        NK_RETURN_IF_ERROR(outbox.Add(kRecordsKey, AsBytes(std::span(&sketched, 1))));
      }
    }
    for (const std::string& verdict : done.verdicts)
      NK_RETURN_IF_ERROR(outbox.Add(kVerdictsKey, verdict));
    return absl::OkStatus();
  };
  NK_RETURN_IF_ERROR(ReadPiece(job, piece, nullptr, resources, {assign, work, consume, renew}));
  NK_RETURN_IF_ERROR(runs.Flush(0));
  NK_RETURN_IF_ERROR(outbox.Flush());

  for (const Sketcher& slot : slots) total.AddFindings(slot.counts);
  NK_RETURN_IF_ERROR(out.Add(kCountsKey, AsBytes(std::span(&total, 1))));
  return out.Commit();
}

}  // namespace nearkin
