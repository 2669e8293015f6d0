#include "query/essays/check/check.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <memory>

#include "indexer/exchange.h"
#include "indexer/indexer.h"
#include "indexer/input/reader.h"
#include "indexer/input/streams/encoding.h"
#include "indexer/meaning.h"
#include "indexer/rebuild.h"
#include "query/essays/check/author_findings.h"
#include "query/essays/check/by_meaning.h"
#include "query/essays/check/groups.h"
#include "query/essays/check/matching.h"
#include "query/essays/check/misleading_scores.h"
#include "query/essays/check/own_work.h"
#include "query/essays/check/scoring.h"
#include "query/essays/check/shared_metadata.h"
#include "query/essays/check/submissions.h"

namespace nearkin {
namespace {

IndexOptions RequestFor(const TextOptions& text) {
  if (text.chars > 0) return {.chars = text.chars, .symbols = text.symbols};
  return {.shingle = text.shingle, .symbols = text.symbols};
}

std::vector<std::string> Names(const InputSet& set) {
  std::vector<std::string> names = set.paths;
  for (const Input& input : set.in_memory) names.push_back(input.name);
  return names;
}

// The steps of one check, in the order that Run() takes them.
class Checker {
 public:
  Checker(const InputOptions& input, const CheckOptions& options, Workers& workers,
          Observer& observer)
      : input_(input), options_(options), workers_(workers), observer_(observer) {}

  absl::StatusOr<CheckResult> Run(std::span<const Input> inputs) {
    NK_RETURN_IF_ERROR(OpenIndex());
    NK_RETURN_IF_ERROR(LoadModel());
    NK_RETURN_IF_ERROR(ReadTemplates());
    NK_ASSIGN_OR_RETURN(submissions_, ReadSubmissions(inputs, input_, options_.authors, workers_,
                                                      observer_, result_));
    if (submissions_.empty()) return BadRequest("found no files to check. Name the class's files.");
    NK_RETURN_IF_ERROR(
        PrepareSubmissions(text_, template_, submissions_, workers_, observer_, result_));
    NK_RETURN_IF_ERROR(MatchAndScore());
    ExplainAuthors(submissions_, outside_, options_, result_);
    if (!options_.no_peers)
      result_.shared_metadata = FindSharedMetadata(submissions_, template_authors_);
    for (size_t i = 0; i < submissions_.size(); ++i) {
      QualifyScore(result_.texts[i], submissions_[i], result_.submissions[i], observer_);
    }
    KeepMatchedTexts();
    result_.groups = FindGroups(result_.submissions);
    SuggestTemplate();
    ListSettings();
    result_.text_options = text_;
    for (size_t i = 0; i < submissions_.size(); ++i)
      result_.submissions[i].author = submissions_[i].author;
    return std::move(result_);
  }

 private:
  absl::Status OpenIndex() {
    text_ = options_.text;
    const IndexFolder folder = {options_.index};
    if (options_.index.empty() || (options_.add && folder.IsVacant())) return absl::OkStatus();
    NK_ASSIGN_OR_RETURN(index_, OpenToSearch(folder, workers_, observer_));
    if (text_ != TextOptions{})
      NK_RETURN_IF_ERROR(CheckAgrees(RequestFor(text_), index_->parameters()));
    text_ = index_->parameters().text;
    return absl::OkStatus();
  }

  // Now, so that a missing model is refused before any file is read.
  absl::Status LoadModel() const {
    const MeaningOptions& meaning = options_.meaning;
    const bool has_meaning = index_ && !index_->parameters().model.empty();
    if (!meaning.on && !(options_.add && has_meaning)) return absl::OkStatus();
    if (!index_) return meaning.model.Get().status();
    if (!has_meaning) return At(options_.index, HasNoMeaning());
    return EncoderFor(index_->parameters(), meaning.model).status();
  }

  // Without the whole of it, honest students would be matched on the prompt.
  absl::Status ReadTemplates() {
    NK_ASSIGN_OR_RETURN(const std::vector<Input> inputs, ListInputSet(options_.templates));
    Analyzer analyzer(text_);
    return ForEachDocument(inputs, input_, [&](const Document& document) {
      if (!document.problem.ok()) return At("`template`", document.problem);
      template_.Add(document.text, analyzer);
      template_texts_.emplace_back(document.text);
      if (document.layout != nullptr)
        std::ranges::copy(document.layout->authors, std::back_inserter(template_authors_));
      return absl::OkStatus();
    });
  }

  // Returns how many texts it read.
  absl::StatusOr<uint64_t> Scan(const ClassSearch& search, std::string_view field,
                                const InputSet& set, Origin origin) {
    NK_ASSIGN_OR_RETURN(const std::vector<Input> inputs, ListInputSet(set));
    NK_ASSIGN_OR_RETURN(const uint64_t read, ScanGiven(search, origin, inputs, input_, outside_));
    if (set.empty() || read > 0) return read;
    return BadInput("`{}`: found no text to check against in {}.", field,
                    fmt::join(Names(set), ", "));
  }

  absl::Status MatchAndScore() {
    PhraseTables tables;
    NK_RETURN_IF_ERROR(workers_.ForEach(tables.size(), [&](size_t kind, int) {
      tables[kind].Build(static_cast<PhraseKind>(kind), submissions_);
      return absl::OkStatus();
    }));
    const ClassSearch search = {
        submissions_,        tables,   template_, text_, options_.own_work, options_.no_peers,
        options_.meaning.on, workers_, observer_};
    NK_ASSIGN_OR_RETURN(sources_read_,
                        Scan(search, "sources", options_.sources, Origin::kSupplied));
    NK_ASSIGN_OR_RETURN(readings_read_,
                        Scan(search, "readings", options_.readings, Origin::kReading));
    if (index_) NK_RETURN_IF_ERROR(ScanIndex(search, *index_, outside_));
    const MeaningOptions& meaning = options_.meaning;
    ClassMeanings meanings;
    if (meaning.on)
      NK_RETURN_IF_ERROR(meanings.ReadClass(search, meaning, index_.get(), outside_, result_));
    NK_RETURN_IF_ERROR(AssignParties(search, options_, index_.get(), outside_, result_));
    NK_RETURN_IF_ERROR(ScoreByWords(search, tables));
    if (!meaning.on) return absl::OkStatus();
    NK_RETURN_IF_ERROR(meanings.ReadGiven(search, meaning, outside_, template_texts_, result_));
    return AddLeads(search, std::move(meanings), meaning.weights, outside_, index_.get(), result_);
  }

  absl::Status ScoreByWords(const ClassSearch& search, PhraseTables& tables) {
    // Copies of a page among the sources do not make its wording common.
    std::vector<Holder> holders;
    for (const OutsideText& text : outside_) {
      const Origin origin = text.text.origin;
      holders.push_back({origin == Origin::kIndex ? text.party : Holder::kNoParty, &text.phrases,
                         origin == Origin::kReading});
    }
    NK_RETURN_IF_ERROR(workers_.ForEach(tables.size(), [&](size_t kind, int) {
      tables[kind].AddHolders(submissions_, !options_.no_peers, holders);
      return absl::OkStatus();
    }));
    NK_ASSIGN_OR_RETURN(const ClassMatches matches,
                        MatchClass(search, options_.model.alignment, outside_, index_.get()));
    NK_ASSIGN_OR_RETURN(const bool set_text,
                        ScoreClass(submissions_, tables, matches, index_ ? index_->documents() : 0,
                                   options_.model.scoring, workers_, result_.submissions));
    if (set_text) {
      result_.notes.emplace_back(
          "Many students have lines of one text, so a sentence or two that only a pair shares is "
          "shown as common. If you set that text, give it as `readings`; if not, as "
          "`sources`.");
    } else if (MayHideSetText()) {
      result_.notes.emplace_back(
          "This class is too small to show a set text, so a short match between two students may "
          "be lines that both took from one. If you set a text, give it as `readings`.");
    }
    return absl::OkStatus();
  }

  // It takes about 15 essays for three to have the same lines of a set text often enough to tell.
  bool MayHideSetText() const {
    constexpr size_t kLeastToShowIt = 15;
    if (readings_read_ > 0 || submissions_.size() >= kLeastToShowIt) return false;
    const auto is_short = [&](const SourceMatch& match) {
      const auto is_long = [&](const MatchedPassage& passage) {
        return static_cast<float>(passage.counted_words) >= options_.model.scoring.long_words;
      };
      return match.text < submissions_.size() && match.counted_words > 0 &&
             std::ranges::none_of(match.passages, is_long);
    };
    return std::ranges::any_of(result_.submissions, [&](const Submission& submission) {
      return std::ranges::any_of(submission.sources, is_short);
    });
  }

  // Moves the outside texts that are named into the result, and renumbers them.
  void KeepMatchedTexts() {
    std::vector<uint32_t> places(outside_.size());
    for (Submission& submission : result_.submissions) {
      for (SourceMatch& match : submission.sources) {
        if (match.text < submissions_.size()) continue;
        const size_t outside = match.text - submissions_.size();
        if (places[outside] == 0) {
          places[outside] = static_cast<uint32_t>(result_.texts.size());
          result_.texts.push_back(std::move(outside_[outside].text));
        }
        match.text = places[outside];
      }
    }
  }

  void SuggestTemplate() {
    constexpr size_t kLeastMembers = 3;
    if (result_.groups.empty()) return;
    const size_t members = result_.groups.front().members.size();
    if (members < kLeastMembers || 2 * members <= submissions_.size()) return;
    result_.notes.push_back(fmt::format(
        "{} of the {} files are linked by shared text. If you handed that text out, give it as "
        "`template` so that it is left out of the scores.",
        members, submissions_.size()));
  }

  void ListSettings() {
    const auto paths = [&](const char* name, const std::vector<std::string>& list,
                           std::string_view more = "") {
      const bool given = !list.empty() && !list.front().empty();
      const std::string value = fmt::format("{}{}", fmt::join(list, ", "), more);
      result_.settings.push_back({name, given ? EscapeName(value) : "none", given});
    };
    const auto documents = [](uint64_t count) {
      return fmt::format(" ({} document{})", count, count == 1 ? "" : "s");
    };
    result_.settings.push_back({"Compared with each other", options_.no_peers ? "no" : "yes"});
    paths("Sources", Names(options_.sources), documents(sources_read_));
    paths("Index", {options_.index}, documents(index_ ? index_->documents() : 0));
    paths("Template", Names(options_.templates));
    paths("Readings", Names(options_.readings), documents(readings_read_));
    if (options_.meaning.on)
      result_.settings.push_back({"Meaning", EscapeName(options_.meaning.model.Get()->name())});
    if (options_.own_work) result_.settings.push_back({"Own earlier work", "counted"});
    paths("Roster", {RosterInput(options_.authors).value_or(Input()).name});
    if (options_.authors.folder_per_student) result_.settings.push_back({"Authors", "by folder"});
    if (!options_.label.empty()) result_.settings.push_back({"Label", options_.label});
    result_.settings.push_back(
        {"Shingles", fmt::format("{} {}{}", text_.chars > 0 ? text_.chars : text_.shingle,
                                 text_.chars > 0 ? "characters" : "words",
                                 text_.symbols ? ", with symbols" : "")});
  }

  const InputOptions& input_;
  const CheckOptions& options_;
  Workers& workers_;
  Observer& observer_;

  TextOptions text_;
  std::unique_ptr<Snapshot> index_;
  TemplateText template_;
  std::vector<std::string> template_texts_;
  std::vector<std::string> template_authors_;
  std::vector<PreparedSubmission> submissions_;
  std::vector<OutsideText> outside_;
  uint64_t sources_read_ = 0;
  uint64_t readings_read_ = 0;
  CheckResult result_;
};

}  // namespace

absl::Status Validate(const CheckOptions& options) {
  if (options.add && (options.index.empty() || options.label.empty())) {
    return BadRequest(
        "`add` needs an `index` to add to and a `label` for the class, such as 2026.");
  }
  if (options.replace && !options.add) return BadRequest("`replace` applies only with `add`.");
  if (options.no_peers && options.index.empty() && options.sources.empty() &&
      options.readings.empty()) {
    return BadRequest(
        "with `no_peers` there is nothing to check against. Give `index` or `sources`.");
  }
  return ValidateLabel(options.label);
}

absl::StatusOr<CheckResult> Check(std::span<const Input> inputs, const InputOptions& input,
                                  const CheckOptions& options, Workers& workers,
                                  Observer& observer) {
  NK_RETURN_IF_ERROR(Validate(options));
  return Checker(input, options, workers, observer).Run(inputs);
}

absl::Status AddToIndex(const CheckOptions& options, Workers& workers, Observer& observer,
                        CheckResult& result) {
  IndexOptions request = RequestFor(result.text_options);
  if (options.meaning.on) request.meaning = true;
  request.model = options.meaning.model;
  request.cache = options.meaning.cache;
  NK_ASSIGN_OR_RETURN(const auto indexer,
                      Indexer::Open({options.index}, request, options.replace, workers, observer));
  std::vector<std::string> authors(result.submissions.size());
  std::vector<NewDocument> documents;
  for (size_t i = 0; i < result.submissions.size(); ++i) {
    if (result.submissions[i].status == ReadStatus::kUnread) continue;
    authors[i] = EncodeAuthor(result.submissions[i].author);
    documents.push_back({.label = options.label,
                         .id = result.texts[i].id,
                         .author = authors[i],
                         .text = result.texts[i].text,
                         .file_hash = result.texts[i].file_hash,
                         .partial = result.submissions[i].status == ReadStatus::kPartial});
  }
  NK_RETURN_IF_ERROR(indexer->Add(documents));
  NK_RETURN_IF_ERROR(indexer->Finish());
  const IndexCounts& counts = indexer->counts();
  result.notes.push_back(
      fmt::format("Under the label {} in the index: {} added, {} replaced, {} there already.",
                  options.label, counts.added, counts.replaced, counts.unchanged));
  return absl::OkStatus();
}

}  // namespace nearkin
