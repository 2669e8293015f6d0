#include "query/corpus/trim/trim.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/text/utf8.h"
#include "indexer/input/streams/memory.h"
#include "query/corpus/trim/origins.h"
#include "tests/support/testing.h"

namespace nearkin {
namespace {

using Words = std::vector<std::string>;
using Marks = std::vector<std::vector<bool>>;  // For each word of each text.

struct Analyzed {
  explicit Analyzed(const std::string& text) {
    static Analyzer analyzer;
    analyzer.Analyze(text, Analyzer::Detail::kOffsets);
    const CodePointOffsets code_points(text);
    for (size_t i = 0; i < analyzer.words().size(); ++i) {
      words.emplace_back(analyzer.word(i));
      spans.push_back(code_points(analyzer.source(i)));
    }
  }
  Span WordsIn(Span span) const {
    const auto before = [&](uint32_t at) {
      return static_cast<uint32_t>(std::ranges::lower_bound(spans, at, {}, &Span::begin) -
                                   spans.begin());
    };
    return {before(span.begin), before(span.end)};
  }

  Words words;
  std::vector<Span> spans;
};

// The definition, with no hash and no sampling.
Marks RepeatedWords(const std::vector<Analyzed>& texts, size_t size) {
  std::map<std::string, size_t> first;
  Marks repeated;
  size_t offset = 0;
  for (const Analyzed& text : texts) {
    const Words& words = text.words;
    std::vector<bool>& marks = repeated.emplace_back(words.size());
    const std::string joined = Join(words) + " ";
    std::vector<size_t> starts = {0};
    for (const std::string& word : words) starts.push_back(starts.back() + word.size() + 1);
    for (size_t i = 0; i + size <= words.size(); ++i) {
      const std::string run = joined.substr(starts[i], starts[i + size] - starts[i]);
      if (first.try_emplace(run, offset + i).first->second + size <= offset + i)
        std::fill_n(marks.begin() + i, size, true);
    }
    offset += words.size();
  }
  return repeated;
}

class NoteLog : public ProblemLog {
 public:
  void Note(std::string_view message) override { notes.emplace_back(message); }

  std::vector<std::string> notes;
};

class Trimming : public testing::Test {
 protected:
  struct Row {
    size_t text, kept;
    Span span, kept_span;
    bool loop;
  };

  // Spreads the texts over so many inputs, each of which is a piece.
  void Run(const std::vector<std::string>& texts, const TrimRules& rules, size_t pieces = 1) {
    std::vector<Input> inputs;
    const size_t each = texts.size() / pieces + 1;
    for (size_t at = 0; at < texts.size(); at += each) {
      inputs.push_back(TextsAsInput(
          std::to_string(at), std::span(texts).subspan(at, std::min(each, texts.size() - at))));
    }
    const auto number = [](const PassagePlace& place) {
      return std::stoul(std::string(place.file)) + place.line - 1;
    };
    left_.clear();
    rows_.clear();
    summary_ = Must(TrimTexts(
        {.rules = rules}, std::move(inputs), workers_, log_,
        [&](const Document&, std::string_view left) {
          left_.emplace_back(left);
          return absl::OkStatus();
        },
        [&](const PassageCut& cut) {
          rows_.push_back(
              {number(cut.place), number(cut.kept), cut.place.span, cut.kept.span, cut.loop});
          return absl::OkStatus();
        }));
  }

  // What the rows say is cut. Each must name the same words, earlier and not cut.
  Marks CutWords(const std::vector<Analyzed>& texts) const {
    Marks cut;
    for (const Analyzed& text : texts) cut.emplace_back(text.words.size());
    for (const Row& row : rows_) {
      const Span own = texts[row.text].WordsIn(row.span);
      std::fill_n(cut[row.text].begin() + own.begin, own.size(), true);
    }
    for (const Row& row : rows_) {
      const Span own = texts[row.text].WordsIn(row.span);
      const Span kept = texts[row.kept].WordsIn(row.kept_span);
      bool right = std::pair(row.kept, kept.end) <= std::pair(row.text, own.begin) &&
                   kept.size() > 0 && (row.loop || kept.size() == own.size());
      for (size_t i = 0; right && i < kept.size(); ++i) {
        right = texts[row.kept].words[kept.begin + i] == texts[row.text].words[own.begin + i] &&
                !cut[row.kept][kept.begin + i];
      }
      EXPECT_TRUE(right) << "text " << row.text << " at " << row.span.begin;
    }
    return cut;
  }

  void ExpectCut(const std::vector<std::string>& texts, const Marks& wanted) {
    const std::vector<Analyzed> analyzed(texts.begin(), texts.end());
    ASSERT_TRUE(CutWords(analyzed) == wanted);
    uint64_t cut = 0;
    for (size_t i = 0; i < texts.size(); ++i) {
      Words stay;
      for (size_t w = 0; w < wanted[i].size(); ++w) {
        if (!wanted[i][w]) stay.push_back(analyzed[i].words[w]);
      }
      cut += wanted[i].size() - stay.size();
      ASSERT_EQ(Analyzed(left_[i]).words, stay) << "text " << i;
    }
    EXPECT_EQ(summary_.total.cut_words, cut);
  }

  void ExpectExhaustive(const std::vector<std::string>& texts, TrimRules rules, size_t pieces = 1) {
    rules.unit = TrimUnit::kWord;
    Run(texts, rules, pieces);
    ExpectCut(texts, RepeatedWords({texts.begin(), texts.end()}, rules.words));
  }

  // Fresh words, stretches of what came before, and loops, with any of `gaps` between words.
  std::vector<std::string> Corpus(size_t count, size_t stretch, const Words& alphabet,
                                  const Words& gaps = {" "}) {
    std::vector<std::string> texts(count);
    Words all;
    for (std::string& text : texts) {
      for (size_t parts = random_.Below(5); parts > 0; --parts) {
        const uint64_t kind = all.empty() ? 0 : random_.Below(5);
        const size_t back =
            1 + random_.Below(kind == 4 ? std::min(stretch, all.size()) : all.size());
        for (size_t words = 1 + random_.Below(stretch); words > 0; --words) {
          all.push_back(kind < 2 ? alphabet[random_.Below(alphabet.size())]
                                 : all[all.size() - back]);
          text += all.back() + gaps[random_.Below(gaps.size())];
        }
      }
    }
    return texts;
  }

  // What is left of `text` once `seen` has come before it.
  std::string Left(const std::string& seen, const std::string& text, TrimUnit unit, int words = 3) {
    Run({seen, text}, {.words = words, .unit = unit});
    EXPECT_EQ(left_[0], seen);
    return left_[1];
  }

  Workers workers_{2};
  NoteLog log_;
  Random random_{1};
  std::vector<std::string> left_;
  std::vector<Row> rows_;
  TrimSummary summary_;
};

TEST_F(Trimming, WordsAreCutAsByExhaustiveSearch) {
  for (const int words : {1, 2, 3, 4, 7, 12, 50, 64, 131}) {
    for (const size_t letters : {1, 2, 3, 500}) {
      SCOPED_TRACE(fmt::format("{} words, {} letters", words, letters));
      ExpectExhaustive(Corpus(words < 50 ? 50 : 16, 3 * words + 3, RandomWords(random_, letters)),
                       {.words = words}, 1 + random_.Below(4));
    }
  }
  EXPECT_TRUE(log_.notes.empty());
}

TEST_F(Trimming, NoCutJoinsTwoWordsInAnyScript) {
  const Words alphabet = {"漢",   "字",     "か", "Straße", "STRASSE", "мир",
                          "שָׁלוֹם", "한국어", "x",  "ｘ",     "हिन्दी"};
  const Words gaps = {"",         "",   " ", ", ",     "。",  "-", "\n",
                      "\r\n\r\n", " (", "’", "\u00a0", " 😀 ", ". "};
  for (const int words : {1, 2, 3, 5})
    ExpectExhaustive(Corpus(150, 12, alphabet, gaps), {.words = words}, 2);
}

TEST_F(Trimming, DocumentsLongerThanASliceAreCutAlike) {
  ExpectExhaustive({Join(Corpus(300, 60, RandomWords(random_, 50)))}, {.words = 20});
  std::string unspaced;
  for (const std::string& part :
       Corpus(400, 40, {"好", "雨\uFE00", "が", "can't", "mир", "7"}, {"", "。", "-"}))
    unspaced += part;
  ExpectExhaustive({unspaced}, {.words = 20});
}

TEST_F(Trimming, CollidingHashesCutNothingWronglyAndMissNothing) {
  for (const uint64_t mask : {0, 1, 3, 15}) {
    log_.notes.clear();
    ExpectExhaustive(Corpus(80, 20, RandomWords(random_, 40)),
                     {.words = 3, .first_hash_mask = mask}, 3);
    EXPECT_EQ(log_.notes.size(), 1);
  }
}

TEST_F(Trimming, ALoopHasAFewRowsHoweverLongItIs) {
  for (const size_t turn : {1, 3, 17, 40, 70}) {
    const std::string once = Prose(random_, turn) + " ";
    std::string text;
    while (text.size() < 150'000) text += once;
    ExpectExhaustive({text}, {});
    EXPECT_LT(rows_.size(), 20) << turn;
  }
}

TEST_F(Trimming, ALineIsCutIfAllItsWordsAreRepeated) {
  const auto texts = Corpus(120, 20, RandomWords(random_, 30), {" ", " ", ", ", "\n", " \r\n"});
  const std::vector<Analyzed> analyzed(texts.begin(), texts.end());
  Marks wanted = RepeatedWords(analyzed, 5);
  for (size_t i = 0; i < texts.size(); ++i) {
    for (uint32_t begin = 0, end; begin < texts[i].size(); begin = end + 1) {
      end = std::min(texts[i].find('\n', begin), texts[i].size());
      const Span line = analyzed[i].WordsIn({begin, end});
      const auto first = wanted[i].begin() + line.begin, last = wanted[i].begin() + line.end;
      if (std::count(first, last, false) > 0) std::fill(first, last, false);
    }
  }
  Run(texts, {.words = 5, .unit = TrimUnit::kLine}, 3);
  ExpectCut(texts, wanted);
}

TEST_F(Trimming, ALineWithOtherSignsIsNoRepeat) {
  const std::pair<std::string, std::string> cases[] = {
      {"x = a + b", "x = a - b"},     {"x = (a + b) * c", "x = a + (b * c)"},
      {"-5 in Oslo", "5 in Oslo"},    {"step i++;", "step i--;"},
      {"up by 5%", "up by 5"},        {"it costs €5", "it costs £5"},
      {"об этом 10²", "об этом 102"}, {"很好 👍", "很好 👎"},
      {"take 1.5 mg", "take 1,5 mg"}, {"a\n+\nb", "a\n*\nb"}};
  const std::string before = "one two three four\n", after = "five six seven eight\n";
  for (const auto& [one, other] : cases) {
    for (const bool boilerplate : {false, true}) {
      const std::string first = before + one + "\n" + after, second = before + other + "\n" + after;
      Run({first, second, second},
          {.words = 3, .unit = TrimUnit::kLine, .boilerplate = boilerplate});
      EXPECT_EQ(left_[0], first);
      EXPECT_EQ(left_[1], other.starts_with("a\n") ? "*\nb\n" : other + "\n");
      EXPECT_EQ(left_[2], "");
    }
  }
  EXPECT_EQ(Left("So x = a + b, we see.", "> so x＝a+b: we see!", TrimUnit::kSentence), "");
}

TEST_F(Trimming, SignsCountAlikeWhereverALongTextIsSliced) {
  const Words gaps = {" ",  " ",   " + ", " -",   "% ",    " (",
                      ", ", " € ", "\n",  " =\n", "\n*\n", "\n> "};
  std::string text;
  while (text.size() < 100'000)
    text += fmt::format("{}{}", random_.Below(4) == 0 ? "雨" : Prose(random_, 1),
                        gaps[random_.Below(gaps.size())]);
  text = "start " + text + "end";
  std::vector<std::string> texts = {text}, wanted = texts;
  for (size_t shift = 1; shift <= 8; ++shift) {
    wanted.push_back(Prose(random_, 3 * shift));
    texts.push_back(wanted.back() + "\n" + text);
  }
  for (const bool boilerplate : {false, true}) {
    Run(texts, {.unit = TrimUnit::kLine, .boilerplate = boilerplate});
    EXPECT_TRUE(std::equal(left_.begin() + 1, left_.end(), wanted.begin() + 1));
  }
  EXPECT_TRUE(log_.notes.empty());
}

TEST_F(Trimming, BoilerplateIsEachShortLineThatEnoughDocumentsHave) {
  std::vector<std::string> lines, texts(60);
  for (size_t i = 0; i < 150; ++i) lines.push_back(Prose(random_, i == 0 ? 50 : 1 + i % 3));
  std::vector<std::vector<size_t>> chosen(texts.size());
  std::map<size_t, std::set<size_t>> holders;
  for (size_t i = 0; i < texts.size(); ++i) {
    for (int n = 0; n < 8; ++n) {
      chosen[i].push_back(random_.Below(1 + random_.Below(lines.size())));
      holders[chosen[i].back()].insert(i);
      texts[i] += lines[chosen[i].back()] + (i % 2 == 0 ? "\n" : "!\r\n");
    }
  }
  Marks wanted(texts.size());
  std::set<size_t> seen;
  for (size_t i = 0; i < texts.size(); ++i) {
    for (const size_t line : chosen[i]) {
      const bool cut = !seen.insert(line).second && line != 0 && holders[line].size() >= 5;
      wanted[i].resize(wanted[i].size() + Analyzed(lines[line]).words.size(), cut);
    }
  }
  for (const uint64_t mask : {~uint64_t{0}, uint64_t{7}}) {
    Run(texts,
        {.words = 200, .boilerplate = true, .boilerplate_documents = 5, .first_hash_mask = mask},
        4);
    ExpectCut(texts, wanted);
    EXPECT_EQ(summary_.total.boilerplate_words, summary_.total.cut_words);
  }
}

TEST_F(Trimming, PartsOfAWrappedSentenceAreNoBoilerplate) {
  const std::string opening = "The board of the company met again on Monday and\n";
  std::vector<std::string> texts, wanted;
  for (int i = 0; i < 3; ++i) {
    const std::string prose = fmt::format(
        "{0}talked for {1} hours about the rising price of cocoa, it\nsaid.\n\n"
        "It sold {1} of its factories in the north of Spain to Acme\r\nCorp.\n",
        opening, i);
    texts.push_back(prose + "Share this\n");
    wanted.push_back(i == 0 ? texts.back() : prose);
  }
  Run(texts, {.boilerplate = true, .boilerplate_documents = 2});
  EXPECT_EQ(left_, wanted);
}

TEST_F(Trimming, WhatIsLeftOfSentencesReadsWell) {
  const std::string seen = "Rain fell all day. Dr. Lee stayed home. Bien sûr que oui. 今天下雨了。";
  const std::pair<std::string, std::string> cases[] = {
      {"New. Rain fell all day. Newer.", "New. Newer."},
      {"Rain fell all day. Newer.\n", "Newer.\n"},
      {"New. RAIN fell, all day!\n", "New.\n"},
      {"New. Rain fell all day.\n\nNewer.", "New.\n\nNewer."},
      {"New.\r\n\r\nRain fell all day. Newer.", "New.\r\n\r\nNewer."},
      {"New.\n\n“Rain fell all day.”\n\n  Newer.", "New.\n\n  Newer."},
      {"New.\n- Rain fell all day.\n- Newer.", "New.\n- Newer."},
      {"New.\n> Rain fell all day. Newer.", "New.\n> Newer."},
      {"New. Rain fell all day.\n\nDr. Lee stayed home. Newer.", "New.\n\nNewer."},
      {"New.\n\nRain fell all day.\n\n* * *\n\nNewer.", "New.\n\n* * *\n\nNewer."},
      {"Quoi ? « Bien sûr que oui ! » Ah.", "Quoi ? Ah."},
      {"你好。「今天下雨了。」再见。", "你好。再见。"},
      {"Rain fell all day in Leeds.", "Rain fell all day in Leeds."},
      {"I saw that Dr. Lee stayed home.", "I saw that Dr. Lee stayed home."},
      {"We were told by all of the people we met that the\nrain fell all day.",
       "We were told by all of the people we met that the\nrain fell all day."},
      {"Rain fell all day.", ""},
      {"😀 …", "😀 …"}};
  for (const auto& [text, left] : cases) EXPECT_EQ(Left(seen, text, TrimUnit::kSentence), left);
}

TEST_F(Trimming, ASentenceIsFoundBetweenOthersOfAnyLength) {
  for (const std::string word : {"again ", "снова ", "½ "}) {
    for (const size_t count : {1, 2, 9000}) {
      std::string endless;
      for (size_t i = 0; i < count; ++i) endless += word;
      const std::string before = endless + "fell!", after = "Then " + endless;
      const std::string both = fmt::format("{} Rain all day. {}", before, after);
      EXPECT_EQ(Left(both, fmt::format("New {}newer", both), TrimUnit::kSentence, 5),
                fmt::format("New {} {}newer", before, after))
          << word << count;
    }
  }
}

TEST_F(Trimming, WhatIsLeftOfWordsReadsWell) {
  const std::string seen = "rain fell all day 下雨了 1 2 3";
  const std::pair<std::string, std::string> cases[] = {
      {"They say rain fell all day. Next.", "They say. Next."},
      {"Oh (rain fell all day) dear", "Oh dear"},
      {"abc下雨了def", "abc def"},
      {"好下雨了吗", "好吗"},
      {"add 9 day 下雨了 ½0", "add 9 ½0"}};
  for (const auto& [text, left] : cases) EXPECT_EQ(Left(seen, text, TrimUnit::kWord), left);
}

TEST(Origins, AreThoseOfFollowingEachWordBackEvenFromDisk) {
  const Scratch scratch;
  for (const size_t memory : {1, 10'000, 10'000'000}) {
    Random random(memory);
    Origins origins(scratch.root(), memory);
    std::vector<uint64_t> origin, found;
    for (int i = 0; i < 1500; ++i) {
      for (size_t fresh = random.Below(4) + (i == 0); fresh > 0; --fresh) {
        found.push_back(origin.size());
        origin.push_back(origin.size());
      }
      const Copy copy = {origin.size(), random.Below(origin.size()),
                         static_cast<uint32_t>(1 + random.Below(9))};
      for (size_t w = 0; w < copy.words; ++w) origin.push_back(origin[copy.source + w]);
      ASSERT_OK(origins.Trace(copy, [&](const Copy& part) {
        for (size_t w = 0; w < part.words; ++w) found.push_back(part.source + w);
      }));
    }
    EXPECT_TRUE(found == origin);
  }
}

TEST(KeySorter, SortsInAnyMemory) {
  const Scratch scratch;
  for (const size_t memory : {1'000, 50'000, 10'000'000}) {
    Random random(memory);
    std::vector<WideKey> keys(10'000), sorted;
    for (WideKey& key : keys)
      key = Halves(random.Next() << random.Below(64), random.Below(9) << 60);
    KeySorter sorter(scratch.root(), memory);
    ASSERT_OK(sorter.Add(keys));
    for (; sorter.Peek() != nullptr; sorter.Pop()) sorted.push_back(*sorter.Peek());
    EXPECT_OK(sorter.status());
    std::ranges::sort(keys);
    EXPECT_TRUE(sorted == keys);
  }
}

}  // namespace
}  // namespace nearkin
