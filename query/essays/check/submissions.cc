#include "query/essays/check/submissions.h"

#include <absl/container/flat_hash_set.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nettle/sha2.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <optional>

#include "indexer/input/formats/ocr/recognizer.h"
#include "indexer/input/formats/outline.h"
#include "indexer/input/reader.h"
#include "indexer/same_file.h"
#include "query/essays/check/disguises.h"
#include "query/essays/check/set_apart.h"

namespace nearkin {
namespace {

struct Received {
  CheckedText text;
  Submission submission;
  absl::Status problem;
  uint64_t line = 0;
  Layout layout;
};

Received Keep(const Document& document) {
  Received file = {.text = {.id = std::string(document.id), .text = std::string(document.text)},
                   .problem = document.problem,
                   .line = document.line};
  if (!document.raw.empty()) file.text.sha256 = Sha256(document.raw);
  file.text.file_hash = FileHash(document);
  if (document.layout != nullptr) {
    file.text.page_starts = document.layout->page_starts;
    file.text.recognized = document.layout->recognized;
    FlagFalseLayers(*document.layout, file.submission.flags);
    FlagHiddenText(*document.layout, file.submission.flags);
  }
  file.layout = document.layout != nullptr ? *document.layout : LayoutOfPlainText(document.text);
  if (document.state != Document::State::kWhole) {
    file.submission.status = document.readable() ? ReadStatus::kPartial : ReadStatus::kUnread;
  }
  return file;
}

absl::StatusOr<std::vector<Received>> ReadAll(std::span<const Input> inputs, InputOptions input,
                                              Workers& workers, Observer& observer) {
  input.look_at_pictures = true;
  input = WithRecognizer(std::move(input), workers, observer);
  uint64_t bytes = 0;
  for (const Input& one : inputs) bytes += one.size;
  observer.Begin("reading", bytes, Observer::Unit::kBytes);
  std::vector<Received> files;
  std::vector<std::vector<Received>> slots(workers.slots());
  absl::flat_hash_set<std::tuple<std::string, uint64_t, std::string>> seen;
  NK_RETURN_IF_ERROR(ReadBlocks(
      inputs, input, workers, observer,
      [&](Block& block, int slot) {
        for (size_t i = 0; i < block.size(); ++i) slots[slot].push_back(Keep(block.Parse(i)));
        return absl::OkStatus();
      },
      [&](Block&, int slot) {
        for (Received& file : slots[slot]) {
          // A file that is named twice must not match itself.
          if (seen.emplace(PlainPath(file.text.id), file.line, file.text.sha256).second) {
            files.push_back(std::move(file));
          }
        }
        slots[slot].clear();
        return absl::OkStatus();
      }));
  return files;
}

struct Preparer {
  explicit Preparer(const TextOptions& options) : reader(options) {}

  void Prepare(std::string_view text, const TemplateText& template_text, PreparedSubmission& essay,
               Submission& submission) {
    essay.wording = reader.Read(text);
    const Analyzer& analyzer = reader.analyzer();
    essay.shingles.Assign(analyzer.shingles());
    essay.spans = essay.wording.spans;
    FlagDisguisedWords(text, analyzer, essay.layout.recognized, submission.flags);
    for (const Span bytes : essay.layout.recognized)
      submission.recognized_words += essay.wording.WordsIn(bytes).size();
    essay.marks = SetApart(text, essay.wording, essay.layout, template_text, submission);

    std::vector<uint8_t> left_out(essay.marks.size());
    std::vector<uint32_t> kept_as(essay.marks.size());
    for (uint32_t i = 0; i < essay.marks.size(); ++i) {
      left_out[i] = IsLeftOut(essay.marks[i]);
      kept_as[i] = static_cast<uint32_t>(essay.places.size());
      if (!left_out[i]) essay.places.push_back(i);
    }
    essay.wording.Remove(left_out);
    for (const Fingerprint& print : fingerprinter.Loose(analyzer, false)) {
      if (!left_out[print.word]) essay.loose.push_back({print.key, kept_as[print.word]});
    }
    for (const Fingerprint& print : fingerprinter.Exact(analyzer, true)) {
      if (!left_out[print.word]) essay.exact.push_back(print.key);
    }
  }

  WordingReader reader;
  Fingerprinter fingerprinter;
};

}  // namespace

std::string Sha256(std::string_view bytes) {
  sha256_ctx context;
  sha256_init(&context);
  sha256_update(&context, bytes.size(), reinterpret_cast<const uint8_t*>(bytes.data()));
  std::array<uint8_t, SHA256_DIGEST_SIZE> digest;
  sha256_digest(&context, digest.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string PlainPath(std::string_view path) {
  return std::filesystem::path(path).lexically_normal();
}

absl::StatusOr<std::vector<PreparedSubmission>> ReadSubmissions(
    std::span<const Input> inputs, const InputOptions& input, const AuthorOptions& authors,
    Workers& workers, Observer& observer, CheckResult& result) {
  NK_ASSIGN_OR_RETURN(std::vector<Received> files, ReadAll(inputs, input, workers, observer));
  std::vector<NamedFile> named;
  for (const Received& file : files) named.push_back({file.text.id, file.text.text});
  NK_ASSIGN_OR_RETURN(Authorship authorship, FindAuthors(named, authors));
  result.notes = std::move(authorship.notes);

  std::vector<PreparedSubmission> essays;
  for (size_t i = 0; i < files.size(); ++i) {
    Received& file = files[i];
    Attribution& attribution = authorship.files[i];
    if (attribution.role == Attribution::Role::kPaperwork) continue;
    if (attribution.role == Attribution::Role::kNoEssay) {
      file.submission = {.status = ReadStatus::kUnread};
      file.problem = BadInput("{}", attribution.reason);
      file.text.text.clear();
      file.text.recognized.clear();
      file.layout = {};
    } else if (attribution.essay) {
      file.text.text = *std::move(attribution.essay);
      file.text.page_starts.clear();
      file.text.recognized.clear();
      file.layout = LayoutOfPlainText(file.text.text);
      // Their places were in the text as it was.
      for (Flag& flag : file.submission.flags) std::ranges::fill(flag.places, Span{0, 0});
    }
    if (!file.problem.ok()) observer.Problem(file.problem);
    file.submission.reason = Message(file.problem);
    file.text.author = attribution.author.name;
    result.texts.push_back(std::move(file.text));
    result.submissions.push_back(std::move(file.submission));
    essays.push_back({.author = std::move(attribution.author),
                      .party = attribution.party,
                      .layout = std::move(file.layout)});
  }
  return essays;
}

absl::Status PrepareSubmissions(const TextOptions& options, const TemplateText& template_text,
                                std::span<PreparedSubmission> essays, Workers& workers,
                                Observer& observer, CheckResult& result) {
  std::vector<std::optional<Preparer>> preparers(workers.slots());
  NK_RETURN_IF_ERROR(workers.ForEach(essays.size(), [&](size_t i, int slot) {
    if (!preparers[slot]) preparers[slot].emplace(options);
    preparers[slot]->Prepare(result.texts[i].text, template_text, essays[i], result.submissions[i]);
    return absl::OkStatus();
  }));
  for (size_t i = 0; i < essays.size(); ++i) {
    Submission& submission = result.submissions[i];
    if (!essays[i].spans.empty() || submission.status == ReadStatus::kUnread) continue;
    const absl::Status problem =
        BadInput("{}: it holds no words. Ask for the file again.", result.texts[i].id);
    observer.Problem(problem);
    submission.status = ReadStatus::kUnread;
    submission.reason = Message(problem);
    submission.structure = {};
    result.texts[i].text.clear();
    result.texts[i].page_starts.clear();
    result.texts[i].recognized.clear();
    for (Flag& flag : submission.flags) std::ranges::fill(flag.places, Span{0, 0});
  }
  return absl::OkStatus();
}

}  // namespace nearkin
