#include "indexer/output/record_editor.h"

#include "core/base/hash.h"
#include "indexer/input/reader.h"
#include "indexer/input/records/table_cell.h"
#include "indexer/input/streams/memory.h"
#include "tests/support/testing.h"

namespace nearkin {
namespace {

using enum AddedField::Kind;

struct Set {
  std::string_view name;
  std::string value;
  AddedField::Kind kind = kId;
};
using Fields = std::vector<Set>;

std::string ChangeAll(const std::string& name, std::string bytes, const InputOptions& options,
                      std::span<const AddedField> added,
                      absl::FunctionRef<RecordChange(const Document&)> change) {
  const Input input = BytesAsInput(name, std::move(bytes));
  BlockReader reader({&input, 1}, options);
  Buffer<char> out;
  for (Block block; Must(reader.Next(block));) {
    RecordEditor editor(*block.records(), options, added, /*follows=*/false, out);
    for (size_t i = 0; i < block.size(); ++i) {
      const Document& document = block.Parse(i);
      EXPECT_OK(document.problem);
      editor.Change(i, document, change(document));
    }
    editor.Finish();
  }
  return std::string(View(out));
}

std::string SetInAll(const std::string& name, std::string bytes, const Fields& fields,
                     const InputOptions& options = {}) {
  std::vector<AddedField> added;
  RecordChange change;
  for (const Set& field : fields) {
    added.push_back({field.name, field.kind});
    change.values.push_back(field.value);
  }
  return ChangeAll(name, std::move(bytes), options, added, [&](const Document&) { return change; });
}

std::string CutInAll(const std::string& name, std::string bytes, std::vector<TextCut> cuts,
                     const InputOptions& options = {}) {
  return ChangeAll(name, std::move(bytes), options, {},
                   [&](const Document&) { return RecordChange{.cuts = cuts}; });
}

TEST(RecordEditor, ReplacesAMemberInPlaceAndAddsTheOthers) {
  EXPECT_EQ(SetInAll("a.jsonl",
                     R"({"x": {"g": 1}, "g" : [1, "]"] , "text": "\"g\": \\"} )"
                     "\r\n",
                     {{"g", "a\"b"}, {"d", "true", kBoolean}}),
            R"({"x": {"g": 1}, "g" : "a\"b" , "text": "\"g\": \\","d":true} )"
            "\r\n");
}

TEST(RecordEditor, ReplacesACellInPlaceAndAddsColumns) {
  EXPECT_EQ(SetInAll("a.csv", "id,text,g,note\n1,\"a\nb\",\"x,y\",n\n2,c\n3,d,,,,\n",
                     {{"g", "G,"}, {"d", "D"}}),
            "id,text,g,note,d\n1,\"a\nb\",\"G,\",n,D\n2,c,\"G,\",,D\n3,d,\"G,\",,D,,\n");
  EXPECT_EQ(SetInAll("a.csv", "text\nyes, caf\xE9\n", {{"g", "é"}}),
            "text,g\n\"yes, caf\xE9\",\xE9\n");
}

TEST(RecordEditor, SettingTwiceEqualsSettingOnceInAnyEncoding) {
  const Fields first = {{"g", "表,\"1"}, {"d", "true", kBoolean}};
  const Fields second = {{"g", "2"}, {"d", "false", kBoolean}};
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
    return SetInAll("a.csv", "text\nx", {{"g", std::string(id)}}).substr(9);
  };
  for (const char* id : {"-42", "+1555", "@name", "-a_b", "+Zm/w==", "f(x)"})
    EXPECT_EQ(cell(id), id);
  for (const std::string id : {"=A1", "@SUM(A1)", "-2+cmd|x!A0", " =1"})
    EXPECT_EQ(cell(id), "'" + id);
}

TEST(RecordEditor, ACutLeavesTheSpellingOfWhatStays) {
  EXPECT_EQ(
      CutInAll("a.jsonl", R"({"n": 1.50, "text": "\u00e9\/ \ud83d\ude00 \"b\""})", {{{4, 8}}}),
      R"({"n": 1.50, "text": "\u00e9\/  \"b\""})");
  EXPECT_EQ(CutInAll("a.csv", "id,text\r\n1, \"a \"\"b\"\" c\"\r\n", {{{0, 2}}}),
            "id,text\r\n1, \"\"\"b\"\" c\"\r\n");
}

TEST(RecordEditor, ACutAcrossPartsTakesEachItsShare) {
  // The text is "one two\n\n7\n\nthree\n\nfour five".
  EXPECT_EQ(CutInAll("a.json",
                     R"([{"m": [{"c": "one two"}, {"c": 7}, {"c": "three"}], "a": "four five"}])",
                     {{{3, 24}, true}}, {.text_fields = {"m[].c", "a"}}),
            R"([{"m": [{"c": "one"}, {"c": 7}, {"c": ""}], "a": "five"}])");
}

TEST(RecordEditor, ACutWetRecordHasItsNewLengthAndDigest) {
  const auto wet = [](std::string_view text, std::string_view digest) {
    return fmt::format(
        "WARC/1.0\r\nWARC-Type: conversion\r\nWARC-Block-Digest: sha1:{}\r\n"
        "Content-Length: {}\r\n\r\n{}\r\n\r\n",
        digest, text.size(), text);
  };
  // SHA-1 of "abc", from FIPS 180, in base 32.
  EXPECT_EQ(CutInAll("a.wet", wet("abc and much more", std::string(32, 'A')), {{{3, 17}}}),
            wet("abc", "VGMT4NSHA2AWVOR6EVYXQUGCNSONBWE5"));
}

TEST(RecordEditor, AnyCutsReadBackAsTheTextLessThem) {
  const std::vector<std::string> letters = {"a", "b", " ", "\n", "\"", "\\", ",", "表", "я"};
  Random random(1);
  for (int round = 0; round < 600; ++round) {
    std::string text = "x", left = "x";
    std::vector<TextCut> cuts;
    for (int i = 0; i < 12; ++i) {
      const std::string& letter = letters[random.Below(letters.size())];
      const auto at = static_cast<uint32_t>(text.size());
      text += letter;
      if (random.Below(3) > 0) {
        left += letter;
        continue;
      }
      cuts.push_back({{at, static_cast<uint32_t>(text.size())}, random.Below(2) == 0});
      if (cuts.back().space) left += ' ';
    }
    const std::string quoted(JsonWriter().Value(text).text());
    const std::pair<std::string, std::string> files[] = {
        {"a.jsonl", fmt::format("{{\"text\": {}}}\n", quoted)},
        {"a.json", fmt::format("[\n {{\"text\": {}}}\n]", quoted)},
        {"a.csv", fmt::format("id,text\n1,{}\n", QuotedCell(text, {}))}};
    const auto& name = files[round % 3].first;
    const auto& content = files[round % 3].second;
    const InputOptions options = {
        .encoding = std::array{"UTF-8", "UTF-16BE", "Shift_JIS", "ISO-2022-JP"}[round % 4]};
    if (options.encoding == "ISO-2022-JP" && name != "a.jsonl") continue;
    if (options.encoding == "Shift_JIS" && name == "a.json") continue;
    const std::string cut = CutInAll(name, Encode(content, options.encoding), cuts, options);
    int records = 0;
    ChangeAll(name, cut, options, {}, [&](const Document& document) {
      EXPECT_EQ(document.text, left) << name << " in " << options.encoding;
      ++records;
      return RecordChange{};
    });
    ASSERT_EQ(records, 1);
  }
}

TEST(TableCell, ACellForPeopleBeginsNoFormulaWhateverTheSeparator) {
  EXPECT_EQ(SpreadsheetCell("-a; =\"b\"\n"), R"("'-a; '=""b"" ")");
}

}  // namespace
}  // namespace nearkin
