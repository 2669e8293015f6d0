#include "service/index/editor.h"

#include <map>
#include <new>

#include "core/base/bytes.h"
#include "indexer/vectors.h"
#include "query/corpus/dedup/containment.h"
#include "query/corpus/dedup/particulars.h"

namespace nearkin {

absl::StatusOr<Written> Editor::Apply(const Write& write, SearcherPool& searchers) {
  const Snapshot before = index_;
  shingler_.reset();  // The index may have been retuned.
  Written written;
  const auto apply = [&] {
    NK_RETURN_IF_ERROR(index_.CheckRoomFor(write.add.size()));
    NK_RETURN_IF_ERROR(Remove(write, written));
    std::span<const NewDocument> documents = write.add;
    std::vector<NewDocument> with_meaning;
    if (!index_.parameters().model.empty()) {
      Workers alone(1);
      documents = with_meaning = write.add;
      NK_RETURN_IF_ERROR(filler_.Fill(with_meaning, index_, alone));
    }
    for (const NewDocument& document : documents) {
      NK_ASSIGN_OR_RETURN(written.outcomes.emplace_back(), Add(document, write, searchers));
      written.counts.Count(written.outcomes.back().effect);
    }
    return absl::OkStatus();
  };
  absl::Status status;
  try {
    status = apply();
  } catch (const std::bad_alloc&) {
    status = absl::ResourceExhaustedError("out of memory.");
  }
  if (!status.ok()) {
    index_.RollBack(before);
    return status;
  }
  written.documents = index_.documents();
  return written;
}

absl::Status Editor::Remove(const Write& write, Written& written) {
  std::map<DocumentNumber, uint64_t> text_bytes;  // A snapshot takes them fastest in this order.
  for (const DocumentName& name : write.remove) {
    NK_ASSIGN_OR_RETURN(const auto number, reader_.Find(name.label, name.id));
    if (number) text_bytes[*number] = reader_.record().text_bytes;
    if (!number) written.absent.push_back(name);
  }
  for (const auto& [number, bytes] : text_bytes) index_.Remove(number, bytes);
  written.removed = text_bytes.size();
  return absl::OkStatus();
}

absl::StatusOr<Written::Outcome> Editor::Add(const NewDocument& document, const Write& write,
                                             SearcherPool& searchers) {
  NK_RETURN_IF_ERROR(At(document.id, CheckVectorFor(index_.parameters(), document.vector)));
  record_.clear();
  codec_.Append(document.Head(), document.text, record_);
  NK_ASSIGN_OR_RETURN(
      const Admission::Ruling ruling,
      admission_.Rule(View(record_), {write.replace, document.anonymous, document.partial}));
  const bool is_there = ruling.effect == Effect::kUnchanged || ruling.effect == Effect::kUpdated;
  // What could not be read of a document may be all that is new in it.
  if (write.unless_near && !is_there && !document.partial && !document.shows_more) {
    const auto own =
        ruling.effect == Effect::kReplaced ? std::optional(ruling.stored->number) : std::nullopt;
    NK_ASSIGN_OR_RETURN(auto match, Nearest(document, *write.unless_near, own, searchers));
    if (match) return Written::Outcome{Effect::kNear, std::move(match)};
  }
  if (ruling.stores()) {
    if (ruling.stored) index_.Remove(ruling.stored->number, ruling.stored->text_bytes);
    index_.Add(ruling.record);
  }
  if (!write.unless_near || !is_there) return Written::Outcome{ruling.effect};

  NK_RETURN_IF_ERROR(
      reader_.Read(ruling.stores() ? index_.next_number() - 1 : ruling.stored->number));
  const StoredRecord& itself = reader_.record();
  return Written::Outcome{
      ruling.effect, Match{reader_.number(), std::string(itself.label), std::string(itself.id), 1,
                           UnpackFields(itself.fields)}};
}

absl::StatusOr<std::optional<Match>> Editor::Nearest(const NewDocument& document,
                                                     SearchOptions options,
                                                     std::optional<DocumentNumber> own,
                                                     SearcherPool& searchers) {
  const IndexParameters& index = index_.parameters();
  if (!shingler_) shingler_.emplace(JoinOptions{.text = index.text}, no_template_);
  Shingler& shingler = *shingler_;
  const Metric metric = options.metric.value_or(index.measure.metric);
  if (metric == Metric::kContainment &&
      IsTooShortToBeContained(shingler.Shingles(document.text), index.text))
    options.metric = Metric::kJaccard;
  // Where the best are told apart from the document, all the rest are tried.
  constexpr uint64_t kBest = 2;
  for (const uint64_t top : {kBest, uint64_t{0}}) {
    options.top = top;
    NK_ASSIGN_OR_RETURN(BorrowedSearcher searcher, searchers.Borrow(index_, options));
    const Basis basis = !searcher.by_vector() ? Basis::kWording
                        : index.model.empty() ? Basis::kOwnVectors
                                              : Basis::kMeaning;
    // The index's own threshold is for queries, and may be far too low to leave a document out.
    const double least = options.threshold.value_or(DuplicateThreshold(basis, metric));
    NK_RETURN_IF_ERROR(searcher->Ask(document.id, document.text, BytesAs<float>(document.vector)));
    Workers alone(1);
    NK_ASSIGN_OR_RETURN(std::deque<Answer> answers, std::move(searcher).Finish(alone));
    for (Match& match : answers[0].matches) {
      if (match.similarity < least) return std::nullopt;
      if (match.number == own) continue;
      if (basis == Basis::kWording && match.similarity < 1) return std::move(match);
      NK_RETURN_IF_ERROR(reader_.Read(match.number));
      NK_ASSIGN_OR_RETURN(const std::string_view stored, reader_.Text());
      if (!AreToldApart(basis, document.text, stored, shingler)) return std::move(match);
    }
    if (answers[0].matches.size() < kBest) break;
  }
  return std::nullopt;
}

}  // namespace nearkin
