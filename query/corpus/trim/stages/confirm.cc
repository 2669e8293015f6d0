#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "core/text/utf8.h"
#include "query/corpus/trim/messages.h"
#include "query/corpus/trim/stages/stages.h"
#include "storage/scratch/mailbox.h"
#include "storage/scratch/spill_sorter.h"

namespace nearkin {
namespace {

// Every question to a piece. Those about the same words come together, in order of position.
class SortedQuestions {
 public:
  SortedQuestions(const std::string& folder, size_t memory) : sorter_(folder, memory) {}

  absl::Status Collect(const Trimmer& trimmer, size_t piece) {
    std::string key;
    // No piece has its sources in a later one.
    for (size_t asker = piece; asker < trimmer.pieces(); ++asker) {
      NK_RETURN_IF_ERROR(ForEachMessage(
          trimmer.job().PathOf(kCutStage, asker), kFirstBox + piece, [&](std::string_view message) {
            const Question question = Question::Decode(message);
            key.clear();
            PutSortable(key, question.position);
            PutSortable(key, uint64_t{question.words} << 1 | static_cast<uint8_t>(question.kind));
            PutVarint(key, asker);
            return sorter_.Add(key, message);
          }));
    }
    return Pop();
  }

  // Its position is kNoPosition at the end.
  const Question& next() const { return next_; }
  size_t asker() const { return asker_; }

  absl::Status Pop() {
    NK_ASSIGN_OR_RETURN(const std::optional<SpillSorter::Item> item, sorter_.Next());
    next_ = item ? Question::Decode(item->value) : Question{.position = kNoPosition};
    if (item) asker_ = ByteReader(item->key.substr(2 * sizeof(uint64_t))).Varint();
    return absl::OkStatus();
  }

 private:
  SpillSorter sorter_;
  Question next_;
  size_t asker_ = 0;
};

class Answerer {
 public:
  Answerer(const TrimRules& rules, SortedQuestions& questions, Outbox& out)
      : questions_(questions),
        out_(out),
        words_(Analyzer::Detail::kOffsets, rules.compares_signs()) {}

  absl::Status Answer(const ScannedDocument& scanned) {
    words_.Reset(scanned.document.text);
    const CodePointOffsets code_points(scanned.document.text);
    while (scanned.Holds(questions_.next().position)) {
      const Question first = questions_.next();
      const Span words = scanned.WordsAt(first.position, first.words);
      NK_RETURN_IF_ERROR(first.kind == Question::Kind::kConfirm
                             ? Confirm(first, words)
                             : Place(first, scanned.document, words_.source(words), code_points));
    }
    return absl::OkStatus();
  }

  bool collided = false;
  std::vector<CommonPassage> commonest;

 private:
  bool NextIsLike(const Question& first) const {
    const Question& next = questions_.next();
    return next.position == first.position && next.words == first.words && next.kind == first.kind;
  }

  absl::Status Confirm(const Question& first, Span words) {
    const std::string_view spelling = words_.Spell(words);
    while (NextIsLike(first)) {
      collided |= questions_.next().spelling != spelling;
      NK_RETURN_IF_ERROR(questions_.Pop());
    }
    return absl::OkStatus();
  }

  absl::Status Place(const Question& first, const Document& document, Span bytes,
                     const CodePointOffsets& code_points) {
    CommonPassage passage = {.words = first.words};
    PassagePlace{document.id, document.file, document.line, code_points(bytes)}.Encode(
        passage.place);
    while (NextIsLike(first)) {
      answer_.clear();
      PutVarint(answer_, questions_.next().serial);
      NK_RETURN_IF_ERROR(out_.Add(kFirstBox + questions_.asker(), answer_.append(passage.place)));
      passage.cuts += questions_.next().uses;
      NK_RETURN_IF_ERROR(questions_.Pop());
    }
    if (IsAmongCommonest(passage, commonest)) {
      passage.text = PassageInContext::Of(document.text, bytes);
      AddToCommonest(std::move(passage), commonest);
    }
    return absl::OkStatus();
  }

  SortedQuestions& questions_;
  Outbox& out_;
  SlicedWords words_;
  std::string answer_;
};

}  // namespace

absl::Status ConfirmPiece(const Trimmer& trimmer, size_t piece, const TaskResources& resources) {
  const Job& job = trimmer.job();
  SortedQuestions questions(job.paths().tasks(), resources.memory / 2);
  NK_RETURN_IF_ERROR(questions.Collect(trimmer, piece));
  const size_t keys = kFirstBox + trimmer.pieces();
  NK_ASSIGN_OR_RETURN(TaskWriter out, TaskWriter::Create(job.PathOf(kConfirmStage, piece), keys));
  Outbox boxes(out, keys, std::min(resources.memory / 4, kMostOutboxBytes));
  Answerer answerer(trimmer.rules(), questions, boxes);
  NK_RETURN_IF_ERROR(Revisit(
      trimmer, piece, resources, Faulty::kSkip, [&] { return questions.next().position; },
      [&](const ScannedDocument& scanned) { return answerer.Answer(scanned); }));
  for (const CommonPassage& passage : answerer.commonest) {
    std::string message;
    passage.Encode(message);
    NK_RETURN_IF_ERROR(boxes.Add(kCommonestKey, message));
  }
  NK_RETURN_IF_ERROR(boxes.Flush());
  if (answerer.collided) NK_RETURN_IF_ERROR(out.Add(kCollisionKey, "yes"));
  return out.Commit();
}

}  // namespace nearkin
