#include "indexer/input/formats/pictures.h"

#include <absl/strings/escaping.h>

#include <algorithm>
#include <utility>

#include "indexer/input/formats/ocr/doubts.h"
#include "indexer/input/formats/ocr/recognizer.h"
#include "indexer/input/formats/picture.h"
#include "indexer/input/formats/text_builder.h"
#include "indexer/input/streams/limits.h"
#include "indexer/input/streams/names.h"

namespace nearkin {
namespace {

constexpr size_t kPageOfTextBytes = 4000;
constexpr size_t kCaptionBytes = 200;
// Pixels along the longer side.
constexpr float kLargestIcon = 160, kSmallestScan = 700;

// Web pages embed many, and its header spares a child process.
bool IsPngIcon(std::string_view file) {
  const auto is_short = [&](size_t at) {
    return file.substr(at, 3) == std::string_view("\0\0\0", 3) &&
           static_cast<uint8_t>(file[at + 3]) <= kLargestIcon;
  };
  return file.size() > 24 && file.starts_with("\x89PNG") && is_short(16) && is_short(20);
}

// A screenshot that is cut down to a chart still holds the text around it, which nobody sees.
PictureRequest RequestOf(std::string_view bytes, Crop crop) {
  PictureRequest request = PictureRequest::OfFile(bytes, PictureKind::kIllustration);
  if (!crop.cuts()) return request;
  request.identity +=
      fmt::format(" {} {} {} {} {}", crop.left, crop.top, crop.right, crop.bottom, crop.in_points);
  request.draw = [=](bool, const Cancelled& cancelled) {
    return CropPicture(bytes, crop, cancelled);
  };
  return request;
}

std::string TextOf(const Sight& sight) {
  TextBuilder builder;
  WriteSights({&sight, 1}, builder);
  Extraction extraction;
  return std::move(builder).Finish(extraction).ok() ? std::string(Trim(extraction.text)) : "";
}

// Makes `paragraphs` stand after the word at `at`, and moves what comes later.
void InsertRecognized(std::string paragraphs, uint32_t at, std::string& text, Layout& layout) {
  const auto size = static_cast<uint32_t>(paragraphs.size());
  if (at > 0) at = std::min(text.find_first_of(" \n", at), text.size());
  if (at > 0) paragraphs.insert(0, "\n\n");
  if (at == 0 && !text.empty()) paragraphs += "\n\n";
  if (at > 0 && at < text.size() && text.compare(at, 2, "\n\n") != 0) {
    text[at] = '\n';
    paragraphs += '\n';
  }
  text.insert(at, paragraphs);
  const auto move = [&](uint32_t& place) {
    place += at == 0 || place > at ? paragraphs.size() : 0;
  };
  std::ranges::for_each(layout.page_starts, move);
  std::ranges::for_each(layout.note_marks, move);
  for (Layout::Hidden& hidden : layout.hidden) move(hidden.at);
  for (Layout::Picture& picture : layout.pictures) move(picture.at);
  const auto move_span = [&](Span& span) {
    move(span.begin);
    move(span.end);
  };
  std::ranges::for_each(layout.parts, move_span, &Layout::Part::span);
  std::ranges::for_each(layout.recognized, move_span);
  const uint32_t begin = at > 0 ? at + 2 : 0;
  layout.recognized.insert(layout.recognized.begin(), {begin, begin + size});
}

}  // namespace

bool Pictures::MatterBeside(size_t text_bytes) const {
  return options_.look_at_pictures || (options_.recognizer && options_.recognizer->wanted()) ||
         text_bytes <= kPageOfTextBytes;
}

Recognizer& Pictures::recognizer() {
  if (options_.recognizer != nullptr) return *options_.recognizer;
  if (!own_recognizer_) own_recognizer_ = std::make_shared<Recognizer>();
  return *own_recognizer_;
}

void Pictures::Add(Layout::Picture picture) {
  if (wanted() && pictures_.size() < kMaxOcrPages) pictures_.push_back(picture);
}

void Pictures::Add(uint32_t at, std::string_view bytes, Crop crop) {
  constexpr size_t kLargestBullet = 400;  // No file of so few bytes shows a sentence.
  if (!wanted()) return;
  if (!BeginsAsImage(bytes) && CountMetafileLines(bytes) == 0) return Add({at, 0});
  if (bytes.size() <= kLargestBullet || IsPngIcon(bytes)) return;
  file_bytes_ += bytes.size();
  past_limit_ = files_.size() == kMaxOcrPages || file_bytes_ > kMaxBytesOfPictures;
  if (past_limit_) return;
  files_.push_back({at, crop});
  files_.back().bytes = bytes;
}

void Pictures::AddBase64(uint32_t at, std::string_view encoded, Crop crop) {
  std::string bytes;
  if (wanted()) absl::Base64Unescape({encoded.data(), encoded.size()}, &bytes);
  Add(at, bytes, crop);
}

void Pictures::AddLink(uint32_t at, std::string name, Crop crop) {
  if (!wanted() || links_.size() > kMaxOcrPages) return;
  Crop& cut = links_.emplace(std::move(name), Link{at, crop}).first->second.crop;
  cut = cut.Least(crop);
}

void Pictures::Supply(std::string_view name, std::string_view bytes) {
  if (const auto link = links_.find(name); link != links_.end()) {
    const auto [at, crop] = links_.extract(link).mapped();
    Add(at, bytes, crop);
  }
}

absl::Status Pictures::Finish(std::string& text, Layout& layout) && {
  SetTextBytes(text.size());
  // A scanner's own text layer leaves out whatever was written by hand, and nobody has looked.
  if (!layout.recognized.empty() && !recognizer().wanted())
    pictures_.push_back({layout.recognized.front().begin, 0});
  layout.pictures = std::move(pictures_);
  if (!wanted()) return absl::OkStatus();
  for (const auto& [name, link] : links_) layout.pictures.push_back({link.at, 0});
  uint32_t drawn_lines = 0;
  std::erase_if(files_, [&](const File& file) {
    const uint32_t count = CountMetafileLines(file.bytes);
    if (count > 0) layout.pictures.push_back({file.at, count});
    drawn_lines += count;
    return count > 0;
  });
  std::ranges::stable_sort(files_, {}, &File::at);
  std::vector<PictureRequest> requests;
  for (const File& file : files_) requests.push_back(RequestOf(file.bytes, file.crop));
  NK_ASSIGN_OR_RETURN(const std::vector<Sight> sights, recognizer().See(requests));

  Doubts doubts("picture", sights.size());
  uint32_t lines = 0;
  float longest = 0;
  for (size_t i = 0; i < sights.size(); ++i) {
    lines += sights[i].lines_of_text;
    longest = std::max({longest, sights[i].width, sights[i].height});
    // What cannot be decoded, a word processor does not show either.
    if (!sights[i].damaged) doubts.Add(i, sights[i].doubt);
  }
  // From the last, so that the places of the others hold.
  for (size_t i = sights.size(); i-- > 0;) {
    const float side = std::max(sights[i].width, sights[i].height);
    const std::string read = sights[i].running_text ? TextOf(sights[i]) : "";
    if (!read.empty()) InsertRecognized(read, files_[i].at, text, layout);
    if (side == 0 || side > kLargestIcon) {
      layout.pictures.push_back({files_[i].at, read.empty() ? sights[i].lines_of_text : 0});
    }
  }
  std::ranges::stable_sort(layout.pictures, {}, &Layout::Picture::at);

  if (lines > 0 && !recognizer().Reads()) return UnreadPictures(lines, recognizer().Remedy());
  NK_RETURN_IF_ERROR(doubts.Loss());
  if (drawn_lines > 0) return UnreadPictures(drawn_lines, "Ask for the file as a PDF.");
  if (past_limit_ && lines > 0) return OverLimit("some of its pictures are {}", PastOcrLimit());
  // Two files of handwriting under one heading are no duplicates. `check` counts words for this.
  if (!options_.look_at_pictures && !text.empty() && text.size() <= kCaptionBytes &&
      longest >= kSmallestScan) {
    return BadInput(
        "it holds a picture and little else. If its text is in the picture, ask for the original.");
  }
  return absl::OkStatus();
}

absl::Status UnreadPictures(uint32_t lines, std::string_view remedy) {
  return BadInput("it has pictures that seem to show text, about {} lines, which were not read. {}",
                  lines, remedy);
}

}  // namespace nearkin
