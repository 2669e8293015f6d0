#include <gtest/gtest.h>

#include <set>

#include "service/catalogue.h"
#include "service/request_json.h"
#include "tests/support/testing.h"

namespace nearkin {
namespace {

absl::StatusOr<DedupRequest> Dedup(std::string_view members) {
  return RequestFromJson<DedupRequest>(fmt::format(R"({{"inputs": ["a"], {}}})", members));
}

// A value that the field takes and does not hold.
std::string OtherValue(const Field& field) {
  if (field.name == "keep") return "max:at";
  if (field.type == Field::Type::kSwitch)
    return field.get() == std::vector<std::string>{"true"} ? "false" : "true";
  if (field.type == Field::Type::kNumber) return "0.123456789012345";
  if (field.type != Field::Type::kChoice) return "17";
  return std::string(field.choices[field.shown_default == field.choices[0] ? 1 : 0]);
}

TEST(Fields, EachOfEveryJobSurvivesItsJsonForm) {
  AllJobs::ForEach([]<typename Request> {
    std::set<std::string_view> names;
    for (size_t i = 0; i < Declared<Request>().fields.all().size(); ++i) {
      Declared<Request> job;
      const Field& field = job.fields.all()[i];
      SCOPED_TRACE(fmt::format("{} {}", Request::kName, field.name));
      EXPECT_TRUE(names.insert(field.name).second);
      EXPECT_FALSE(field.help.empty());
      for (const Field& other : job.fields.all()) {
        if (other.required || &other == &field) {
          ASSERT_OK(job.fields.Set(other, OtherValue(other)));
        }
      }
      Declared<Request> again;
      ASSERT_OK(ReadFields(RequestAsJson(job.request), again.fields));
      EXPECT_EQ(again.fields.all()[i].get(), field.get());
      EXPECT_NE(Declared<Request>().fields.all()[i].get(), field.get());
    }
  });
}

TEST(Fields, JsonFillsTheTypedRequest) {
  const DedupRequest request = Must(Dedup(
      R"("memory": "1.5 GiB", "metric": "Cosine", "seed": 18446744073709551615, "index": null,
         "reference": "old", "decontaminate": ["x", "y"], "annotate": true, "dry_run": false)"));
  EXPECT_EQ(request.options.join.memory, uint64_t{3} << 29);
  EXPECT_EQ(request.options.join.measure.metric, Metric::kCosine);
  EXPECT_EQ(request.options.join.seed, UINT64_MAX);
  EXPECT_EQ(request.options.references, std::vector<std::string>{"old"});
  EXPECT_EQ(request.options.benchmarks, (std::vector<std::string>{"x", "y"}));
  EXPECT_TRUE(request.options.annotate);
  EXPECT_FALSE(request.options.dry_run);
}

TEST(Fields, AnErrorNamesItsField) {
  EXPECT_ERROR(Dedup(R"("threshold": "high")"), "`threshold` must be a number");
  EXPECT_ERROR(Dedup(R"("text_field": 7)"), "`text_field` must be a string");
  EXPECT_ERROR(Dedup(R"("annotate": 1)"), "`annotate` must be true or false");
  EXPECT_ERROR(Dedup(R"("shingle": 0)"), "`shingle`: 0 is not a number from 1");
  EXPECT_ERROR(Dedup(R"("shingle": 2.5)"), "`shingle`: 2.5 is not a whole number");
  EXPECT_ERROR(Dedup(R"("seed": -1)"), "`seed`: -1 is not");
  EXPECT_ERROR(Dedup(R"("memory": "4 gallons")"), "`memory`: 4 gallons is not a size");
  EXPECT_ERROR(Dedup(R"("metric": "dice")"), "is not one of jaccard, cosine");
  EXPECT_ERROR(Dedup(R"("chars": 3, "shingle": 3)"), "`chars` excludes `shingle`");
  EXPECT_ERROR(Dedup(R"("r": 3, "r": 4)"), "`r` takes one value");
  EXPECT_ERROR(Dedup(R"("treshold": 1)"), "no option \"treshold\"");
  EXPECT_ERROR(RequestFromJson<DedupRequest>("{}"), "`inputs` is required");
  EXPECT_ERROR(RequestFromJson<DedupRequest>("[]"), "must be a JSON object");
  EXPECT_ERROR(RequestFromJson<DedupRequest>(std::string(100'000, '[')), "not JSON");
}

TEST(Fields, HowAJobRunsIsNoPartOfWhatItAsks) {
  const auto asks = [](std::string_view members) {
    return RequestAsJson(Must(Dedup(members)), Incidentals::kLeaveOut);
  };
  EXPECT_EQ(asks(R"("memory": "1G", "overwrite": true)"), asks(R"("recall": 0.999)"));
  EXPECT_NE(asks(R"("threshold": 0.7)"), asks(R"("threshold": 0.8)"));
}

TEST(Spelling, ChangesFieldsAndNothingElse) {
  const FieldSpeller shout = [](const Field& field, std::optional<std::string_view> value) {
    return fmt::format("<{}:{}>", field.name, value.value_or(""));
  };
  EXPECT_EQ(SpellFields("a`b.txt: give `top` or `metric=cosine`, `odd`, `nearkin list` `", shout),
            "a`b.txt: give <top:> or <metric:cosine>, `odd`, `nearkin list` `");
  EXPECT_EQ(SpellFields("`top`", nullptr), "`top`");
}

}  // namespace
}  // namespace nearkin
