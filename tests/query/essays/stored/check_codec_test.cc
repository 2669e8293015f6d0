#include "query/essays/stored/check_codec.h"

#include "core/base/json_writer.h"
#include "indexer/input/streams/compression.h"
#include "query/essays/check/check_json.h"
#include "query/essays/stored/concealing.h"
#include "tests/support/testing.h"

namespace nearkin {
namespace {

using namespace std::string_view_literals;

// An essay, and a source that has "one two" and "three" too.
CheckResult Example() {
  MatchedPassage passage = {{{0, 13}, {4, 24}, {0, 3}, {1, 5}, PassageKind::kEdited},
                            Standing::kCounted,
                            3,
                            {{{0, 13}}},
                            {{{4, 7}}, {{8, 11}, Standing::kQuoted}, {{19, 24}}}};
  MatchedLead lead = {
      {{{0, 7}, {29, 33}, {0, 2}, {6, 7}, PassageKind::kTranslated}, {{{0, 7}, {29, 33}, 0.75F}}},
      Standing::kOwn};
  Submission essay = {.status = ReadStatus::kPartial,
                      .reason = "a page is missing",
                      .score = 1,
                      .words = {.total = 3, .counted = 3},
                      .stretches = {{{0, 13}}},
                      .meaning = MeaningShare{2, {{0, 7}}},
                      .flags = {{"hidden-text", "Look", {{3, 3}}, {"white"}}},
                      .structure = {{{Structure::Part::Kind::kHeading, {0, 3}}}, {{{4, 7}, true}}},
                      .sources = {{1, 3, 1, 2.5, 0.25, 0.5, {passage}, {lead}, 2}}};
  return {.texts = {{.id = "essay", .author = "Ann", .text = "one two three"},
                    {.origin = Origin::kIndex,
                     .id = "source",
                     .author = "Bo",
                     .text = "own one two secret three own lead own"}},
          .submissions = {essay}};
}

std::string AsJson(const CheckResult& result) {
  JsonWriter json;
  CheckJson(result).Write(0, json);
  return std::string(json.text());
}

std::string Frame(std::string_view plain) {
  Buffer<char> frame;
  Compressor().Append(Compression::kZstd, plain, frame);
  return std::string(View(frame));
}

TEST(StoredCheck, ComesBackAsItWas) {
  EXPECT_EQ(AsJson(Must(DecodeCheck(EncodeCheck(Example())))), AsJson(Example()));
}

TEST(StoredCheck, IsRefusedIfItIsCutShort) {
  const std::string bytes = EncodeCheck(Example());
  for (size_t size = 0; size < bytes.size(); ++size)
    EXPECT_ERROR(DecodeCheck(bytes.substr(0, size)), "damaged");
}

TEST(StoredCheck, MayLackLaterMembersButNotHaveUnknownOnes) {
  // One setting, which has a name alone.
  const CheckResult older = Must(DecodeCheck(Frame("\1\1\1\1\1A"sv)));
  ASSERT_EQ(older.settings.size(), 1);
  EXPECT_EQ(older.settings[0].name, "A");
  EXPECT_EQ(older.text_options, TextOptions{});
  EXPECT_ERROR(DecodeCheck(Frame("\1\1\1\4\1A\0\0\0"sv)), "newer");
  EXPECT_ERROR(DecodeCheck(Frame("\2\0"sv)), "newer");
}

TEST(KeepOnlyShared, LeavesEachMatchPointingAtItsWords) {
  CheckResult result = Example();
  KeepOnlyShared(1, result);
  const std::string& text = result.texts[1].text;
  EXPECT_EQ(text, "one two […] three […] lead");
  EXPECT_EQ(result.texts[1].author + result.texts[1].id, "");
  const auto at = [&](Span span) { return text.substr(span.begin, span.size()); };
  const SourceMatch& match = result.submissions[0].sources[0];
  EXPECT_EQ(at(match.passages[0].b), "one two […] three");
  EXPECT_EQ(at(match.passages[0].b_shared[1].span), "two");
  EXPECT_EQ(at(match.passages[0].b_shared[2].span), "three");
  EXPECT_EQ(at(match.leads[0].sentences[0].b), "lead");
}

}  // namespace
}  // namespace nearkin
