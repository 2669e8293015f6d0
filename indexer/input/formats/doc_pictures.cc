// Drawings are records ([MS-ODRAW]), which are found by their headers wherever they lie. A picture
// in a line of text is in the stream Data, after the properties of its shape. One that floats is in
// WordDocument, and its shape and its entry in the list of pictures are among the tables.
#include "indexer/input/formats/doc_pictures.h"

#include <map>
#include <utility>
#include <vector>

#include "indexer/input/formats/compound_file.h"

namespace nearkin {
namespace {

enum Type : uint32_t { kEntry = 0xF007, kProperties = 0xF00B, kJpeg = 0xF01D, kPng = 0xF01E };

struct Record {
  size_t at;  // Of its header.
  uint32_t type;
  std::string_view body;  // For a picture, only its file.
};

// Those of the types above.
std::vector<Record> FindRecords(std::string_view stream) {
  constexpr size_t kHeaderBytes = 8, kEntryBytes = 36, kPropertyBytes = 6;
  std::vector<Record> records;
  for (size_t last = 2; (last = stream.find('\xF0', last + 1)) != stream.npos;) {
    const size_t at = last - 3;
    const uint32_t version = NumberAt(stream, at, 1) & 0xF, instance = NumberAt(stream, at, 2) >> 4;
    const uint32_t type = NumberAt(stream, at + 2, 2), size = NumberAt(stream, at + 4, 4);
    std::string_view body = BytesAt(stream, at + kHeaderBytes, size);
    if (body.size() < size) continue;
    if (type == kJpeg || type == kPng) {
      body = BytesAt(body, instance % 2 == 1 ? 33 : 17);  // One or two ids, and a tag.
      if (!BeginsAsImage(body)) continue;
      last += size;
    } else if (type == kProperties && version == 3) {
      body = body.substr(0, kPropertyBytes * instance);
      last += body.size();
    } else if (type != kEntry || version != 2 || size < kEntryBytes) {
      continue;
    }
    records.push_back({at, type, body});
  }
  return records;
}

struct Shape {
  Crop crop;
  uint32_t picture = 0;  // Its place in the list, from 1.
};

// Each property is an id of 14 bits, two flags, and a value of 4 bytes.
Shape ShapeOf(std::string_view properties) {
  enum Id { kTop = 0x100, kBottom, kLeft, kRight, kPicture };
  Shape shape;
  for (; !properties.empty(); properties = BytesAt(properties, 6)) {
    const uint32_t id = NumberAt(properties, 0, 2) & 0x3FFF, value = NumberAt(properties, 2, 4);
    const float share = static_cast<int32_t>(value) / 65'536.0F;
    if (id == kTop) shape.crop.top = share;
    if (id == kBottom) shape.crop.bottom = share;
    if (id == kLeft) shape.crop.left = share;
    if (id == kRight) shape.crop.right = share;
    if (id == kPicture) shape.picture = value;
  }
  return shape;
}

// By the place of each floating picture in WordDocument.
std::map<size_t, Crop> FloatingCrops(std::string_view tables) {
  constexpr size_t kPlaceInEntry = 28;
  std::vector<size_t> places;
  std::map<size_t, Crop> crops;
  for (const Record& record : FindRecords(tables)) {
    if (record.type == kEntry) places.push_back(NumberAt(record.body, kPlaceInEntry, 4));
    if (record.type != kProperties) continue;
    const Shape shape = ShapeOf(record.body);
    if (shape.picture == 0 || shape.picture > places.size()) continue;
    Crop& crop = crops.emplace(places[shape.picture - 1], shape.crop).first->second;
    crop = crop.Least(shape.crop);
  }
  return crops;
}

bool IsPicture(const Record& record) { return record.type == kJpeg || record.type == kPng; }

}  // namespace

void AddDocPictures(std::string_view document, std::string_view tables, std::string_view data,
                    TextBuilder& out) {
  std::map<size_t, Crop> floating = FloatingCrops(tables);
  for (const Record& record : FindRecords(document)) {
    if (IsPicture(record)) out.pictures().Add(out.here(), record.body, floating[record.at]);
  }
  Crop crop;
  for (const Record& record : FindRecords(data)) {
    if (record.type == kProperties) crop = ShapeOf(record.body).crop;
    if (IsPicture(record)) out.pictures().Add(out.here(), record.body, std::exchange(crop, {}));
  }
}

}  // namespace nearkin
