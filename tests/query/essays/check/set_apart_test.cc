#include "query/essays/check/set_apart.h"

#include <array>
#include <map>

#include "indexer/input/formats/outline.h"
#include "query/essays/check/disguises.h"
#include "tests/support/testing.h"

namespace nearkin {
namespace {

// Model-written, as are the references below, which name no real work.
const std::string kProse =
    "The keeper stayed on the island because she had promised her father that the lamp would "
    "never go out, and in the end it was the promise and not the lamp that kept her there through "
    "all of the winters when no boat could land and there was nobody to talk to but the gulls. ";

struct Marked {
  explicit Marked(const std::string& text, std::string_view handed_out = "") {
    WordingReader reader;
    Analyzer analyzer;
    TemplateText template_text;
    template_text.Add(handed_out, analyzer);
    const Wording wording = reader.Read(text);
    Submission submission;
    std::vector<Flag>& found = submission.flags;
    FlagDisguisedWords(text, reader.analyzer(), {}, found);
    const std::vector<Standing> marks =
        SetApart(text, wording, LayoutOfPlainText(text), template_text, submission);
    quotations = submission.structure.quotations;
    for (uint32_t i = 0; i < wording.size(); ++i) {
      std::string& list = words[marks[i]];
      list +=
          (list.empty() ? "" : " ") + text.substr(wording.spans[i].begin, wording.spans[i].size());
    }
    for (const Flag& flag : found) flags += flag.kind;
  }

  std::map<Standing, std::string> words;
  std::string flags;
  std::vector<Structure::Quotation> quotations;
};

std::string Quoted(const std::string& text) { return Marked(text).words[Standing::kQuoted]; }

TEST(Quotations, AreFoundInEachLanguagesMarks) {
  for (const char* text :
       {"He said \"one two\" and left.", "He said, “one two.” And left.",
        "Er sagte „one two“ und ging.", "Il dit « one two » et part.",
        "Er sagte »one two« und ging.", "He said 'one two' and left.",
        "He said ‘one two’, and left.", "他说「one two」就走了", "他说“one two”就走了",
        "\"one two\"", "He said,\"one two\"(p. 4).", "He said \"one 'two'\" then."}) {
    EXPECT_EQ(Quoted(text), "one two") << text;
  }
}

TEST(Quotations, AreNotMadeOfApostrophesOrStrayMarks) {
  EXPECT_EQ(Quoted("The dog's bone and the girls' ball don’t fit in the boys’ box."), "");
  EXPECT_EQ(Quoted("In the '90s it rained.\n\nThe girls' ball was wet."), "");
  EXPECT_EQ(Quoted("A 12\" nail held it, and he said \"one two\" to me."), "one two");
  EXPECT_EQ(Quoted("He said \"never closed, and later \"one two\" to me."), "one two");
  EXPECT_EQ(Quoted("She said 'it's mine' twice."), "it s mine");
}

TEST(Quotations, AreFoundInRarerMarks) {
  for (const char* text :
       {"Han sa ”one two” och gick.", "Er sagte ‚one two‘ und ging.", "Il dit ‹one two› et part.",
        "Hän sanoi »one two» ja lähti.", "Powiedział „one two” i wyszedł.",
        "彼は『one two』と言った", "彼は〝one two〟と言った", "He said ``one two'' and left.",
        "Er sagte ,,one two'' und ging.", "Он сказал «one „two“» и ушёл.",
        "He said—“one two”—and left."}) {
    EXPECT_EQ(Quoted(text), "one two") << text;
  }
}

TEST(Quotations, DoNotRunFromOneApostropheToAnother) {
  for (const char* opening : {"In the '50s. ", "In the ‘90s, ", "'Tis so. ", "He said 'never. "}) {
    EXPECT_EQ(Quoted(kProse + kProse + opening + kProse + "The girls' ball was wet."), "")
        << opening;
  }
  EXPECT_EQ(Quoted("She called it 'the girls' ball', and left."), "the girls ball");
  EXPECT_EQ(Quoted("She called them 'old hands' and left."), "old hands");
}

TEST(Quotations, MayHaveSeveralParagraphs) {
  const std::string all = Marked(kProse + kProse).words[Standing::kCounted];
  const std::string sentence = kProse.substr(0, kProse.size() - 1);
  for (const auto& [open, again, close] : {std::array{"“", "“", "”"},
                                           {"\"", "\"", "\""},
                                           {"„", "", "“"},
                                           {"‘", "‘", "’"},
                                           {"« ", "« ", " »"},
                                           {"«", "»", "»"}}) {
    EXPECT_EQ(Quoted(kProse + open + sentence + "\n\n" + again + sentence + close), all) << open;
  }
  // A mark that was never closed does not reach to a few quoted words in the next paragraph.
  EXPECT_EQ(Quoted(kProse + "“" + sentence + "\n\n“Never,” she said."), "Never");
}

TEST(Quotations, SayWhetherACitationStandsByThem) {
  for (const char* text :
       {"It is “one two” (Example, 2019, p. 4).", "It is “one two.” (2019, p. 4). So it is.",
        "Example (2019) calls it “one two” here.", "It is “one two” (Example 41).",
        "It is “one two” [3].", "It is “one two.”3 So it is.", "It is “one two.”³ So it is.",
        "Es ist „one two“ (vgl. Beispiel 2019: 4).", "It is “one two” (ibid.).",
        "Example (2019) is sure. “One two.”", "他说“one two”（王明，2019）。"}) {
    const Marked marked(text);
    EXPECT_TRUE(marked.quotations.size() == 1 && marked.quotations[0].cited) << text;
  }
  for (const char* text :
       {"It is “one two” here.", "It is “one two.” Others differ (Example, 2019).",
        "Others differ (Example, 2019). It is “one two” here.",
        "In 2019 it was “one two” (or so)."}) {
    const Marked marked(text);
    EXPECT_TRUE(marked.quotations.size() == 1 && !marked.quotations[0].cited) << text;
  }
}

TEST(Quotations, InBlocksNeedACitation) {
  const auto is_quoted = [](const std::string& lead, const std::string& margin,
                            const std::string& close) {
    return !Quoted(kProse + lead + "\n\n" + margin + kProse + close + "\n\n" + kProse).empty();
  };
  EXPECT_TRUE(is_quoted("Example (2019) writes:", "    ", ""));
  EXPECT_TRUE(is_quoted("", "> ", "(Example 41)"));
  EXPECT_TRUE(is_quoted("Example (2019) writes:", "", "(p. 41)"));
  EXPECT_TRUE(is_quoted("Example (2019, p. 41) writes:", "", ""));
  EXPECT_FALSE(is_quoted("There are reasons:", "    ", ""));
  EXPECT_FALSE(is_quoted("Others differ (Example, 2019).", "> ", ""));
  EXPECT_FALSE(is_quoted("Example (2019) gives reasons:", "", ""));
  EXPECT_FALSE(is_quoted("", "", "(Example, 2019)"));
  EXPECT_FALSE(is_quoted("There are reasons:", "", "So it was (Example, 2019)."));
}

TEST(Cover, IsTheTitleBlockAndTheDeclaration) {
  const std::string own = Marked(kProse).words[Standing::kCounted];
  for (const char* cover :
       {"The keeping of lights\nAda Example\nDepartment of History, Nowhere University\n"
        "HIST 101: Islands and Empires\nDr. Sample\nOctober 14, 2026\n\nI declare that this "
        "assignment is my own work. All sources are acknowledged.\n\n",
        "Name: Ada Example\nMatrikelnummer: 123456\nAbgabe: 14.10.2026\n\n",
        "灯塔的历史\n\n姓名：王明\n学号：20260001\n2026年10月\n\n"}) {
    EXPECT_EQ(Marked(cover + kProse).words[Standing::kCounted], own) << cover;
  }
}

TEST(Cover, IsNotProseOrVerse) {
  for (const std::string& text :
       {kProse + "\nAda Example\nOctober 14, 2026\n",
        std::string("The lamp was lit at dusk\nAnd burned until the dawn\nThe gulls were all she "
                    "had\nGull Island\nMay 1912\n"),
        "I declare the keeper a hero of the island. " + kProse}) {
    EXPECT_EQ(Marked(text).words[Standing::kCover], "") << text;
  }
  EXPECT_EQ(Marked("Ada Example\nHIST 101\n" + kProse + "\nMay 1912").words[Standing::kCover],
            "Ada Example HIST 101");
}

TEST(Quotations, AroundAWholeEssayHideNothing) {
  for (const std::string& text :
       {"“" + kProse + "”", "\"" + kProse + "\" So. \"" + kProse + "\""}) {
    Marked marked(text);
    EXPECT_EQ(marked.words[Standing::kQuoted], "");
    EXPECT_EQ(marked.flags, "all-quoted");
  }
}

TEST(Bibliography, RunsFromItsHeadingToItsLastEntry) {
  const std::string entries =
      "Example, A., & Sample, B. (2019). The keeping of lights in the northern\n"
      "isles. Journal of Made-up Studies, 12(3), 45-67.\n"
      "Pretend, D. Lamps and Lenses. Nowhere Press, 2004.\n"
      "“Gull Island.” Fictional Atlas, www.example.org/gull. Accessed 3 May 2021.\n";
  const std::string own = Marked(kProse + kProse).words[Standing::kCounted];
  for (const char* heading : {"References", "WORKS CITED:", "## 7. Bibliography", "Литература"}) {
    Marked marked(kProse + "\n\n" + heading + "\n" + entries + "\n" + kProse + "\n");
    EXPECT_EQ(marked.words[Standing::kCounted], own) << heading;
    EXPECT_EQ(marked.flags, "");
  }
}

const char* const kReferences[] = {
    "Example, A. B., & Sample, C. (2019). Why were the lights kept? Evidence from forty islands. "
    "Journal of Made-up Studies, 12(3), 45–67. https://doi.org/10.0000/made-up.12",
    "Office for Coastal Lights. (2021). Lamp and lens statistics: Annual report on oil and wicks. "
    "https://www.example.org/lamp-statistics",
    "Example, A. (n.d.). The keeping of lights. Retrieved May 3, 2021, from https://example.org/a",
    "Sample, C. (2015). Oil and wicks in winter. In D. Pretend (Ed.), A history of lamps (pp. "
    "3–19). Nowhere.",
    "Example, Ada, and Cy Sample. “The Keeping of Lights in the Northern Isles.” Made-up Studies, "
    "vol. 12, no. 3, 2019, pp. 45-67.",
    "Pretend, Dee. Lamps and Lenses: A Life on the Rock. Nowhere UP, 2004.",
    "3. Ada Example and Cy Sample, Lamps and Lenses: Oil, Wicks and the Politics of the Coast "
    "(Leeds: Nowhere University Press, 2018), 41–43.",
    "Ada Example, “Why Did Some Islands Keep Their Lights?,” Made-up Studies 32, no. 1 (2011): 22.",
    "Example, A. and Sample, C. (2019) 'The keeping of lights', Made-up Studies, 12(3), pp. 45-67.",
    "van der Voorbeeld, J.-P., & O'Sample, K. (2020a). What is a keeper and why does it matter? A "
    "review of the evidence that we have. Made-up Studies, 15(3), e0229.",
    "1. See, for example, Dee Pretend, Lamps and Lenses (Leeds: Nowhere, 2018), 41.",
    "Ministère des Phares (2020). Rapport annuel sur les feux. Paris : Nullepart.",
    "مثال، محمد (2015). تاريخ المنارات في الجزر. القاهرة: دار الخيال.",
    "Pretend, D., 2004. Lamps and lenses. 2nd ed. London: Nowhere.",
    "[4] A. B. Example and C. Sample, \"Fast trimming of wicks in the wild,\" in Proc. Int. Conf. "
    "Lamps, 2019, pp. 45-67.",
    "4. Example AB, Sample C, Pretend D, et al. Night work and sleep in lighthouse keepers: a "
    "cohort study. J Made Up Med. 2019;12(3):45-67.",
    "Beispiel, Anna (2019): Das Licht der Inseln. Eine Geschichte der Wärter. 2. Aufl. Berlin: "
    "Nirgends.",
    "Vgl. Beispiel, Anna: Das Licht der Inseln, Berlin 2019, S. 41 f.",
    "EXEMPLE Anne, Histoire des phares et de leurs gardiens, Paris, Nullepart, 2019, p. 12.",
    "Ejemplo Muestra, A. (2019). La luz de las islas del norte. Madrid: Editorial Ninguna.",
    "Примеров И. И. История маяков северных островов. — М.: Нигде, 2019. — 320 с.",
    "[1] 王明, 李华. 北方岛屿灯塔的历史与管理[J]. 虚构研究, 2019, 12(3): 45-67.",
    "王明：《灯塔的历史》，北京：虚构出版社，2019年，第41页。",
    "山田太郎 (2019) 『灯台の歴史』 東京: 架空出版.",
    "홍길동 (2019). 북쪽 섬 등대의 역사. 가상연구, 12(3), 45-67."};

// At the last space before each `width` bytes.
std::string Wrapped(std::string text, size_t width) {
  for (size_t at = width; at < text.size(); at += width) {
    const size_t space = text.rfind(' ', at);
    if (space != text.npos && space + width > at) text[at = space] = '\n';
  }
  return text;
}

TEST(Bibliography, IsToldByItsFormWithoutAHeading) {
  const std::string own = Marked(kProse + kProse).words[Standing::kCounted];
  for (const size_t width : {1000, 70, 45}) {
    std::string list;
    for (const std::string reference : kReferences) {
      const std::string text = kProse + "\n\n" + Wrapped(reference, width) + "\n\n" + kProse;
      EXPECT_EQ(Marked(text).words[Standing::kCounted], own) << Wrapped(reference, width);
      list += Wrapped(reference, width) + "\n";
    }
    EXPECT_EQ(Marked(kProse + "\n\nWhat I read\n" + list + kProse).words[Standing::kCounted], own);
  }
}

TEST(Bibliography, TakesShortNotesBesideAFullOne) {
  Marked marked(kProse + "\n\n1 Ibid., 45.\n2 Example, Lamps and Lenses, 7.\n" + kReferences[6]);
  EXPECT_EQ(marked.words[Standing::kCounted], Marked(kProse).words[Standing::kCounted]);
}

TEST(Bibliography, LeavesOutASentenceBetweenTwoReferences) {
  const std::string sentence = "Starved of oil the keepers postponed repairs and bought no wicks";
  const std::string reference = kReferences[0];
  EXPECT_EQ(Marked(reference + "\n\n" + sentence + ".\n\n" + reference).words[Standing::kCounted],
            sentence);
}

TEST(Bibliography, LeavesOutAnAnnotation) {
  const std::string own = Marked(kProse + kProse).words[Standing::kCounted];
  for (const std::string reference : kReferences) {
    Marked marked("References\n\n" + reference + " " + kProse + "\n\n" + reference + "\n" + kProse);
    EXPECT_EQ(marked.words[Standing::kCounted], own) << reference;
  }
}

TEST(Bibliography, IsNotProseWithNamesDatesAndCitations) {
  for (const std::string prose :
       {"Example (2019) argues that the lights were kept for pride (pp. 3–4).",
        "Example, A. (2019) argues that the lights were kept for pride, 3–4.",
        "In London, lamps burned 700 tons of oil a year (Example, 1974, pp. 3–4).",
        "John F. Sample (1890–1950) was a keeper, born in Leeds on July 4, 1890.",
        "Today, Americans recall that the lamp was first lit on July 4, 1776, at dusk.",
        "\"[T]he lamp was lit,\" Example wrote.",
        "Laut Beispiel (2019: 41) wurden die Lampen im Winter, also ab Oktober, gepflegt.",
        "然而，2018年，灯塔的管理方式发生了很大的变化（王明，2019）。"}) {
    for (const char* heading : {"", "References\n\n"}) {
      EXPECT_EQ(Marked(heading + prose + "\n\n" + prose).words[Standing::kBibliography], "")
          << prose;
    }
  }
}

TEST(Bibliography, IsNotProseUnderItsHeading) {
  Marked hidden("My essay\n\nReferences\n\nIn 1912 it began. " + kProse + "\n" + kProse);
  EXPECT_EQ(hidden.words[Standing::kBibliography], "");
  EXPECT_EQ(hidden.flags, "false-bibliography");

  Marked contents("Contents\nIntroduction\nReferences\n\n" + kProse + kProse +
                  "\nReferences\nPretend, D. Lamps. 2004.");
  EXPECT_EQ(contents.words[Standing::kBibliography], "References Pretend D Lamps 2004");
  EXPECT_EQ(contents.flags, "");
}

TEST(TemplateText, TakesTheQuestionsAndLeavesTheAnswers) {
  Marked marked("1. Why did the keeper stay behind? A promise. Explain your answer! She swore.",
                "1. Why did the keeper stay behind?\n\nExplain your answer\n");
  EXPECT_EQ(marked.words[Standing::kCounted], "A promise She swore");
}

TEST(Disguises, AreFlaggedInsideLatinWords) {
  EXPECT_EQ(Marked("The kеeper stаyed on the islаnd").flags, "look-alike-letters");
  EXPECT_EQ(Marked("The ke\u200Beper sta\u200Dyed on the is\u2060land").flags,
            "invisible-characters");
  EXPECT_EQ(Marked("t\u00ADhe keeper s\u00ADtayed t\u00ADhere").flags, "invisible-characters");
}

TEST(Disguises, AreNotBilingualWritingScienceOrTypesetting) {
  for (const char* text :
       {"The words сор, роса and орех are Russian, as Москва is.", "TNFα, NFκB and IFNβ at 5 μm",
        "hy\u00ADphen\u00ADation of light\u00ADhouse keep\u00ADers", "café naïve façade ﬁne ﬂow",
        "می\u200Cروم کتاب\u200Cها خانه\u200Cها", "one\u200B two\u200B three\u200B four",
        "e\u00ADmail T\u00ADshirt B\u00AD2 e\u00ADbook",
        "Auf\u200Clage auf\u200Cfallen Kauf\u200Cleute"}) {
    EXPECT_EQ(Marked(text).flags, "") << text;
  }
}

}  // namespace
}  // namespace nearkin
