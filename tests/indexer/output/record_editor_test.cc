#include "indexer/output/record_editor.h"

#include "indexer/input/reader.h"
#include "indexer/input/records/table_cell.h"
#include "indexer/input/streams/memory.h"
#include "tests/support/testing.h"

namespace nearkin {
namespace {

using Fields = std::vector<FieldValue>;
using enum FieldValue::Kind;

std::string SetInAll(const std::string& name, std::string bytes, const Fields& fields,
                     const InputOptions& options = {}) {
  const Input input = BytesAsInput(name, std::move(bytes));
  BlockReader reader({&input, 1}, options);
  Buffer<char> out;
  for (Block block; Must(reader.Next(block));) {
    RecordEditor editor(*block.records(), fields, out);
    for (size_t i = 0; i < block.size(); ++i) EXPECT_OK(editor.Set(i, fields));
    editor.Finish();
  }
  return std::string(View(out));
}

TEST(RecordEditor, ReplacesAMemberInPlaceAndAddsTheOthers) {
  EXPECT_EQ(SetInAll("a.jsonl",
                     R"({"x": {"g": 1}, "g" : [1, "]"] , "text": "\"g\": \\"} )"
                     "\r\n",
                     {{"g", "a\"b"}, {"d", "true", kLiteral}}),
            R"({"x": {"g": 1}, "g" : "a\"b" , "text": "\"g\": \\","d":true} )"
            "\r\n");
  EXPECT_EQ(SetInAll("a.jsonl", R"({"m": {"t": "old", "n": 1.50}})", {{"m.t", "new\n"}},
                     {.text_fields = {"m.t"}}),
            R"({"m": {"t": "new\n", "n": 1.50}})");
}

TEST(RecordEditor, ReplacesACellInPlaceAndAddsColumns) {
  EXPECT_EQ(SetInAll("a.csv", "id,text,g,note\n1,\"a\nb\",\"x,y\",n\n2,c\n3,d,,,,\n",
                     {{"g", "G"}, {"text", "p,q"}, {"d", "D"}}),
            "id,text,g,note,d\n1,\"p,q\",G,n,D\n2,\"p,q\",G,,D\n3,\"p,q\",G,,D,,\n");
  EXPECT_EQ(SetInAll("a.csv", "text\nyes, caf\xE9\n", {{"g", "é"}}),
            "text,g\n\"yes, caf\xE9\",\xE9\n");
}

TEST(RecordEditor, SettingTwiceEqualsSettingOnceInAnyEncoding) {
  const Fields first = {{"g", "表,\"1"}, {"d", "true", kLiteral}};
  const Fields second = {{"g", "2"}, {"d", "false", kLiteral}};
  // In Shift JIS, the second byte of 表 is a backslash.
  for (const std::string encoding : {"UTF-8", "UTF-16LE", "UTF-32BE", "Shift_JIS"}) {
    for (const auto& [name, text] : {std::pair("a.jsonl", "{\"text\": \"表\"}\r\n"),
                                     std::pair("a.csv", "id;text\r\n1;\"表;\"\r\n")}) {
      const auto set = [&, name = name](const std::string& bytes, const Fields& fields) {
        return SetInAll(name, bytes, fields, {.encoding = encoding});
      };
      const std::string bytes = Encode(text, encoding);
      EXPECT_EQ(set(set(bytes, first), second), Encode(SetInAll(name, text, second), encoding));
    }
  }
}

TEST(RecordEditor, AnIdChangesOnlyIfASpreadsheetWouldRunIt) {
  const auto cell = [](std::string_view id) {
    return SetInAll("a.csv", "text\nx", {{"g", id, kId}}).substr(9);
  };
  for (const char* id : {"-42", "+1555", "@name", "-a_b", "+Zm/w==", "f(x)"})
    EXPECT_EQ(cell(id), id);
  for (const std::string id : {"=A1", "@SUM(A1)", "-2+cmd|x!A0", " =1"})
    EXPECT_EQ(cell(id), "'" + id);
}

TEST(TableCell, ACellForPeopleBeginsNoFormulaWhateverTheSeparator) {
  EXPECT_EQ(SpreadsheetCell("-a; =\"b\"\n"), R"("'-a; '=""b"" ")");
}

}  // namespace
}  // namespace nearkin
