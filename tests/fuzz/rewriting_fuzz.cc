// The readers of field paths, JSON arrays, WARC with its HTTP messages, xz and bzip2, and the
// editor that writes records back. In each, the first byte chooses the options.

#include "indexer/input/reader.h"
#include "indexer/input/streams/memory.h"
#include "indexer/input/streams/source.h"
#include "indexer/output/record_editor.h"
#include "tests/fuzz/fuzz.h"

namespace nearkin {
namespace {

// Cuts the first character out of each text and adds a field. Counts the readable records.
std::string Rewrite(const std::string& name, std::string bytes, const InputOptions& options,
                    size_t& readable) {
  constexpr AddedField kAdded[] = {{"added", AddedField::Kind::kInteger}};
  const Input input = BytesAsInput(name, std::move(bytes));
  BlockReader reader({&input, 1}, options);
  Buffer<char> out;
  for (Block block; reader.Next(block).value_or(false) && block.records() != nullptr;) {
    RecordEditor editor(*block.records(), options, kAdded, /*follows=*/false, out);
    for (size_t i = 0; i < block.size(); ++i) {
      const Document& document = block.Parse(i);
      Require(IsUtf8(document.id) && IsUtf8(document.text) && IsUtf8(document.fields),
              "ids, texts and fields are UTF-8");
      Require(document.parts.empty() || document.parts.back().span.end == document.text.size(),
              "the parts make up the text");
      if (!document.readable()) continue;
      ++readable;
      RecordChange change = {.values = {"1"}};
      uint32_t end = 1;
      while (end < document.text.size() && (document.text[end] & 0xC0) == 0x80) ++end;
      if (document.editable && !document.text.empty()) change.cuts = {{{0, end}}};
      editor.Change(i, document, change);
    }
    editor.Finish();
  }
  return std::string(View(out));
}

// `start` makes most inputs reach the reader that is meant.
void RewriteTwice(const std::string& name, std::string_view start, std::string_view bytes) {
  const unsigned choice = TakeByte(bytes);
  InputOptions options = {.vector_field = choice & 2 ? "v" : "", .other_fields = (choice & 4) != 0};
  if (choice & 1) options.text_fields = {"m[].c", "m[].c[].text", "a.b[-1]", "text"};
  if (choice & 8) options.text_fields = {"m[?role!=tool].c", "a.b[1:-1]", "text"};
  size_t before = 0, after = 0;
  Rewrite(name, Rewrite(name, std::string(start).append(bytes), options, before), options, after);
  Require(after >= before, "a record that was read can be read after it is changed");
}

const FuzzTarget kFields("json_fields", [](std::string_view bytes) {
  RewriteTwice("a.jsonl", "{\"text\":\"\",\"v\":[1]}\n", bytes);
});
// The first line is the path.
const FuzzTarget kPaths("field_paths", [](std::string_view bytes) {
  const std::string_view path = bytes.substr(0, bytes.find('\n'));
  if (!IsUtf8(path)) return;
  size_t readable = 0;
  Rewrite("a.jsonl", std::string(bytes.substr(path.size())), {.text_fields = {std::string(path)}},
          readable);
});
const FuzzTarget kArray("json_array", [](std::string_view bytes) {
  RewriteTwice("a.json", "[{\"text\":\"\",\"v\":[1]}", bytes);
});
const FuzzTarget kWarc("warc", [](std::string_view bytes) {
  RewriteTwice("a.warc", "WARC/1.0\r\n", bytes);
});

const FuzzTarget kCompression("compression", [](std::string_view bytes) {
  const Compression compression = TakeByte(bytes) & 1 ? Compression::kXz : Compression::kBzip2;
  Source::Decompress(Source::Of(bytes))->Peek(1 << 20);
  Buffer<char> stored, read;
  Compressor().Append(compression, bytes, stored);
  Require(Source::Decompress(Source::Of(View(stored)))->ReadAll(read).ok() && View(read) == bytes,
          "what is compressed comes back");
});

}  // namespace
}  // namespace nearkin
