#include "core/text/sentences.h"

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "core/base/hash.h"
#include "core/text/code_points.h"

namespace nearkin {
namespace {

// `marked` has ¦ before the white space that ends each sentence but the last.
void ExpectSplit(std::string_view marked) {
  constexpr std::string_view kMark = "¦";
  std::string text(marked);
  for (size_t at; (at = text.find(kMark)) != std::string::npos;) text.erase(at, kMark.size());
  std::vector<Span> spans;
  SentenceSplitter().Split(text, spans);
  for (size_t i = spans.size(); i-- > 1;) text.insert(spans[i - 1].end, kMark);
  EXPECT_EQ(text, marked);
}

TEST(Sentences, EndAtTheStopsOfEachScript) {
  ExpectSplit("It rained.¦ Did it stop?¦ No!¦ “Never.”¦ So be it");
  ExpectSplit("下雨了。¦我们回家吧！¦好吗？");
  ExpectSplit("बारिश हुई।¦ हम घर गए।");
  ExpectSplit("هل أمطرت؟¦ نعم.¦ عدنا إلى البيت.");
  ExpectSplit("비가 왔다.¦ 우리는 집에 갔다.");
}

TEST(Sentences, GoOnAfterAbbreviationsInitialsAndNumbers) {
  ExpectSplit("Dr. Lee met Mrs. Ode and J. R. Hale.¦ The U.S. Navy paid $3.50, e.g. On Monday.");
  ExpectSplit("1. See Fig. 3 and No. 7 on p. 12.¦ I said No.¦ So did I.¦ We left at 5 p.m.¦ Good.");
  ExpectSplit("Das gilt z. B. für Prof. Weber.¦ Об этом писал А. С. Пушкин.¦ См. Рис. 2.");
  ExpectSplit("\"Why?\" she asked.¦ It wasn't.¦ It was Ann's.¦ Fine.");
}

TEST(Sentences, MayBeginInLowerCase) {
  ExpectSplit("we went home.¦ it was late, approx. ten, cold etc. and dark.¦ why?¦ who knows");
}

TEST(Sentences, RunOverWrappedLinesButNotOverHeadingsItemsOrParagraphs) {
  ExpectSplit(
      "The Harbour¦\r\nThe boats that had been out since dawn came back to\r\nGull Island with\r\n"
      "empty nets.¦\r\nWhat the keeper wanted from the mainland was this:¦\n- oil¦\n2. Wicks¦\n"
      "c) rope¦\n \nand nothing else");
}

TEST(Sentences, HoldEverythingButWhiteSpaceWhateverTheBytes) {
  const std::string_view parts[] = {" ",      "\n",     "\r",   ".",        ". ",     "?",
                                    "\"",     "A",      "word", "Dr",       "7",      "。",
                                    "\u00A0", "\u2029", "\xFF", "\xE2\x80", {"\0", 1}};
  Random random(1);
  SentenceSplitter splitter;
  std::vector<Span> spans;
  for (int round = 0; round < 2000; ++round) {
    std::string bytes;
    for (uint64_t n = random.Below(30); n > 0; --n) bytes += parts[random.Below(std::size(parts))];
    const std::string_view text = bytes;
    splitter.Split(text, spans);
    uint32_t end = 0;
    for (const Span span : spans) {
      ASSERT_TRUE(end <= span.begin && span.begin < span.end) << text;
      ASSERT_EQ(TrimSpace(text.substr(end, span.end - end)), text.substr(span.begin, span.size()));
      end = span.end;
    }
    ASSERT_EQ(TrimSpace(text.substr(end)), "");
  }
}

}  // namespace
}  // namespace nearkin
