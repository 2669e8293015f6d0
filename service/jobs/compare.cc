#include "service/jobs/compare.h"

#include <optional>

#include "indexer/input/reader.h"
#include "query/essays/meaning/two_texts.h"
#include "service/field_groups.h"
#include "service/jobs/model.h"

namespace nearkin {
namespace {

struct FilePair {
  std::string a;
  std::string b;
};

struct OneText {
  std::string id;
  std::string text;
  absl::Status problem;  // If only part could be read.
  std::vector<Span> recognized;
  bool false_layer = false;
};

absl::StatusOr<OneText> ReadOne(std::string_view path, std::span<const Input> inputs,
                                const InputOptions& options) {
  std::optional<OneText> found;
  NK_RETURN_IF_ERROR(ForEachDocument(inputs, options, [&](const Document& document) {
    if (found)
      return BadRequest("{}: holds more than one document. Use `nearkin check` for several.", path);
    if (!document.readable()) return document.problem;
    found = {std::string(document.id), std::string(document.text), document.problem};
    if (document.layout != nullptr) {
      found->recognized = document.layout->recognized;
      found->false_layer = !document.layout->false_layers.empty();
    }
    return absl::OkStatus();
  }));
  if (!found) return BadInput("{}: holds no document. Name a file with text in it.", path);
  return *std::move(found);
}

absl::StatusOr<OneText> ReadOne(const std::string& path, const InputOptions& options) {
  NK_ASSIGN_OR_RETURN(const std::vector<Input> inputs, ListInputs({path}));
  return ReadOne(path, inputs, options);
}

void NoteOcr(const OneText& text, Observer& observer) {
  if (text.false_layer) {
    observer.Note(fmt::format(
        "{}: its text layer differs from its pages, which were read as they look.", text.id));
  } else if (!text.recognized.empty()) {
    observer.Note(fmt::format("{}: has text from OCR, which can misread a word.", text.id));
  }
}

// A file with two tab-separated paths a line.
absl::StatusOr<std::vector<FilePair>> ReadPairList(const std::string& path) {
  NK_ASSIGN_OR_RETURN(const OneText list, ReadOne(path, {.format = InputFormat::kText}));
  std::vector<FilePair> pairs;
  std::string_view rest = list.text;
  for (size_t number = 1; !rest.empty(); ++number) {
    std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
    rest.remove_prefix(line.size());
    rest.remove_prefix(rest.starts_with("\r\n") ? 2 : !rest.empty());
    line = line.substr(0, line.find_last_not_of(" \t") + 1);
    if (line.empty()) continue;
    const size_t tab = line.find('\t');
    if (tab == 0 || tab == line.npos || tab != line.rfind('\t')) {
      return BadRequest("{}:{}: expected two paths with a tab between them.", path, number);
    }
    pairs.push_back({std::string(line.substr(0, tab)), std::string(line.substr(tab + 1))});
  }
  return pairs;
}

absl::StatusOr<std::vector<FilePair>> ListPairs(const CompareRequest& request) {
  if (request.in_memory) return std::vector<FilePair>(1);
  if (request.pairs.empty() ? request.b.empty() : !request.a.empty())
    return BadRequest("name two files, or give `pairs`.");
  if (!request.pairs.empty()) return ReadPairList(request.pairs);
  NK_RETURN_IF_ERROR(ListInputs({request.a, request.b}).status());
  return std::vector<FilePair>{{request.a, request.b}};
}

}  // namespace

void CompareRequest::Declare(Fields& fields) {
  fields.Path("a", &a, "A file").Argument("A");
  fields.Path("b", &b, "The file that it may have drawn on").Argument("B");
  fields.Path("pairs", &pairs, "Compare the two tab-separated paths on each line of this file")
      .ValueName("FILE");
  DeclareShingles(fields, &options.text);
  DeclareWeights(fields, &options.weights);
  DeclareMeaning(fields, &meaning);
  DeclareReading(fields, &input);
  fields.Add("no_ocr", &no_ocr, "Leave scans unread. By default OCR reads them, if installed")
      .Excludes("ocr_language");
}

absl::Status RunJob(const CompareRequest& request, const JobContext& context,
                    Sink<ComparedPair> take) {
  NK_ASSIGN_OR_RETURN(const std::vector<FilePair> pairs, ListPairs(request));
  if (request.meaning.on) NK_RETURN_IF_ERROR(request.meaning.model.Get().status());
  DocumentSource reading = {.options = request.input};
  reading.options.ocr &= !request.no_ocr;
  const InputOptions input = reading.OptionsIn(context);
  struct Slot {
    const FilePair* pair = nullptr;
    absl::StatusOr<OneText> a, b;
    std::optional<Comparer> comparer;
    Comparison comparison;
  };
  std::vector<Slot> slots(context.workers.slots());
  size_t next = 0;
  context.observer.Begin("comparing", pairs.size(), Observer::Unit::kItems);
  return context.workers.Pipeline(
      [&](int slot) -> absl::StatusOr<bool> {
        if (next == pairs.size()) return false;
        slots[slot].pair = &pairs[next++];
        return true;
      },
      [&](int slot) {
        auto& [pair, a, b, comparer, comparison] = slots[slot];
        const auto& given = request.in_memory;
        a = given ? ReadOne(given->first.name, {&given->first, 1}, input) : ReadOne(pair->a, input);
        b = given ? ReadOne(given->second.name, {&given->second, 1}, input)
                  : ReadOne(pair->b, input);
        if (!a.ok() || !b.ok()) return absl::OkStatus();
        if (!comparer) comparer.emplace(request.options);
        comparison = comparer->Compare(a->text, b->text);
        return absl::OkStatus();
      },
      [&](int slot) {
        auto& [pair, a, b, comparer, comparison] = slots[slot];
        NK_RETURN_IF_ERROR(context.workers.CheckInterrupt());
        for (const absl::StatusOr<OneText>* side : {&a, &b}) {
          if (side->ok()) NoteOcr(**side, context.observer);
          const absl::Status problem = side->ok() ? (*side)->problem : side->status();
          if (!problem.ok()) context.observer.Problem(problem);
        }
        context.observer.Advance(1);
        if (!a.ok() || !b.ok()) return absl::OkStatus();
        const ComparedPair compared = {{a->id, a->text, a->recognized},
                                       {b->id, b->text, b->recognized},
                                       comparison,
                                       *comparer};
        if (request.meaning.on) {
          std::vector<std::string> notes;
          NK_RETURN_IF_ERROR(CompareByMeaning(compared.a, compared.b, request.options.text,
                                              request.meaning, context.workers, comparison, notes));
          for (const std::string& note : notes) context.observer.Note(note);
        }
        return take(compared);
      });
}

void WriteJson(const ComparedPair& pair, JsonWriter& json) {
  WriteJson(pair.a, pair.b, pair.comparison, json);
  json.EndLine();
}

}  // namespace nearkin
