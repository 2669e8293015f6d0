#include <algorithm>

#include "core/base/bytes.h"
#include "core/base/hash.h"
#include "query/corpus/dedup/compared.h"
#include "query/corpus/dedup/keep_rank.h"
#include "query/corpus/dedup/stages/stages.h"

namespace nearkin {
namespace {

// Fewer and larger sections would save little, and would not stay in the cache.
constexpr size_t kMostOutboxBytes = 32 << 20;

// The members and early verdicts of a piece, handed out a block at a time.
class Wanted {
 public:
  static absl::StatusOr<Wanted> Open(const DedupJob& job, size_t piece, uint64_t first_number) {
    NK_ASSIGN_OR_RETURN(SectionReader members,
                        SectionReader::Open(job.PathOf(kLinkStage, 0), piece));
    NK_ASSIGN_OR_RETURN(Inbox verdicts, Inbox::Open(job.PathOf(kSketchStage, piece), kVerdictsKey));
    Wanted wanted(std::move(members), std::move(verdicts), first_number);
    NK_ASSIGN_OR_RETURN(wanted.verdict_, wanted.verdicts_.Next());
    return wanted;
  }

  bool empty() const { return sections_.total_bytes() == 0 && verdict_.empty(); }

  absl::Status TakeBefore(uint64_t end, std::vector<Edge>& members,
                          std::vector<std::string>& verdicts) {
    members.clear();
    verdicts.clear();
    while (!verdict_.empty() && first_number_ + Verdict::Decode(verdict_).document.number < end) {
      verdicts.emplace_back(verdict_);
      NK_ASSIGN_OR_RETURN(verdict_, verdicts_.Next());
    }
    while (true) {
      if (members_.empty()) {
        NK_ASSIGN_OR_RETURN(const std::string_view section, sections_.Next());
        members_ = BytesAs<Edge>(section);
      }
      if (members_.empty() || members_[0].later >= end) return absl::OkStatus();
      members.push_back(members_[0]);
      members_ = members_.subspan(1);
    }
  }

 private:
  Wanted(SectionReader members, Inbox verdicts, uint64_t first_number)
      : sections_(std::move(members)),
        verdicts_(std::move(verdicts)),
        first_number_(first_number) {}

  SectionReader sections_;
  std::span<const Edge> members_;
  Inbox verdicts_;
  std::string_view verdict_;
  uint64_t first_number_;
};

// The vectors that an embedder gave a piece's records, which are too dear to make twice.
class EmbeddedVectors {
 public:
  EmbeddedVectors(Inbox inbox, uint64_t first_number)
      : inbox_(std::move(inbox)), first_number_(first_number) {}

  // Those of the members, which ascend from call to call. None if there is no embedder.
  absl::Status Take(std::span<const Edge> members, std::vector<std::string>& vectors) {
    for (vectors.clear(); vectors.size() < members.size();) {
      NK_ASSIGN_OR_RETURN(const std::string_view message, inbox_.Next());
      if (message.empty()) break;
      ByteReader in(message);
      if (first_number_ + in.Fixed<uint64_t>() == members[vectors.size()].later)
        vectors.emplace_back(in.rest());
    }
    return absl::OkStatus();
  }

 private:
  Inbox inbox_;
  uint64_t first_number_;
};

struct Slot {
  uint64_t first = 0;
  std::vector<Edge> members;
  std::vector<std::string> embedded;  // For each member, or empty.
  std::vector<std::string> verdicts;
  std::string key;
  std::string turns;
  std::optional<Shingler> shingler;  // These two are for Plan::largest_first.
  ShingleSet set;
  std::string messages;                         // End to end.
  std::vector<std::pair<size_t, size_t>> ends;  // Each message's key in the file, and its end.
};

absl::Status GatherBlock(const DedupJob& job, bool reference, uint64_t piece_first, Block& block,
                         Slot& slot) {
  const Plan& plan = job.plan();
  slot.messages.clear();
  slot.ends.clear();
  const auto origin = [&](uint64_t number, const Document& document) {
    return Provenance{number, document.id, document.file, document.line,
                      block.raw(number - slot.first).size()};
  };
  for (size_t i = 0; i < slot.members.size(); ++i) {
    const auto [number, component] = slot.members[i];
    const Document& document = block.Parse(number - slot.first);
    if (document.state != Document::State::kWhole) {
      return Busy("{}: it could be read once, but not again. {}", document.file,
                  Message(document.problem));
    }
    const Compared compared = Compared::Of(document, plan.options.join, plan.pairs, slot.turns);
    slot.key.clear();
    PutSortable(slot.key, component);
    NK_RETURN_IF_ERROR(PutRank(slot.key, document, plan.options.keep, reference));
    if (plan.largest_first) {
      if (!slot.shingler) slot.shingler.emplace(plan.options.join, job.left_out());
      slot.set.Assign(slot.shingler->Shingles(compared.text));
      PutSortable(slot.key, ~slot.set.mass());
    }
    PutSortable(slot.key, number);
    PutString(slot.messages, slot.key);
    Member{origin(number, document), reference, compared.text, compared.setting,
           slot.embedded.empty() ? AsBytes(document.vector) : std::string_view(slot.embedded[i])}
        .Encode(slot.messages);
    slot.ends.emplace_back(kFirstPart + Mix(component) % plan.partitions, slot.messages.size());
  }
  for (const std::string& encoded : slot.verdicts) {
    Verdict verdict = Verdict::Decode(encoded);
    const uint64_t number = piece_first + verdict.document.number;
    const Document& document = block.Parse(number - slot.first);
    verdict.document = origin(number, document);
    if (!verdict.removes()) verdict.other.id = Message(document.problem);
    verdict.Encode(slot.messages);
    slot.ends.emplace_back(kVerdictsKey, slot.messages.size());
    if (!verdict.removes()) continue;
    PutString(slot.messages, "");
    Member{verdict.document, false, document.text}.Encode(slot.messages);
    slot.ends.emplace_back(kExcludedKey, slot.messages.size());
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status GatherPiece(const DedupJob& job, size_t piece, const TaskResources& resources) {
  const Plan& plan = job.plan();
  NK_ASSIGN_OR_RETURN(const auto all_counts, job.Counts());
  const PieceCounts& counts = all_counts[piece];
  const size_t keys = kFirstPart + plan.partitions;
  NK_ASSIGN_OR_RETURN(TaskWriter out, TaskWriter::Create(job.PathOf(kGatherStage, piece), keys));
  NK_ASSIGN_OR_RETURN(Wanted wanted, Wanted::Open(job, piece, counts.first_number));
  if (wanted.empty()) {
    resources.observer.Advance(job.corpus().pieces[piece].bytes);
    return out.Commit();
  }

  NK_ASSIGN_OR_RETURN(Inbox vectors, Inbox::Open(job.PathOf(kSketchStage, piece), kVectorsKey));
  EmbeddedVectors embedded(std::move(vectors), counts.first_number);
  Outbox outbox(out, keys, std::min(kMostOutboxBytes, resources.memory / 2));
  std::vector<Slot> slots(resources.workers.slots());
  const auto assign = [&](Block& block, uint64_t first, int slot) {
    slots[slot].first = first;
    NK_RETURN_IF_ERROR(
        wanted.TakeBefore(first + block.size(), slots[slot].members, slots[slot].verdicts));
    return embedded.Take(slots[slot].members, slots[slot].embedded);
  };
  const auto work = [&](Block& block, int slot) {
    return GatherBlock(job, job.corpus().pieces[piece].reference, counts.first_number, block,
                       slots[slot]);
  };
  const auto consume = [&](Block&, int slot) {
    const std::string_view messages = slots[slot].messages;
    size_t begin = 0;
    for (const auto& [key, end] : slots[slot].ends) {
      NK_RETURN_IF_ERROR(outbox.Add(key, messages.substr(begin, end - begin)));
      begin = end;
    }
    return absl::OkStatus();
  };
  const auto release = [&] { slots = std::vector<Slot>(slots.size()); };
  NK_RETURN_IF_ERROR(ReadPiece(job, piece, &counts, resources, {assign, work, consume, release}));
  NK_RETURN_IF_ERROR(outbox.Flush());
  return out.Commit();
}

}  // namespace nearkin
