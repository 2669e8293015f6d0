#include "storage/index/sketch_pages.h"

#include <algorithm>

#include "core/vectors/sketch_table.h"
#include "storage/index/keys.h"

namespace nearkin {

absl::Status WriteSketches(const Segment& segment,
                           absl::FunctionRef<absl::StatusOr<VectorSketch>(DocumentNumber)> get,
                           SortedWriter& out) {
  SketchTable table;
  uint32_t page = 0;
  for (DocumentNumber number = segment.first; number < segment.end; ++number) {
    NK_ASSIGN_OR_RETURN(const VectorSketch sketch, get(number));
    table.Add(sketch);
    if (table.size() < kSketchesPerPage && number + 1 < segment.end) continue;
    NK_RETURN_IF_ERROR(
        out.Put(SegmentKey(segment.id, kSketchPart, page++), AsBytes(table.tiles())));
    table.Clear();
  }
  return absl::OkStatus();
}

absl::StatusOr<SketchReader::Page> SketchReader::PageOf(DocumentNumber number) {
  if (number - page_.first < page_.size) return page_;
  page_ = {};
  const SegmentReader& reader = snapshot_.segment(snapshot_.manifest().SegmentOf(number));
  const Segment& segment = reader.segment();
  const uint32_t page = (number - segment.first) / kSketchesPerPage;
  const DocumentNumber first = segment.first + page * kSketchesPerPage;
  const uint32_t size = std::min(kSketchesPerPage, segment.end - first);
  NK_ASSIGN_OR_RETURN(const std::string_view bytes,
                      reader.OptionalPage(kSketchPart, page, scratch_));
  const size_t tiles = (size + kTileSketches - 1) / kTileSketches;
  if (bytes.size() != tiles * kTileWords * sizeof(uint64_t))
    return BadPage(segment, kSketchPart, page);
  return page_ = {first, size, BytesAs<uint64_t>(bytes).data()};
}

absl::StatusOr<VectorSketch> SketchReader::Get(DocumentNumber number) {
  NK_ASSIGN_OR_RETURN(const Page page, PageOf(number));
  return SketchInTiles(page.tiles, number - page.first);
}

}  // namespace nearkin
