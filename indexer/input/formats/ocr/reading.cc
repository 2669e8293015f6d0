#include "indexer/input/formats/ocr/reading.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "indexer/input/formats/quantile.h"

namespace nearkin {
namespace {

// bench/round_trips/scans.py shows what these let through.
constexpr float kSureConfidence = 75;
constexpr float kRubbishConfidence = 50;  // The mean of a line.
constexpr double kLeastShareSure = 0.9;

float Width(const PdfBox& box) { return std::max(1.0F, box.width()); }

size_t LetterBytes(const OcrLine& line) {
  size_t bytes = 0;
  for (const OcrWord& word : line.words) {
    bytes += std::ranges::count_if(
        word.text, [](unsigned char byte) { return byte >= 0x80 || absl::ascii_isalpha(byte); });
  }
  return bytes;
}

// Whether it is of the length of a line of prose, whatever it was read as.
bool IsLong(const OcrLine& line) {
  constexpr float kLeastHeights = 10;
  float width = 0;
  for (const OcrWord& word : line.words) width += Width(word.box);
  return width >= kLeastHeights * line.box.height();
}

// The labels along an axis are as long, but stand far apart or are numbers.
bool IsRunning(const OcrLine& line) {
  constexpr size_t kLeastLetters = 25;
  constexpr float kLeastFilled = 0.7;
  float width = 0;
  for (const OcrWord& word : line.words) width += Width(word.box);
  return LetterBytes(line) >= kLeastLetters && width >= kLeastFilled * Width(line.box);
}

// Specks, the paper's edge and parts of drawings are read as short words, without confidence.
bool IsRubbish(const OcrLine& line) {
  constexpr size_t kLeastLetters = 4;
  float width = 0, confidence = 0;
  for (const OcrWord& word : line.words) {
    width += Width(word.box);
    confidence += Width(word.box) * word.confidence;
  }
  return confidence / width <
         (LetterBytes(line) < kLeastLetters ? kSureConfidence : kRubbishConfidence);
}

float MedianHeight(const std::vector<OcrLine>& lines) {
  std::vector<float> heights;
  for (const OcrLine& line : lines) heights.push_back(line.box.height());
  return Quantile(std::move(heights), 0.5);
}

}  // namespace

Reading::Reading(std::vector<OcrLine> lines, GreyPicture picture, uint32_t marks)
    : rest_(std::move(picture)) {
  constexpr uint32_t kLeastMarks = 100, kMostMarksForByte = 3;
  constexpr uint8_t kInkBelow = 200;
  constexpr double kMostStrayInk = 0.015;  // A page of writing has 0.03 or more.
  for (OcrLine& line : lines) {
    const bool rubbish = IsRubbish(line);
    if (rubbish && !IsLong(line)) continue;
    for (const auto& [box, text, confidence, joined] : line.words) {
      (rubbish || confidence < kSureConfidence ? unsure_ : sure_) += Width(box);
    }
    if (rubbish) continue;
    rest_.Erase(line.box.left, line.box.top, line.box.right, line.box.bottom);
    lines_.push_back(std::move(line));
  }
  missed_lines_ = FindTextLines(rest_).count > 0;
  const double ink =
      std::ranges::count_if(rest_.pixels, [](uint8_t pixel) { return pixel < kInkBelow; });
  unread_ink_ = ink > kMostStrayInk * static_cast<double>(rest_.pixels.size());
  missed_marks_ = marks >= kLeastMarks && marks > kMostMarksForByte * Text().size();
}

std::optional<GreyPicture> Reading::LoneLines() const {
  if (running_lines() == 0) return std::nullopt;
  const float height = MedianHeight(lines_);
  const std::vector<size_t> middles = FindLoneLines(rest_, height);
  if (middles.empty()) return std::nullopt;
  GreyPicture lone = rest_;
  float top = 0;
  for (const size_t middle : middles) {
    lone.Erase(0, top, lone.width, middle - height);
    top = middle + height;
  }
  lone.Erase(0, top, lone.width, lone.height);
  return lone;
}

void Reading::Insert(std::vector<OcrLine> lines) {
  std::erase_if(lines, IsRubbish);
  for (OcrLine& line : lines) {
    rest_.Erase(line.box.left, line.box.top, line.box.right, line.box.bottom);
    // It joins the paragraph of the nearest line in its column.
    const auto nearest = std::ranges::min_element(lines_, {}, [&](const OcrLine& other) {
      return std::pair(other.box.Within(line.box).width() <= 0,
                       std::abs(other.box.top - line.box.top));
    });
    line.paragraph = nearest->paragraph;
    const auto place = nearest + (nearest->box.top < line.box.top);
    lines_.insert(place, std::move(line));
  }
}

bool Reading::LeavesStrokes(GreyPicture picture) const {
  const float height = MedianHeight(lines_), margin = height / 4;
  for (const OcrLine& line : lines_) {
    for (const auto& [box, text, confidence, joined] : line.words) {
      if (confidence < kRubbishConfidence) continue;
      picture.Erase(box.left - margin, line.box.top, box.right + margin, line.box.bottom);
    }
  }
  return HasStrokes(picture, height);
}

bool Reading::many_errors() const { return unsure_ > 0 && share_sure() < kLeastShareSure; }

bool Reading::has_columns() const {
  std::vector<PdfBox> boxes;
  for (const OcrLine& line : lines_) {
    if (IsLong(line)) boxes.push_back(line.box);
  }
  std::ranges::sort(boxes, {}, &PdfBox::top);
  const auto beside = [](const PdfBox& a, const PdfBox& b) {
    return a.Within(b).width() < 0 && b.top < a.bottom + a.height();
  };
  return std::ranges::adjacent_find(boxes, beside) != boxes.end();
}

size_t Reading::running_lines() const { return std::ranges::count_if(lines_, IsRunning); }

std::string Reading::Text() const {
  std::string text;
  for (const OcrLine& line : lines_) {
    for (const OcrWord& word : line.words) text.append(word.joined ? "" : " ").append(word.text);
  }
  return text;
}

std::vector<PdfWord> Reading::Words(bool without_labels) const {
  without_labels &= 2 * running_lines() <= lines_.size();
  std::set<uint32_t> running;
  for (const OcrLine& line : lines_) {
    if (IsRunning(line)) running.insert(line.paragraph);
  }
  const float usual = MedianHeight(lines_);
  std::vector<PdfWord> words;
  for (const OcrLine& line : lines_) {
    if (without_labels && !running.contains(line.paragraph)) continue;
    // A line is lower without tall letters and higher when tilted, in the same size of type.
    const float height = line.box.height(), middle = line.box.top + height / 2;
    const float half = (height < 1.5 * usual ? usual : height) / 2;
    for (const OcrWord& word : line.words) {
      if (!word.joined || &word == &line.words.front()) {
        words.push_back({{word.box.left, middle - half, word.box.right, middle + half}});
      }
      auto& [box, text] = words.back();
      text += word.text;
      box.left = std::min(box.left, word.box.left);
      box.right = std::max(box.right, word.box.right);
    }
  }
  return words;
}

}  // namespace nearkin
