// sight = fixed frames, lines_of_text, width, height, running_text, unread_ink, unread_strokes,
//         scene, damaged; string doubt; word*
// word  = fixed box; string text
#include "indexer/input/formats/ocr/sight.h"

#include <algorithm>

#include "core/base/bytes.h"
#include "indexer/input/formats/text_builder.h"

namespace nearkin {

PdfPage Sight::AsPage(float longer_side) const {
  const float scale = longer_side / std::max({width, height, 1.0F});
  std::vector<PdfWord> scaled = words;
  for (auto& [box, text] : scaled) {
    box = {box.left * scale, box.top * scale, box.right * scale, box.bottom * scale};
  }
  PdfPage page = {.width = width * scale, .height = height * scale, .lines = LinesOfWords(scaled)};
  for (PdfLine& line : page.lines) line.recognized = true;
  return page;
}

std::string_view Sight::DoubtAsPage() const {
  if (!doubt.empty() || running_text || !unread_ink) return doubt;
  return "it is an image in which OCR found no running text. If it shows handwriting, ask for the "
         "original.";
}

void WriteSights(std::span<const Sight> sights, TextBuilder& out) {
  constexpr float kHeightOfA4 = 842;
  std::vector<PdfPage> pages;
  for (const Sight& sight : sights) {
    pages.push_back(sight.AsPage(kHeightOfA4));
    if (sight.unread_strokes) pages.back().pictured_lines = 0;
  }
  RemoveRunningHeads(pages);
  WritePdfPages(std::move(pages), out);
}

std::string EncodeSight(const Sight& sight) {
  std::string out;
  PutFixed(out, sight.frames);
  PutFixed(out, sight.lines_of_text);
  PutFixed(out, sight.width);
  PutFixed(out, sight.height);
  PutFixed<uint8_t>(out, sight.running_text);
  PutFixed<uint8_t>(out, sight.unread_ink);
  PutFixed<uint8_t>(out, sight.unread_strokes);
  PutFixed<uint8_t>(out, sight.scene);
  PutFixed<uint8_t>(out, sight.damaged);
  PutString(out, sight.doubt);
  for (const PdfWord& word : sight.words) {
    PutFixed(out, word.box);
    PutString(out, word.text);
  }
  return out;
}

std::optional<Sight> DecodeSight(std::string_view bytes) {
  ByteReader in(bytes);
  Sight sight = {.frames = in.Fixed<uint32_t>(),
                 .lines_of_text = in.Fixed<uint32_t>(),
                 .width = in.Fixed<float>(),
                 .height = in.Fixed<float>(),
                 .running_text = in.Fixed<uint8_t>() != 0,
                 .unread_ink = in.Fixed<uint8_t>() != 0,
                 .unread_strokes = in.Fixed<uint8_t>() != 0,
                 .scene = in.Fixed<uint8_t>() != 0,
                 .damaged = in.Fixed<uint8_t>() != 0,
                 .doubt = std::string(in.String())};
  while (!in.done()) sight.words.push_back({in.Fixed<PdfBox>(), std::string(in.String())});
  return in.ok() ? std::optional(std::move(sight)) : std::nullopt;
}

}  // namespace nearkin
