#include <algorithm>
#include <vector>

#include "core/base/hash.h"
#include "core/text/utf8.h"
#include "indexer/input/records/system_prompt.h"
#include "query/corpus/trim/seams.h"
#include "query/corpus/trim/stages/questions.h"
#include "query/corpus/trim/stages/stages.h"
#include "query/corpus/trim/units.h"

namespace nearkin {
namespace {

// A longer copy is confirmed in parts.
constexpr uint32_t kMostSpelledWords = 4096;
// About so many copies are shown in context, if they are cut.
constexpr uint64_t kSampledCopies = 200;
// Text that goes round in a loop, such as one word without end, has one row for all its later
// turns.
constexpr size_t kLongestTurn = 8;
constexpr size_t kLeastLoopRows = 100;

// How many rows from `first` on say again what the rows just before them say; 0 for too few.
size_t LoopRows(std::span<const Copy> rows, size_t first) {
  for (size_t turn = 1; turn <= std::min(kLongestTurn, first); ++turn) {
    size_t end = first;
    while (end < rows.size() && rows[end].source == rows[end - turn].source &&
           rows[end].words == rows[end - turn].words)
      ++end;
    if (end - first >= kLeastLoopRows) return end - first;
  }
  return 0;
}

// Decides for one document after another.
class Cutter {
 public:
  Cutter(const Trimmer& trimmer, size_t piece, uint64_t all_copies, Outbox& out,
         Questions& questions)
      : out_(out),
        questions_(questions),
        unconfirmed_(trimmer.job().PathOf(kJoinStage, piece), kUnconfirmedKey),
        cover_(trimmer.job().PathOf(kTraceStage, 0), kFirstBox + piece),
        sample_below_(~uint64_t{0} / (all_copies / kSampledCopies + 1)),
        least_words_(trimmer.rules().words),
        words_(Analyzer::Detail::kOffsets, trimmer.rules().compares_signs()),
        units_(trimmer.rules().unit, words_) {}

  // Every covered word is in a copy that is to be confirmed.
  uint64_t Wanted() { return unconfirmed_.Peek() ? unconfirmed_.Peek()->position : kNoPosition; }

  absl::Status Cut(const ScannedDocument& scanned) {
    const Document& document = scanned.document;
    if (document.state != Document::State::kWhole) return NoteProblem(scanned);
    words_.Reset(document.text);
    NK_RETURN_IF_ERROR(AskToConfirm(scanned));
    TakeCover(scanned);
    if (parts_.empty()) return absl::OkStatus();
    if (!document.editable) {
      ++figures_.uneditable;
      return absl::OkStatus();
    }
    ChooseWords(scanned);
    if (HasPromptAndTurns(document)) SparePrompts(scanned);
    return chosen_.empty() ? absl::OkStatus() : FileCuts(scanned);
  }

  absl::StatusOr<CutFigures> Finish() const {
    NK_RETURN_IF_ERROR(unconfirmed_.status());
    NK_RETURN_IF_ERROR(cover_.status());
    return figures_;
  }

 private:
  template <typename Message>
  absl::Status File(size_t key, const Message& message) {
    bytes_.clear();
    message.Encode(bytes_);
    return out_.Add(key, bytes_);
  }

  absl::Status NoteProblem(const ScannedDocument& scanned) {
    const Document& document = scanned.document;
    if (!document.problem.ok())
      NK_RETURN_IF_ERROR(out_.Add(kProblemsKey, Message(document.problem)));
    if (document.readable()) return absl::OkStatus();
    return File(kFatesKey, RecordFate{scanned.number, RecordFate::Kind::kUnread});
  }

  // Also lists the document's boilerplate lines.
  absl::Status AskToConfirm(const ScannedDocument& scanned) {
    lines_.clear();
    for (; scanned.Holds(Wanted()); unconfirmed_.Pop()) {
      const Copy& copy = *unconfirmed_.Peek();
      if (copy.is_line()) lines_.push_back(scanned.WordsAt(copy.position, copy.words));
      for (uint32_t done = 0; done < copy.words; done += kMostSpelledWords) {
        const uint32_t words = std::min(kMostSpelledWords, copy.words - done);
        NK_RETURN_IF_ERROR(questions_.Confirm(
            copy.source + done, words, words_.Spell(scanned.WordsAt(copy.position + done, words))));
      }
    }
    return absl::OkStatus();
  }

  void TakeCover(const ScannedDocument& scanned) {
    parts_.clear();
    for (const Copy* part; (part = cover_.Peek()) && scanned.Holds(part->position); cover_.Pop()) {
      figures_.repeated_words += part->words;
      if (!parts_.empty() && parts_.back().RunsInto(*part) &&
          parts_.back().is_line() == part->is_line()) {
        parts_.back().words += part->words;
      } else {
        parts_.push_back(*part);
      }
    }
  }

  // Fills chosen_ with the runs of words to cut, in order and with kept words between them.
  void ChooseWords(const ScannedDocument& scanned) {
    chosen_ = lines_;
    for (size_t i = 0; i < parts_.size();) {
      Span repeated = scanned.WordsAt(parts_[i].position, parts_[i].words);
      while (++i < parts_.size() && parts_[i].position == parts_[i - 1].end())
        repeated.end += parts_[i].words;
      const Span units = units_.WholeUnits(scanned.document.text, scanned.words, repeated);
      if (units.size() > 0) chosen_.push_back(units);
    }
    if (lines_.empty()) return;
    std::ranges::sort(chosen_);
    size_t last = 0;
    for (const Span next : chosen_) {
      if (next.begin > chosen_[last].end) chosen_[++last] = next;
      chosen_[last].end = std::max(chosen_[last].end, next.end);
    }
    chosen_.resize(last + 1);
  }

  // A conversation goes as a whole, or else keeps its system prompts and a word of its turns. A run
  // that reaches out of a prompt must be long enough without it, or every "Hello" would go.
  void SparePrompts(const ScannedDocument& scanned) {
    if (chosen_.empty() || chosen_[0].size() == scanned.words) return;
    std::vector<Span> prompts;
    uint32_t left = scanned.words;
    for (const auto& [bytes, field, prompt] : scanned.document.parts) {
      if (!prompt) continue;
      const Span all = {0, scanned.words};
      const Span words = {bytes.begin == 0 ? 0 : words_.FirstWordAfter(bytes.begin - 1, all),
                          words_.FirstWordAfter(bytes.end - 1, all)};
      left -= prompts.emplace_back(words).size();
    }
    auto prompt = prompts.begin();
    for (const Span run : std::exchange(chosen_, {})) {
      const auto choose = [&](uint32_t begin, uint32_t end) {
        if (Span{begin, end} == run || begin + least_words_ <= end)
          left -= chosen_.emplace_back(Span{begin, end}).size();
      };
      uint32_t begin = run.begin;
      for (; prompt != prompts.end() && prompt->begin < run.end; ++prompt) {
        if (prompt->end <= begin) continue;
        choose(begin, prompt->begin);
        begin = prompt->end;
        if (begin > run.end) break;  // The next run may be in it too.
      }
      choose(begin, run.end);
    }
    if (left == 0) chosen_.clear();
  }

  absl::Status FileCuts(const ScannedDocument& scanned) {
    const std::string_view text = scanned.document.text;
    const bool emptied = chosen_[0].size() == scanned.words;
    ++(emptied ? figures_.emptied : figures_.trimmed);
    fate_.record = scanned.number;
    fate_.kind = emptied ? RecordFate::Kind::kEmptied : RecordFate::Kind::kTrimmed;
    fate_.checksum = scanned.checksum;
    fate_.cuts.clear();
    const CodePointOffsets code_points(text);
    for (const Span words : chosen_) {
      const size_t first_cut = fate_.cuts.size();
      const Span room = {words.begin == 0 ? 0 : words_.source(words.begin - 1).end,
                         words.end == scanned.words ? static_cast<uint32_t>(text.size())
                                                    : words_.source(words.end).begin};
      AppendCuts(scanned.document, words_.source(words), room, fate_.cuts);
      context_.clear();
      if (Mix(scanned.first_position + words.begin) <= sample_below_) {
        PassageInContext::Of(text, {fate_.cuts[first_cut].span.begin, fate_.cuts.back().span.end})
            .Encode(context_);
      }
      NK_RETURN_IF_ERROR(FileRows(scanned, words, code_points));
    }
    for (const TextCut& cut : fate_.cuts) figures_.cut_bytes += cut.span.size();
    return File(kFatesKey, fate_);
  }

  // A row for each part of `words` that has an origin of its own.
  absl::Status FileRows(const ScannedDocument& scanned, Span words,
                        const CodePointOffsets& code_points) {
    const uint64_t begin = scanned.first_position + words.begin, end = begin + words.size();
    const std::span<const Copy> rows(std::ranges::upper_bound(parts_, begin, {}, &Copy::end),
                                     std::ranges::lower_bound(parts_, end, {}, &Copy::position));
    for (size_t i = 0; i < rows.size();) {
      const size_t loop = LoopRows(rows, i);
      const Copy& row = rows[i];
      i += std::max<size_t>(loop, 1);
      const uint64_t from = std::max(row.position, begin);
      const Span own = scanned.WordsAt(from, std::min(rows[i - 1].end(), end) - from);
      const Document& document = scanned.document;
      PendingCut cut = {
          .place = {document.id, document.file, document.line, code_points(words_.source(own))},
          .words = own.size(),
          .boilerplate = row.is_line(),
          .loop = loop > 0,
          .context = from == begin ? std::string_view(context_) : ""};
      NK_ASSIGN_OR_RETURN(cut.serial, questions_.Place(row.source + (from - row.position),
                                                       std::min(row.end(), end) - from));
      NK_RETURN_IF_ERROR(File(kPendingKey, cut));
      ++figures_.cuts;
      figures_.cut_words += cut.words;
      if (cut.boilerplate) figures_.boilerplate_words += cut.words;
    }
    return absl::OkStatus();
  }

  Outbox& out_;
  Questions& questions_;
  ItemReader<Copy> unconfirmed_;
  ItemReader<Copy> cover_;
  uint64_t sample_below_;
  uint32_t least_words_;
  SlicedWords words_;
  UnitFinder units_;
  CutFigures figures_;

  // Of the document in hand.
  std::vector<Copy> parts_;
  std::vector<Span> lines_;
  std::vector<Span> chosen_;
  RecordFate fate_;
  std::string context_;
  std::string bytes_;
};

}  // namespace

absl::Status CutPiece(const Trimmer& trimmer, size_t piece, const TaskResources& resources) {
  const Job& job = trimmer.job();
  NK_ASSIGN_OR_RETURN(const auto counts, trimmer.Counts());
  NK_ASSIGN_OR_RETURN(const auto all_copies,
                      ReadOne<uint64_t>(job.PathOf(kTraceStage, 0), kFiguresKey));
  const size_t keys = kFirstBox + counts.size();
  NK_ASSIGN_OR_RETURN(TaskWriter out, TaskWriter::Create(job.PathOf(kCutStage, piece), keys));
  Outbox boxes(out, keys, std::min(resources.memory / 2, kMostOutboxBytes));
  Questions questions(boxes, counts);
  Cutter cutter(trimmer, piece, all_copies, boxes, questions);
  NK_RETURN_IF_ERROR(Revisit(
      trimmer, piece, resources, Faulty::kVisit, [&] { return cutter.Wanted(); },
      [&](const ScannedDocument& scanned) { return cutter.Cut(scanned); }));
  NK_ASSIGN_OR_RETURN(const CutFigures figures, cutter.Finish());
  NK_RETURN_IF_ERROR(questions.Flush());
  NK_RETURN_IF_ERROR(boxes.Flush());
  if (questions.collided()) NK_RETURN_IF_ERROR(out.Add(kCollisionKey, "yes"));
  NK_RETURN_IF_ERROR(WriteOne(out, kFiguresKey, figures));
  return out.Commit();
}

}  // namespace nearkin
