// Also test the target that only some kernels have.
#define HWY_WANT_AVX3_DL

#include "core/text/analyzer.h"

#include <unicode/brkiter.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/uniset.h>

#include <algorithm>
#include <set>

#include "core/base/bytes.h"
#include "core/text/characters.h"
#include "core/text/fingerprints.h"
#include "core/text/utf8.h"
#include "tests/support/targets.h"
#include "tests/support/testing.h"

namespace nearkin {
namespace {

using Words = std::vector<std::string>;

Words WordsOf(Analyzer& analyzer, std::string_view text) {
  analyzer.Analyze(text, Analyzer::Detail::kWords);
  Words words;
  for (size_t i = 0; i < analyzer.words().size(); ++i) words.emplace_back(analyzer.word(i));
  return words;
}

Words WordsOf(std::string_view text, TextOptions options = {}) {
  Analyzer analyzer(options);
  return WordsOf(analyzer, text);
}

std::vector<uint64_t> ShinglesOf(std::string_view text, TextOptions options = {},
                                 Analyzer::Detail detail = Analyzer::Detail::kHashes) {
  Analyzer analyzer(options);
  analyzer.Analyze(text, detail);
  return {analyzer.shingles().begin(), analyzer.shingles().end()};
}

// The word rule with no fast path: split by dictionary, fold the whole text, then classify.
Words ReferenceWords(const icu::UnicodeString& text, bool symbols) {
  UErrorCode error = U_ZERO_ERROR;
  const icu::Normalizer2& folding = *icu::Normalizer2::getNFKCCasefoldInstance(error);
  static const std::unique_ptr<icu::BreakIterator> breaker(
      icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), error));
  static const icu::UnicodeSet kUnicode15(u"[[:age=15.0:][:unassigned:]]", error);
  icu::UnicodeString spaced;
  icu::UnicodeString run;
  for (int at = 0; at <= text.length(); at += U16_LENGTH(text.char32At(at))) {
    const bool known = at < text.length() && kUnicode15.contains(text.char32At(at));
    const UChar32 c = known ? text.char32At(at) : ' ';
    if (folding.normalize(icu::UnicodeString(c), error).isEmpty()) continue;
    if (NeedsDictionary(c)) {
      run += c;
      continue;
    }
    breaker->setText(run);
    for (int begin = 0, end = breaker->next(); end > 0; begin = end, end = breaker->next()) {
      spaced += u" " + run.tempSubStringBetween(begin, end) + u" ";
    }
    run.remove();
    spaced += c;
  }
  const icu::UnicodeString folded = folding.normalize(spaced, error);
  Words words(1);
  for (int at = 0; at < folded.length(); at = folded.moveIndex32(at, 1)) {
    const char32_t c = FoldLookAlike(folded.char32At(at));
    const CharacterRole role = RoleOf(c, symbols);
    if (role != CharacterRole::kLetter) words.emplace_back();
    if (role != CharacterRole::kSeparator)
      icu::UnicodeString(static_cast<UChar32>(c)).toUTF8String(words.back());
    if (role == CharacterRole::kSingleWord) words.emplace_back();
  }
  std::erase(words, "");
  return words;
}

icu::UnicodeString RandomText(Random& random) {
  constexpr std::pair<UChar32, UChar32> kRanges[] = {
      {0, 0x7F},        {'A', 'z'},         {0xA0, 0x24F},    {0x300, 0x36F},   {0x370, 0x58F},
      {0x600, 0x6FF},   {0x900, 0xDFF},     {0xE00, 0xEFF},   {0xF00, 0x109F},  {0x1100, 0x11FF},
      {0x1780, 0x17FF}, {0x1E00, 0x218F},   {0x3000, 0x33FF}, {0x4E00, 0x4EFF}, {0xAC00, 0xAC40},
      {0xFB00, 0xFFEF}, {0x10000, 0x20100}, {0x200E, 0x2028}, {'A', 'z'}};
  icu::UnicodeString text;
  for (uint64_t runs = random.Below(30); runs > 0; --runs) {
    const auto [low, high] = kRanges[random.Below(std::size(kRanges))];
    for (uint64_t left = 1 + random.Below(low < 0x80 ? 90 : 4); left > 0; --left) {
      text += static_cast<UChar32>(low + random.Below(high - low + 1));
    }
  }
  return text;
}

TEST(Analyzer, FollowsTheWordRule) {
  EXPECT_EQ(WordsOf("Don't stop—it’s 1999!"), (Words{"don", "t", "stop", "it", "s", "1999"}));
  EXPECT_EQ(WordsOf("ﬁne STRAßE cafe\u0301 ＡＢ"), (Words{"fine", "strasse", "café", "ab"}));
  EXPECT_EQ(WordsOf("漢字かなabc"), (Words{"漢", "字", "か", "な", "abc"}));
  EXPECT_EQ(WordsOf("ประเทศไทยมี"), (Words{"ประเทศไทย", "มี"}));
  EXPECT_EQ(WordsOf("ze\u200Bro so\u00ADft \u0441\u043E\u0440\u0443 \u0412AN"),
            (Words{"zero", "soft", "copy", "ban"}));
  EXPECT_EQ(WordsOf("bad\xFF\xC3"
                    "byte"),
            (Words{"bad", "byte"}));
  EXPECT_EQ(WordsOf("a+=b→c", {.symbols = true}), (Words{"a", "+", "=", "b", "→", "c"}));
}

TEST(Analyzer, ATypesetMarkPartsWordsWhereverItFallsInAVector) {
  for (UChar32 mark = 0x200F; mark <= 0x2027; ++mark) {
    for (size_t before = 55; before < 68; ++before) {
      for (const std::string& after :
           {std::string("b"), std::string(70, 'b'), std::string("\u0301")}) {
        const auto made = icu::UnicodeString::fromUTF8(std::string(before, 'a')).append(mark) +
                          icu::UnicodeString::fromUTF8(after);
        std::string text;
        made.toUTF8String(text);
        const Words words = ReferenceWords(made, false);
        Analyzer analyzer;
        OnEveryTarget([&] {
          ASSERT_EQ(WordsOf(analyzer, text), words) << text;
          analyzer.Analyze(text, Analyzer::Detail::kOffsets);
          if (words[0].size() == before) {
            ASSERT_EQ(analyzer.source(0), (Span{0, uint32_t(before)}));
          }
        });
      }
    }
  }
}

TEST(Analyzer, EqualsPlainIcuOnEveryTarget) {
  for (const bool symbols : {false, true}) {
    Random random(symbols);
    std::vector<std::pair<std::string, Words>> cases(1500);
    for (auto& [text, words] : cases) {
      const icu::UnicodeString made = RandomText(random);
      made.toUTF8String(text);
      words = ReferenceWords(made, symbols);
    }
    OnEveryTarget([&] {
      Analyzer analyzer({.symbols = symbols});
      for (const auto& [text, words] : cases) ASSERT_EQ(WordsOf(analyzer, text), words) << text;
    });
  }
}

TEST(Analyzer, HashesAreTheSameOnEveryTarget) {
  Random random(1);
  const std::string text = Prose(random, 300) + " Internationalisations Привет 漢字";
  OnEveryTarget([&] {
    EXPECT_EQ(HashBytes(AsBytes(ShinglesOf(text))), 12571343171859853139u);
    EXPECT_EQ(HashBytes(AsBytes(ShinglesOf(text, {.chars = 7}))), 5787433257386083489u);
    EXPECT_EQ(ShinglesOf("one two three four five"), std::vector<uint64_t>{11323313201965635719u});
  });
}

TEST(Analyzer, AWordHasTheSameHashAmongOthersAsAlone) {
  Random random(3);
  for (int round = 0; round < 60; ++round) {
    std::string text;
    std::vector<uint64_t> alone;
    Analyzer analyzer;
    for (uint64_t words = random.Below(80); words > 0; --words) {
      std::string word;
      for (uint64_t size = 1 + random.Below(1 + round % 20); size > 0; --size)
        word += random.Below(8) == 0 ? "\u00fe" : std::string(1, "abcxyz019"[random.Below(9)]);
      analyzer.Analyze(word);
      alone.push_back(analyzer.words()[0]);
      text += word + std::string(random.Below(20) == 0 ? 1 + random.Below(300) : 1, ' ');
    }
    OnEveryTarget([&] {
      analyzer.Analyze(text);
      EXPECT_EQ(std::vector(analyzer.words().begin(), analyzer.words().end()), alone) << text;
    });
  }
}

TEST(Analyzer, OffsetsLeadBackToEachWord) {
  const std::string text = "“Zoë” 😀 ﬁnds cafe\u0301s, 漢字 and ประเทศไทยมี a very long ASCII tail";
  Analyzer analyzer;
  analyzer.Analyze(text, Analyzer::Detail::kOffsets);
  Words sources;
  for (size_t i = 0; i < analyzer.words().size(); ++i) {
    sources.push_back(text.substr(analyzer.source(i).begin, analyzer.source(i).size()));
  }
  EXPECT_EQ(sources, (Words{"Zoë", "ﬁnds", "cafe\u0301s", "漢", "字", "and", "ประเทศไทย", "มี", "a",
                            "very", "long", "ASCII", "tail"}));
  EXPECT_EQ(CodePointOffsets(text)(analyzer.source(1)), (Span{8, 12}));
}

TEST(Analyzer, OffsetsAreOrderedAndInsideAnyText) {
  Random random(2);
  Analyzer analyzer;
  for (int round = 0; round < 500; ++round) {
    std::string text;
    RandomText(random).toUTF8String(text);
    analyzer.Analyze(text, Analyzer::Detail::kOffsets);
    uint32_t last = 0;
    for (size_t i = 0; i < analyzer.words().size(); ++i) {
      const Span span = analyzer.source(i);
      ASSERT_TRUE(last <= span.begin && span.begin < span.end && span.end <= text.size()) << text;
      ASSERT_FALSE(IsContinuationByte(text[span.begin]) || IsContinuationByte(text[span.end]));
      last = span.begin;
    }
  }
}

TEST(Analyzer, ALongTextIsTheSameSlicedOrWhole) {
  Random random(3);
  std::string text;
  while (text.size() < 200'000) RandomText(random).toUTF8String(text);
  EXPECT_EQ(ShinglesOf(text), ShinglesOf(text, {}, Analyzer::Detail::kOffsets));
}

TEST(Analyzer, ShortAndWordlessTextsAreOneShingle) {
  EXPECT_EQ(ShinglesOf("a b c d e f g").size(), 3u);
  EXPECT_EQ(ShinglesOf("Red!"), ShinglesOf("red"));
  EXPECT_EQ(ShinglesOf("Ab, cd", {.chars = 3}), ShinglesOf("ab cd", {.chars = 3}));
  EXPECT_EQ(ShinglesOf("漢字漢字", {.chars = 3}).size(), 2u);
  std::set<std::vector<uint64_t>> distinct;
  for (const char* text : {"", "?!", "***", "a", "a a", "a b", "b a", "ab"}) {
    EXPECT_EQ(ShinglesOf(text).size(), 1u);
    EXPECT_TRUE(distinct.insert(ShinglesOf(text)).second) << text;
  }
}

TEST(Fingerprints, AnySharedRunOfTwelveWordsIsFound) {
  Random random(4);
  const Words book = RandomWords(random, 3000);
  Analyzer analyzer;
  Fingerprinter fingerprinter;
  Buffer<uint64_t> keys;
  analyzer.Analyze(Join(book), Analyzer::Detail::kWords);
  fingerprinter.AppendStored(analyzer, keys);
  const std::set<uint64_t> stored(keys.begin(), keys.end());
  EXPECT_LT(stored.size(), book.size() * 0.7);
  for (auto run = book.begin(); run + 12 <= book.end(); ++run) {
    analyzer.Analyze(Prose(random, random.Below(9)) + " " + Join({run, run + 12}) + " " +
                         Prose(random, random.Below(9)),
                     Analyzer::Detail::kWords);
    ASSERT_TRUE(
        std::ranges::any_of(fingerprinter.Exact(analyzer, /*winnowed=*/true),
                            [&](const Fingerprint& print) { return stored.contains(print.key); }));
  }
}

}  // namespace
}  // namespace nearkin
