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
  fields.Add("text_field", &options->text_fields[0], "The field of a record that holds its text")
      .ValueName("NAME");
  fields.Add("id_field", &options->id_field, "The field of a record that holds its id")
      .ValueName("NAME");
  fields.Add("encoding", &options->encoding, "The encoding of text files, such as windows-1251")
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
