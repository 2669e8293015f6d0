#include "indexer/input/formats/ocr/tesseract.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <utility>

#include "indexer/input/formats/ocr/languages.h"
#include "indexer/input/streams/encoding.h"
#include "indexer/input/streams/names.h"

namespace nearkin {
namespace {

std::string_view TakeUntil(char end, std::string_view& text) {
  const std::string_view taken = text.substr(0, text.find(end));
  text.remove_prefix(std::min(text.size(), taken.size() + 1));
  return taken;
}

absl::StatusOr<Converter::Output> Run(std::string_view input, std::vector<std::string> arguments,
                                      const Cancelled& cancelled) {
  NK_ASSIGN_OR_RETURN(const Converter converter, Converter::For(input, "tesseract-ocr"));
  arguments.insert(arguments.begin(), "tesseract");
  return converter.RunForOcr(arguments, cancelled);
}

struct Row {
  enum Level { kParagraph = 3, kLine = 4, kWord = 5 };

  int level;
  OcrWord word;
};

// Its cells: level, five ordinals, left, top, width, height, confidence, text.
std::optional<Row> ParseRow(std::string_view row) {
  constexpr float kLargest = 1e6;
  std::array<float, 11> numbers;
  for (float& number : numbers) {
    const std::string_view cell = TakeUntil('\t', row);
    if (std::from_chars(cell.begin(), cell.end(), number).ec != std::errc()) return std::nullopt;
    if (!(std::abs(number) < kLargest)) return std::nullopt;
  }
  const float left = numbers[6], top = numbers[7];
  return Row{
      static_cast<int>(numbers[0]),
      {{left, top, left + numbers[8], top + numbers[9]}, std::string(Trim(row)), numbers[10]}};
}

bool HasHebrewOrArabic(std::string_view text) {
  return std::ranges::any_of(text, [](uint8_t first) { return first >= 0xD7 && first <= 0xDB; });
}

void FindJoinedWords(std::string_view text, std::vector<OcrLine>& lines) {
  constexpr size_t kWidestGap = 200;  // Bytes of spaces and direction marks.
  for (OcrLine& line : lines) {
    // Tesseract puts the spaces of such a line on the wrong side of its words.
    const bool right_to_left = std::ranges::any_of(line.words, HasHebrewOrArabic, &OcrWord::text);
    for (OcrWord& word : line.words) {
      const size_t at = text.substr(0, kWidestGap + word.text.size()).find(word.text);
      if (at == text.npos) continue;
      word.joined = at == 0 && !right_to_left;
      text.remove_prefix(at + word.text.size());
    }
  }
}

// Tesseract often reads the English word "I" as a bar.
void MendBars(std::vector<OcrWord>& words) {
  for (size_t i = 0; i < words.size(); ++i) {
    std::string& text = words[i].text;
    const bool before_word = i + 1 < words.size() && absl::ascii_islower(words[i + 1].text[0]);
    if ((text == "|" && before_word) || text.starts_with("|'") || text.starts_with("|’"))
      text[0] = 'I';
  }
}

}  // namespace

std::vector<OcrLine> ParseOcrLines(std::string_view output) {
  std::string repaired;
  output = Decode(output, "UTF-8", repaired);
  TakeUntil('\n', output);
  std::vector<OcrLine> lines;
  uint32_t paragraph = 0;
  for (std::string_view rest = output; auto row = ParseRow(TakeUntil('\n', rest)); output = rest) {
    paragraph += row->level == Row::kParagraph;
    if (row->level == Row::kLine) lines.push_back({row->word.box, paragraph});
    if (row->level == Row::kWord && !lines.empty() && !row->word.text.empty()) {
      lines.back().words.push_back(std::move(row->word));
    }
  }
  std::erase_if(lines, [](const OcrLine& line) { return line.words.empty(); });
  FindJoinedWords(output, lines);
  return lines;
}

std::vector<std::string> InstalledLanguages() {
  const absl::StatusOr<Converter::Output> listed = Run("", {"--list-langs"}, {});
  std::vector<std::string> languages;
  std::string_view rest = listed.ok() ? std::string_view(listed->text) : "";
  for (TakeUntil('\n', rest); !rest.empty();) languages.emplace_back(TakeUntil('\n', rest));
  std::erase(languages, "osd");  // The data that tells orientation and script.
  return languages;
}

absl::StatusOr<std::vector<OcrLine>> RecognizeLines(const GreyPicture& picture,
                                                    std::span<const std::string> languages,
                                                    bool one_block, const Cancelled& cancelled) {
  // In heights of a small letter. At Tesseract's own 1.25, Thai's tone marks make lines of their
  // own.
  const char* const least_line = std::ranges::count(languages, "tha") > 0 ? "2.5" : "1.25";
  NK_ASSIGN_OR_RETURN(
      const Converter::Output output,
      Run(EncodePgm(picture),
          {Converter::InputPath(), "stdout", "-l", fmt::format("{}", fmt::join(languages, "+")),
           "--dpi", "300", "--psm", one_block ? "6" : "3", "-c", "tessedit_create_tsv=1", "-c",
           "tessedit_create_txt=1", "-c", "preserve_interword_spaces=1", "-c",
           "tessedit_do_invert=0", "-c", fmt::format("textord_min_linesize={}", least_line)},
          cancelled));
  if (!output.succeeded) {
    return BadInput("Tesseract failed. Install the package {} again.",
                    LanguagePackage(languages.front()));
  }
  std::vector<OcrLine> lines = ParseOcrLines(output.text);
  if (std::ranges::count(languages, "eng") > 0) {
    for (OcrLine& line : lines) MendBars(line.words);
  }
  return lines;
}

absl::StatusOr<Orientation> FindOrientation(const GreyPicture& picture,
                                            const Cancelled& cancelled) {
  NK_ASSIGN_OR_RETURN(const Converter::Output output,
                      Run(EncodePgm(picture),
                          {Converter::InputPath(), "stdout", "--dpi", "300", "--psm", "0", "-c",
                           "min_characters_to_try=20"},
                          cancelled));
  Orientation found;
  for (std::string_view rest = output.text; !rest.empty();) {
    std::string_view value = TakeUntil('\n', rest);
    const std::string_view name = TakeUntil(':', value);
    value = Trim(value);
    if (name == "Script") found.script = value;
    if (name == "Rotate") {
      found.quarter_turns = value == "90" ? 1 : value == "180" ? 2 : value == "270" ? 3 : 0;
    }
  }
  return found;
}

}  // namespace nearkin
