// What OCR's child processes print, what its cache holds, and the judging of text layers. The first
// byte chooses which. Tesseract and the decoders of images are not ours to fuzz.
#include <algorithm>
#include <string>

#include "indexer/input/formats/ocr/reading.h"
#include "indexer/input/formats/ocr/sight.h"
#include "indexer/input/formats/ocr/text_layer.h"
#include "indexer/input/formats/text_builder.h"
#include "indexer/input/streams/encoding.h"
#include "tests/fuzz/fuzz.h"

namespace nearkin {
namespace {

void Write(const Sight& sight) {
  TextBuilder builder;
  WriteSights({&sight, 1}, builder);
  Extraction out;
  if (!std::move(builder).Finish(out).ok()) return;
  Require(IsUtf8(out.text), "the text is UTF-8");
  for (const Span span : out.layout.recognized) {
    Require(span.begin < span.end && span.end <= out.text.size(), "OCR's text is in the text");
  }
}

void ReadTable(std::string_view table, bool without_labels) {
  constexpr size_t kSide = 64;
  const GreyPicture black = {kSide, kSide, std::string(kSide * kSide, '\0')};
  Reading reading(ParseOcrLines(table), black, 0);
  reading.LeavesStrokes(black);
  reading.LoneLines();
  if (reading.running_lines() > 0) reading.Insert(ParseOcrLines(table));
  const Sight sight = {.width = 2000, .height = 3000, .words = reading.Words(without_labels)};
  const std::optional<Sight> again = DecodeSight(EncodeSight(sight));
  Require(again && EncodeSight(*again) == EncodeSight(sight), "the cache changes nothing");
  Write(sight);
}

void ReadPixels(std::string_view pgm) {
  std::optional<GreyPicture> picture = DecodePnm(pgm);
  if (!picture) return;
  Require(picture->pixels.size() == picture->width * picture->height, "each pixel is there");
  Require(picture->Turned(1).Turned(3).pixels == picture->pixels, "four turns change nothing");
  Require(FindTextLines(*picture).count <= picture->height, "lines fit the picture");
  for (const size_t middle : FindLoneLines(*picture, 8)) {
    Require(middle < picture->height, "a line lies in the picture");
  }
  HasStrokes(*picture, 8);
  IsScene(*picture);
}

// A form feed divides the layer from what is seen.
void JudgeLayer(std::string_view bytes) {
  std::string repaired;
  const std::string_view both = Decode(bytes, "UTF-8", repaired);
  const std::string_view layer = both.substr(0, both.find('\f')), seen = both.substr(layer.size());
  LooksScrambled(layer);
  Require(ShareSeen(layer, seen) <= 1, "a share is at most 1");
  IsFalseLayer(layer, seen, LayerKind::kFont);
  Require(!IsFalseLayer(layer, layer, LayerKind::kUnseen), "a true layer is no disguise");
  std::vector<PdfLine> lines = {{.text = std::string(layer), .note_marks = {layer.size()}}};
  MendUnknownLetters(lines, seen);
  Require(IsUtf8(lines[0].text), "mended text is UTF-8");
  Require(lines[0].note_marks[0] == lines[0].text.size(), "a mark keeps its place");
}

const FuzzTarget kOcr("ocr", [](std::string_view bytes) {
  const unsigned choice = TakeByte(bytes) % 5;
  if (choice <= 1) ReadTable(bytes, choice == 1);
  if (choice == 2) ReadPixels(bytes);
  if (choice == 3) JudgeLayer(bytes);
  if (choice == 4) DecodeSight(bytes);
  BeginsAsImage(bytes);
  CountMetafileLines(bytes);
});

}  // namespace
}  // namespace nearkin
