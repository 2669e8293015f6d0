#include "query/essays/erasure/erased_names.h"

#include "tests/support/testing.h"

namespace nearkin {
namespace {

ErasedNames Names(const std::vector<Author>& erased, const std::vector<Author>& staying = {}) {
  return {erased, staying};
}

TEST(ErasedNames, AreKnownHoweverASystemWritesThem) {
  const ErasedNames names = Names({{.name = "Zoë O'Neil", .number = "004711"}});
  EXPECT_EQ(names.Redact("ONEIL, Zoe; zoe.oneil@x.example; oneilzoe_4711; Zoe; 47110"),
            "[erased]; [erased]@x.example; [erased]_[erased]; Zoe; 47110");
  EXPECT_EQ(Names({{.number = "00731"}}).RedactProse("ID 00731, page 731"),
            "ID [erased], page 731");
  EXPECT_EQ(Names({{.name = "leeanna"}}).Redact("Anna Lee, Lee Anna"), "[erased], [erased]");
  EXPECT_EQ(Names({{.name = "李小龍"}}).Redact("我問了李小龍的同學"), "我問了[erased]的同學");
}

TEST(ErasedNames, LeaveThoseOfOthers) {
  const ErasedNames names =
      Names({{.name = "Ann Lee"}}, {{.name = "Mary Ann Lee"}, {.name = "Ann Wu"}});
  EXPECT_EQ(names.RedactProse("Mary Ann Lee, Ann Wu, Ann and Ann Lee"),
            "Mary Ann Lee, Ann Wu, Ann and [erased]");
  EXPECT_TRUE(names.OnlyTheyAreNamedIn("late/lee_ann essay.docx"));
  for (const char* path :
       {"Mary Ann Lee.docx", "Ann Lee and Ann Wu.docx", "Ann/Lee.docx", "Joann Lee.docx"})
    EXPECT_FALSE(names.OnlyTheyAreNamedIn(path)) << path;
  EXPECT_FALSE(Names({{.name = "Ann"}}).OnlyTheyAreNamedIn("Ann of Green Gables.docx"));
}

TEST(ErasedNames, GoFromProseInPartsUnlessThoseAreEverydayWords) {
  EXPECT_EQ(Names({{.name = "Will Stone"}}).RedactProse("Will ask Stone about the stone."),
            "Will ask [erased] about the stone.");
}

TEST(ErasedNames, FindARostersRowByNameOrElseById) {
  const std::vector<std::vector<std::string>> rows = {{"last", "id", "first"},
                                                      {"Lee", "7", "Ann"},
                                                      {"Lee", "8", "Ann"},
                                                      {"Lee", "9", "Mary Ann"},
                                                      {"Wu", "7", "Bo"}};
  using Flags = std::vector<bool>;
  EXPECT_EQ(Names({{.name = "Ann Lee", .number = "007"}}).FindRows(rows, false),
            (Flags{false, true, false, false, false}));
  EXPECT_EQ(Names({{.name = "Ann Lee"}}).FindRows(rows, false),
            (Flags{false, true, true, false, false}));
  EXPECT_EQ(Names({{.name = "Ann Lee"}}).FindRows(rows, true), Flags(5));
  EXPECT_EQ(Names({{.name = "Ann Lee"}}, {{.name = "Ann Lee"}}).FindRows(rows, false), Flags(5));
}

TEST(ErasedNames, DoNotTakeAFileThatASystemGivesToANamesake) {
  const ErasedNames names = Names({{.name = "leeanna", .ids = {"canvas::1"}}});
  EXPECT_TRUE(
      names.IsOneOfThem({.name = "Anna Lee", .ids = {"moodle:Anna Lee:5"}, .names = {"anna lee"}}));
  EXPECT_FALSE(names.IsOneOfThem(
      {.name = "Anna Lee", .names = {"anna lee"}, .namesakes = {"moodle:Anna Lee:6"}}));
  EXPECT_FALSE(
      names.IsOneOfThem({.name = "leeanna", .ids = {"canvas::2"}, .lasting_ids = {"canvas::2"}}));
}

}  // namespace
}  // namespace nearkin
