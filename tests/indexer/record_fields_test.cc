#include "indexer/record_fields.h"

#include "storage/index/record.h"
#include "tests/support/testing.h"

namespace nearkin {
namespace {

constexpr std::string_view kFields =
    R"({"lang":"en","year":2021,"big":9007199254740993,"cell":"007","day":"2021-05-01",)"
    R"("tags":["a","b, c"],"site":{"name":"café","rank":1.5},"gone":null,"ok":true,)"
    R"("note":"unknown","turns":[{"role":"user"},{"role":"bot"}],"a.b":1,"empty":""})";

bool Meets(std::string_view stored, const std::vector<std::string>& conditions) {
  return Must(FieldFilter::Parse(conditions)).Passes(stored);
}

TEST(FieldFilter, EachConditionMeansWhatTheManualSays) {
  for (const char* met : {"lang=en",
                          "lang = de, en",
                          "lang==en",
                          "lang!=de",
                          "absent!=de",
                          "year=2021.0",
                          "year>=2021",
                          "year<1e4",
                          "big>9007199254740992",
                          "cell=007",
                          "cell<10",
                          "day>2020",
                          "day<2021-06",
                          "tags=a",
                          R"(tags="b, c")",
                          "tags=b, c",
                          R"(tags=["x","a"])",
                          "site.name=café",
                          "site.rank>1",
                          "site",
                          "!gone",
                          "gone=null",
                          "!absent",
                          "ok=true",
                          "turns.role=bot",
                          "a.b=1",
                          "empty="}) {
    EXPECT_TRUE(Meets(kFields, {met})) << met;
  }
  for (const char* unmet : {"lang=EN", "lang!=en,de", "absent=en", "absent<1", "year>2021",
                            "big=9007199254740992", "cell=7", "note>2020", "tags=c", "tags!=a",
                            "tags=[]", "name=café", "gone", "!lang", "ok>0", "site="}) {
    EXPECT_FALSE(Meets(kFields, {unmet})) << unmet;
  }
  EXPECT_TRUE(Meets(kFields, {"lang=en", "year>2000", "year<2030"}));
  EXPECT_FALSE(Meets(kFields, {"lang=en", "year>2030"}));
  EXPECT_TRUE(Meets("", {"!lang", "lang!=en"}));
  EXPECT_FALSE(Meets("", {"lang"}));
}

TEST(FieldFilter, AConditionThatMeansNothingIsNamed) {
  for (const std::string bad : {"", "=en", "year=>1", "year<>1", "!lang=en", "year>", "lang!en"}) {
    EXPECT_ERROR(FieldFilter::Parse({&bad, 1}), "`where` cannot use \"" + bad);
  }
}

TEST(RecordFields, LongOnesAreCompressedAndComeBackWithEveryOtherExtra) {
  const std::string fields = R"({"html":")" + std::string(5000, 'x') + R"(","lang":"en"})";
  Buffer<char> bytes;
  RecordCodec codec;
  codec.Append({.id = "a", .fields = fields, .vector = "(v", .file_hash = 7, .sentences = "s"},
               "text", bytes);
  EXPECT_LT(bytes.size(), 200);
  const StoredRecord record = StoredRecord::Parse(View(bytes)).value();
  EXPECT_EQ(UnpackFields(record.fields), fields);
  EXPECT_TRUE(Meets(record.fields, {"lang=en"}));
  EXPECT_EQ(std::tuple(record.vector, record.file_hash, record.sentences, codec.Text(record)),
            std::tuple("(v", 7U, "s", "text"));
}

TEST(RecordFields, DeepNestingTakesNoStack) {
  const std::string deep =
      R"({"a":)" + std::string(200'000, '[') + "1" + std::string(200'000, ']') + "}";
  EXPECT_TRUE(IsObjectOnOneLine(deep));
  EXPECT_TRUE(Meets(deep, {"a=1"}));
  for (const char* bad : {"{", "[]", "{}{}", "{\n}", R"({"a":NaN})", "{\"a\":\"\xFF\"}"})
    EXPECT_FALSE(IsObjectOnOneLine(bad)) << bad;
}

}  // namespace
}  // namespace nearkin
