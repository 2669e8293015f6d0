// What the options that name fields find in a record.
#include <fmt/ranges.h>

#include "indexer/input/reader.h"
#include "indexer/input/records/json_array.h"
#include "indexer/input/records/warc.h"
#include "indexer/input/streams/memory.h"
#include "tests/support/testing.h"

namespace nearkin {
namespace {

// `part` of the one document, or else why there is none.
std::string Read(const std::string& name, std::string bytes, const InputOptions& options,
                 absl::FunctionRef<std::string(const Document&)> part) {
  const Input input = BytesAsInput(name, std::move(bytes));
  BlockReader reader({&input, 1}, options);
  Block block;
  if (const absl::Status status = reader.Next(block).status(); !status.ok())
    return std::string(Message(status));
  const Document& document = block.Parse(0);
  return document.readable() ? part(document) : std::string(Message(document.problem));
}

std::string TextAt(std::vector<std::string> paths, std::string json) {
  const InputOptions options = {.text_fields = std::move(paths)};
  const auto text = [](const Document& document) { return std::string(document.text); };
  const std::string fast = Read("a.jsonl", json, options, text);
  // simdjson refuses NaN, so the other reader takes the record.
  json.insert(json.size() - 1, R"(, "z": NaN)");
  const std::string slow = Read("a.jsonl", json, options, text);
  EXPECT_TRUE(fast.starts_with("a.jsonl") || fast == slow) << fast << " and " << slow;
  return fast;
}

bool Holds(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

TEST(TextFields, PathsReachIntoObjectsAndArrays) {
  const std::string json = R"({"q": "Q", "a.b": "dot", "n": 1.50, "c": ["x", null, "", "y", "z"],)"
                           R"( "m": [{"t": ["1", "2"]}, {}, {"t": []}, {"T": ["3"]}]})";
  EXPECT_EQ(TextAt({"c[]", "q"}, json), "x\n\ny\n\nz\n\nQ");
  EXPECT_EQ(TextAt({"c[0]", "c[-1]", "c[9]"}, json), "x\n\nz");
  EXPECT_EQ(TextAt({"m[].t[]"}, json), "1\n\n2\n\n3");
  EXPECT_EQ(TextAt({"a.b", "n", "absent"}, json), "dot\n\n1.50");
}

TEST(TextFields, ARangeIsASliceOfPython) {
  const std::string json = R"({"q": "Q", "c": ["a", "b", "c"]})";
  const std::pair<std::string, std::string> cases[] = {
      {"1:", "bc"},    {":-1", "ab"}, {"-2:", "bc"}, {"1:2", "b"}, {":", "abc"},
      {"-9:9", "abc"}, {"2:1", ""},   {":0", ""},    {"-2", "b"},  {"-4", ""}};
  for (const auto& [range, letters] : cases) {
    std::string text = TextAt({"q", fmt::format("c[{}]", range)}, json);
    std::erase(text, '\n');
    EXPECT_EQ(text, "Q" + letters) << range;
  }
}

TEST(TextFields, AFilterChoosesTurnsInEachWayOfSpellingIt) {
  const std::string json =
      R"({"m": [{"role": "System", "c": "s"}, {"role": "us\u0065r", "c": "u"}, {"c": "none"},)"
      R"( {"role": 1, "by": {"name": "a b"}, "c": "n"}, null]})";
  for (const char* filter :
       {"role==user", "role == 'user'", "(@.role==\"user\")", "@.role==`user`"})
    EXPECT_EQ(TextAt({fmt::format("m[?{}].c", filter)}, json), "u") << filter;
  EXPECT_EQ(TextAt({"m[?role!=system].c"}, json), "u\n\nnone\n\nn");
  EXPECT_EQ(TextAt({"m[?by.name=='a b'].c"}, json), "n");
  EXPECT_TRUE(Holds(TextAt({"m[?role==tool].c"}, json), "null or not text"));
  for (const char* step : {"?role", "?role=user", "?role=='user' || role=='tool'", "?role=='",
                           "?role==user||role==tool", "?==user", "0:2:1", "first"})
    EXPECT_TRUE(Holds(TextAt({fmt::format("m[{}].c", step)}, json), "[?role==user]")) << step;
}

TEST(TextFields, TheAdviceHasFieldsThatTheFirstRecordLeavesEmpty) {
  const auto text = [](const Document& document) { return std::string(document.text); };
  const std::string json = R"({"a": "1 2 3 4", "b": "", "by": "A B"})"
                           "\n"
                           R"({"a": "1 2 3 4", "b": "1 2 3 4", "by": "A B C"})";
  for (const std::string& message :
       {Read("a.jsonl", json, {}, text),
        Read("a.csv", "a,b,by\n1 2 3 4,,A B\n1 2 3 4,1 2 3 4,A B C\n", {}, text)})
    EXPECT_TRUE(Holds(message, "Give `text_field=a` `text_field=b`,")) << message;
}

TEST(TextFields, TheQuickReaderAgreesWithTheGeneralOne) {
  const std::string members[] = {R"("text": "t")", R"("text": 1.0)", R"("TEXT": "u")",
                                 R"("id": "i")",   R"("id": -7)",    R"("id": 1.0)",
                                 R"("id": null)",  R"("ID": "j")",   R"("": "e")"};
  const auto both = [](const Document& document) {
    return fmt::format("{} {} {}", document.id, document.text, document.present);
  };
  for (const std::string& first : members) {
    for (const std::string& last : members) {
      const std::string json = fmt::format(R"({{{}, "text": "v", {}}})", first, last);
      // With an extra field, the general reader takes it.
      EXPECT_EQ(Read("a.jsonl", json, {}, both), Read("a.jsonl", json, {.extra_field = "x"}, both));
    }
  }
}

TEST(TextFields, AValueOfAnotherKindIsNeverPassedOverInSilence) {
  const std::string json = R"({"m": [{"c": "plain"}, {"c": [{"text": "block"}]}]})";
  EXPECT_TRUE(Holds(TextAt({"m[].c"}, json), "Give `text_field=m[].c[].text`"));
  EXPECT_EQ(TextAt({"m[].c", "m[].c[].text"}, json), "plain\n\nblock");
}

TEST(TextFields, TheMessageShowsTheOptionToGive) {
  const std::string chat = R"({"id": "c1", "messages": [{"role": "user", "content": "a b c d"}]})";
  EXPECT_TRUE(Holds(TextAt({"text"}, chat), "Give `text_field=messages[].content`,"));
  EXPECT_TRUE(
      Holds(TextAt({"messages"}, chat), "is a list. Give `text_field=messages[].content`."));
  EXPECT_TRUE(Holds(TextAt({"text"}, R"({"in": "a b c d", "url": "u", "out": "e f g h"})"),
                    "Give `text_field=in` `text_field=out`"));
}

TEST(JsonRecords, AFaultInAStringIsNamedByItsByte) {
  const auto text = [](const Document& document) { return std::string(document.text); };
  const auto read = [&](std::string_view rest) {
    return Read("a.jsonl", fmt::format(R"({{"a": "\ud800\\\"\/", "text": "{})", rest), {}, text);
  };
  EXPECT_EQ(read(R"(\u00e9\t"})"), "é\t");
  for (const char* rest : {R"(\x"})", R"(\u00e"})", R"(\u"})", "\t\"}"})
    EXPECT_TRUE(Holds(read(rest), "not valid JSON at byte 32")) << read(rest);
  for (const char* rest : {"", "}", R"(\"})", "\"", "\"} \"\""})
    EXPECT_TRUE(Holds(read(rest), "not valid JSON")) << rest;
}

TEST(VectorField, TakesOnlyWhatCanBeCompared) {
  const InputOptions options = {.vector_field = "e.v", .dimensions = 2};
  const auto numbers = [](const Document& document) {
    return fmt::to_string(fmt::join(document.vector, " "));
  };
  const auto read = [&](std::string_view vector) {
    return Read("a.jsonl", fmt::format(R"({{"e": {{"v": {}}}}})", vector), options, numbers);
  };
  EXPECT_EQ(read("[1, -2.5e-1]"), "1 -0.25");
  EXPECT_EQ(read(R"("[1 2]")"), "1 2");
  EXPECT_EQ(Read("a.csv", "id,e.v\n1,\"[3, 4]\"\n", options, numbers), "3 4");
  EXPECT_TRUE(Holds(read("[1, 2, 3]"), "has 3 numbers, and not 2"));
  EXPECT_TRUE(Holds(read("[0, 0]"), "all zeros"));
  for (const char* bad : {"[1, NaN]", "[1, 1e99]"})
    EXPECT_TRUE(Holds(read(bad), "NaN or too large"));
  for (const char* bad : {"null", "[]", "7", R"([1, "2"])", "[[1], [2]]"})
    EXPECT_TRUE(Holds(read(bad), "not a list of numbers")) << bad;
}

TEST(OtherFields, AreValidJsonWithNumbersAsTheyWereSpelled) {
  const auto fields = [](const Document& document) { return std::string(document.fields); };
  const std::string json = R"({"id": 1, "n": 1.10, "text": "t", "m": {"a": [NaN, "\ud800\n"]}})";
  EXPECT_EQ(Read("a.jsonl", json, {.other_fields = true}, fields),
            "{\"n\":1.10,\"m\":{\"a\":[null,\"\uFFFD\\n\"]}}");
  EXPECT_EQ(Read("a.jsonl", json, {.other_fields = true, .only_fields = {"n"}}, fields),
            R"({"n":1.10})");
  EXPECT_EQ(Read("a.csv", "url,text\nu,t\n", {.other_fields = true}, fields), R"({"url":"u"})");
}

TEST(JsonArray, OfStringsIsRefusedWithTheCommandThatConvertsIt) {
  const auto text = [](const Document& document) { return std::string(document.text); };
  for (const char* json : {R"(["one", "two"])", "[\n \"one\"\n]", "[ \"one\",\n\"two\"]"})
    EXPECT_TRUE(Holds(Read("a.json", json, {}, text), "jq -c '.[] | {text: .}'")) << json;
}

TEST(JsonArray, IsRefusedWhereACharacterCanHoldABackslash) {
  const auto text = [](const Document& document) { return std::string(document.text); };
  EXPECT_EQ(Read("a.json", "[{\"text\": \"\xFF\"}]", {.encoding = "windows-1251"}, text), "я");
  EXPECT_TRUE(Holds(Read("a.json", "[{\"text\": \"\x95\\\"}]", {.encoding = "Shift_JIS"}, text),
                    "iconv -f Shift_JIS"));
}

// Where the scanner finds ends, when it is shown `step` more bytes at a time.
template <typename Scanner>
std::vector<size_t> Ends(std::string_view text, size_t step) {
  Scanner scanner;
  std::vector<size_t> ends;
  for (size_t at = 0, shown = 0; shown < text.size();) {
    shown += step;
    while (scanner.Scan(text.substr(0, shown), at)) ends.push_back(at);
  }
  return ends;
}

TEST(Scanners, FindTheSameEndsHoweverTheTextArrives) {
  const std::string array = R"([{"a": "\\\"}\\"}, 12 , "]", [[]]])";
  const std::string record = "WARC/1.0\r\nContent-Length: 12\r\n\r\nWARC/1.0\r\n\r\n\r\n\r\n";
  for (size_t step = 1; step < 50; ++step) {
    EXPECT_EQ(Ends<ArrayScanner>(array, step), (std::vector<size_t>{17, 22, 27, 33, 34}));
    EXPECT_EQ(Ends<WarcScanner>(record + record + record, step),
              (std::vector{record.size(), 2 * record.size()}));
  }
}

}  // namespace
}  // namespace nearkin
