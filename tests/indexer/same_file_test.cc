#include "indexer/same_file.h"

#include <algorithm>

#include "tests/indexer/archive.h"

namespace nearkin {
namespace {

class SameFile : public testing::Test {
 protected:
  // Each word, changed in place.
  std::string Misread(const std::function<void(std::string&, size_t)>& change) const {
    std::vector<std::string> words = words_;
    for (size_t i = 0; i < words.size(); ++i) change(words[i], i);
    return Join(words);
  }

  Effect Add(const std::string& text, uint64_t file_hash, bool partial = false) {
    const auto indexer = Must(Indexer::Open(folder_, {.r = 2, .t = 25}, false, alone_, log_));
    EXPECT_OK(indexer->Add(
        {{{.id = "a.pdf", .text = text, .file_hash = file_hash, .partial = partial}}}));
    EXPECT_OK(indexer->Finish());
    const IndexCounts& counts = indexer->counts();
    if (counts.added + counts.replaced > 0)
      return counts.added > 0 ? Effect::kAdded : Effect::kReplaced;
    return counts.refused > 0 ? Effect::kRefused : Effect::kUnchanged;
  }
  std::string Stored() const { return Must(ReadVerified(folder_.path)).at({"", "a.pdf"}).text; }

  Random random_{1};
  const std::vector<std::string> words_ = RandomWords(random_, 300);
  const std::string text_ = Join(words_);
  Scratch scratch_;
  const IndexFolder folder_ = {scratch_.Path("index")};
  Workers alone_{1};
  ProblemLog log_;
};

TEST_F(SameFile, AReadingThatLosesNoLetterIsOfTheSameFile) {
  std::string spaced;
  for (const char c : text_) (spaced += c) += ' ';
  const std::string reversed(text_.rbegin(), text_.rend());
  std::string accented = text_;
  accented.replace(accented.find('i'), 1, "î");
  std::string by_tex = text_;
  by_tex.replace(by_tex.find('i'), 1, "ˆı");
  const std::string markup = "<w:document>" + Misread([](std::string& word, size_t i) {
                               if (i % 30 == 0) word += "</w:t></w:r></w:p><w:p><w:r><w:t>";
                             });
  std::string scrambled = text_;
  std::ranges::sort(scrambled);
  for (const std::string& stored :
       {scrambled, spaced, reversed, by_tex, markup, text_.substr(0, 500)})
    EXPECT_EQ(CompareReadings("a.docx", stored, accented), Readings::kOfOne) << stored;
}

TEST_F(SameFile, AnEditIsNeverTakenForABetterReading) {
  const std::string numbered = Misread([](std::string& word, size_t i) {
    if (i % 10 == 0) word += fmt::format(" {}", i / 10);
  });
  const std::string edited = Misread([](std::string& word, size_t i) {
    if (i == 100) word = "1984";
  });
  EXPECT_EQ(CompareReadings("a.pdf", numbered, text_), Readings::kOfOne);
  EXPECT_EQ(CompareReadings("a.docx", numbered, text_), Readings::kPerhapsOfOne);
  EXPECT_EQ(CompareReadings("a.pdf", edited, text_), Readings::kPerhapsOfOne);
  EXPECT_EQ(CompareReadings("a.docx", edited, text_), Readings::kOfTwoFiles);
  for (const std::string& other : {Prose(random_, 300), Prose(random_, 30), Prose(random_, 1),
                                   text_ + Prose(random_, 400), std::string()}) {
    EXPECT_EQ(CompareReadings("a.pdf", other, text_), Readings::kOfTwoFiles) << other;
  }
}

TEST_F(SameFile, ItsHashDecidesWhateverTheTextsAre) {
  EXPECT_EQ(Add("unreadable glyphs", 1), Effect::kAdded);
  EXPECT_EQ(Add(text_, 1), Effect::kReplaced);
  EXPECT_EQ(Add(text_ + " more", 2), Effect::kRefused);
  EXPECT_EQ(Add(text_ + " more", 0), Effect::kRefused);
  EXPECT_EQ(Add("only the first page", 1, /*partial=*/true), Effect::kUnchanged);
  EXPECT_EQ(Stored(), text_);
}

TEST_F(SameFile, WithoutAHashNoStoredLetterIsLost) {
  const std::string stamped = "DRAFT " + text_;
  EXPECT_EQ(Add(stamped, 0), Effect::kAdded);
  EXPECT_EQ(Add(Prose(random_, 300), 1), Effect::kRefused);
  EXPECT_EQ(Add(text_, 1), Effect::kUnchanged);
  EXPECT_EQ(Stored(), stamped);
  EXPECT_EQ(Add(stamped + " a footnote", 1), Effect::kReplaced);
  EXPECT_EQ(Add(text_, 1), Effect::kReplaced);
}

}  // namespace
}  // namespace nearkin
