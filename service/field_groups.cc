#include "service/field_groups.h"

namespace nearkin {

TextOptions OptionalTextOptions::Or(TextOptions fallback) const {
  if (shingle || chars) {
    fallback.shingle = shingle.value_or(TextOptions().shingle);
    fallback.chars = chars.value_or(0);
  }
  fallback.symbols = symbols.value_or(fallback.symbols);
  return fallback;
}

void DeclareThreads(Fields& fields, int* threads) {
  fields.Add("threads", threads, "Threads at work (default: all); never changes a result")
      .Range(1, 4096);
}

void DeclareReading(Fields& fields, InputOptions* options) {
  fields.Choice<InputFormat>("format", &options->format,
                             {{"auto", InputFormat::kAuto},
                              {"text", InputFormat::kText},
                              {"lines", InputFormat::kLines},
                              {"jsonl", InputFormat::kJsonl},
                              {"csv", InputFormat::kCsv},
                              {"tsv", InputFormat::kTsv}},
                             "How to read the input, whatever its name says");
  Field& text = fields.Add("text_field", &options->text_fields,
                           "A field that holds a record's text, such as 'messages[].content'; "
                           "several are joined");
  // The first that is given takes the place of the default.
  text.ValueName("NAME").set = [options, given = false](const std::string& name) mutable {
    if (!std::exchange(given, true)) options->text_fields.clear();
    if (std::ranges::count(options->text_fields, name) == 0) options->text_fields.push_back(name);
    return absl::OkStatus();
  };
  fields.Add("id_field", &options->id_field, "The field of a record that holds its id")
      .ValueName("NAME");
  fields.Add("encoding", &options->encoding, "The encoding of text files, such as windows-1251")
      .ValueName("NAME");
  fields.Add("ocr", &options->ocr, "Read scans, photographs and pictures of text, with Tesseract");
  fields
      .Add("ocr_language", &options->ocr_languages,
           "A language for OCR, such as deu; may be repeated (default: recognised)")
      .ValueName("NAME");
}

Field& DeclareVectorField(Fields& fields, std::string* name) {
  return fields
      .Add("vector_field", name,
           "The field that holds a record's embedding, to compare by cosine in place of its text")
      .ValueName("NAME");
}

void DeclareIndexFolder(Fields& fields, std::string* path) {
  fields.Path("folder", path, "The index's folder").Argument("INDEX").Required();
}

}  // namespace nearkin
