#include "indexer/input/file_run.h"

#include "core/text/analyzer.h"
#include "indexer/input/formats/extract_memory.h"
#include "indexer/input/streams/names.h"
#include "indexer/input/streams/source.h"

namespace nearkin {

uint64_t FileRun::held_bytes() const {
  uint64_t bytes = 0;
  for (const WholeFile& file : files) bytes += file.loaded ? file.bytes.size() : file.input->size;
  return bytes;
}

absl::Status FileRun::ExtractFile(const WholeFile& file, const InputOptions& options,
                                  Document& document) {
  if (!file.loaded) {
    NK_RETURN_IF_ERROR(Source::Open(*file.input)->ReadAll(stored_, file.input->size));
  }
  std::string_view bytes = document.raw = View(file.loaded ? file.bytes : stored_);
  if (!file.problem.ok()) return file.problem;
  if (!options.vector_field.empty())
    return BadInput("it is one document, and only records have a vector. Leave it out.");
  if (RecogniseCompression(bytes) != Compression::kNone) {
    NK_RETURN_IF_ERROR(Source::Decompress(Source::Of(bytes))->ReadAll(decompressed_));
    bytes = View(decompressed_);
  }
  const MemoryBudget::Lease lease(*options.budget, MemoryToExtract(bytes));
  NK_RETURN_IF_ERROR(Extract(file.name, bytes, options.encoding, extraction_,
                             {.keep_markup = options.format == InputFormat::kText,
                              .look_at_pictures = options.look_at_pictures,
                              .recognizer = options.recognizer.get()}));
  return extraction_.text.size() > kMaxDocumentBytes ? TooLarge("text") : absl::OkStatus();
}

void FileRun::Parse(size_t i, const InputOptions& options, Document& document) {
  const WholeFile& file = files[i];
  document = {.id = file.name, .state = Document::State::kUnread, .file = file.name};
  document.anonymous = IsStream(*file.input) && file.name == file.input->name;
  extraction_ = {};
  document.problem = file.input->problem;
  if (!document.problem.ok()) return;
  const absl::Status failure = ExtractFile(file, options, document);
  document.problem =
      !file.problem.ok() ? file.problem : At(file.name, failure.ok() ? extraction_.loss : failure);
  if (!failure.ok()) return;
  document.state = extraction_.loss.ok() ? Document::State::kWhole : Document::State::kPartial;
  document.text = extraction_.text;
  if (extraction_.formatted) document.layout = &extraction_.layout;
  // A page read with its markup may name an encoding of its own, which only Extract() finds.
  document.editable = !extraction_.formatted &&
                      (extraction_.storage.empty() ||
                       !(BeginsAsHtml(document.text) || Extension(file.name).find("htm") <= 1));
}

}  // namespace nearkin
