#include <algorithm>
#include <utility>
#include <vector>

#include "indexer/input/formats/ocr/doubts.h"
#include "indexer/input/formats/ocr/recognizer.h"
#include "indexer/input/formats/readers.h"
#include "indexer/input/streams/limits.h"

namespace nearkin {

absl::Status ReadImage(std::string_view bytes, TextBuilder& out) {
  Recognizer& recognizer = out.pictures().recognizer();
  if (!recognizer.Reads()) {
    return BadInput("this is an image, which has no text to read. {}", recognizer.Remedy());
  }
  // The first frame tells how many there are.
  const PictureRequest first = PictureRequest::OfFile(bytes, PictureKind::kPage);
  NK_ASSIGN_OR_RETURN(std::vector<Sight> sights, recognizer.See({&first, 1}));
  const size_t frames = std::max(1U, sights.front().frames);
  std::vector<PictureRequest> others(std::min(frames, kMaxOcrPages) - 1, first);
  for (uint32_t i = 0; i < others.size(); ++i) others[i].frame = i + 1;
  NK_ASSIGN_OR_RETURN(const std::vector<Sight> rest, recognizer.See(others));
  sights.insert(sights.end(), rest.begin(), rest.end());

  Doubts doubts("page", frames);
  for (size_t i = 0; i < frames; ++i) {
    doubts.Add(i, i < sights.size() ? std::string(sights[i].DoubtAsPage()) : PastOcrLimit());
  }
  if (std::ranges::none_of(sights, &Sight::running_text)) {
    NK_RETURN_IF_ERROR(doubts.Loss());
    return BadInput("this is an image in which OCR found no running text. Ask for the original.");
  }
  out.Lose(doubts.Loss());
  WriteSights(sights, out);
  return absl::OkStatus();
}

}  // namespace nearkin
