#include "companions/picture/decoding.h"

#include <libexif/exif-data.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "companions/picture/common.h"

namespace nearkin {
namespace {

// That of a screen, which word processors assume if the file gives none.
constexpr int kUsualResolution = 96;

const uint8_t* Data(std::string_view bytes) {
  return reinterpret_cast<const uint8_t*>(bytes.data());
}

Image TurnAsExifSays(Image image, std::string_view bytes) {
  const Owned<ExifData, exif_data_unref> exif(exif_data_new_from_data(Data(bytes), bytes.size()));
  const ExifEntry* entry =
      exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return image;
  const int orientation = exif_get_short(entry->data, exif_data_get_byte_order(exif.get()));
  if (orientation < 2 || orientation > 8) return image;
  // Orientations 1 to 8: whether to mirror it, and then how often to turn it clockwise.
  constexpr std::pair<bool, int> kSteps[] = {{false, 0}, {true, 0},  {false, 2}, {true, 2},
                                             {true, 3},  {false, 1}, {true, 1},  {false, 3}};
  const auto [mirror, turns] = kSteps[orientation - 1];
  if (mirror) image = pixFlipLR(nullptr, image);
  return pixRotateOrth(image, turns);
}

Image DecodeJpeg(std::string_view bytes, int enough, int& reduction) {
  int width = 0, height = 0;
  readHeaderMemJpeg(Data(bytes), bytes.size(), &width, &height, nullptr, nullptr, nullptr);
  while (reduction < 8 && std::max(width, height) / (2 * reduction) >= enough) reduction *= 2;
  CheckSize(width / reduction, height / reduction);
  int warnings = 0;
  Image image =
      pixReadMemJpeg(Data(bytes), bytes.size(), 0, reduction, &warnings, L_JPEG_READ_LUMINANCE);
  if (!image) throw Undecodable();
  return TurnAsExifSays(pixConvertTo8(image, 0), bytes);
}

Image DecodeTiff(std::string_view bytes, int frame, int& frames) {
  const Owned<FILE, fclose> file(fopenReadFromMemory(Data(bytes), bytes.size()));
  tiffGetCount(file.get(), &frames);
  int width = 0, height = 0, across = 0, down = 0;
  readHeaderMemTiff(Data(bytes), bytes.size(), frame, &width, &height, nullptr, nullptr, nullptr,
                    nullptr, nullptr);
  CheckSize(width, height);
  Image image = pixReadMemTiff(Data(bytes), bytes.size(), frame);
  if (!image) throw Undecodable();
  // A fax has half as many rows to the inch as columns.
  pixGetResolution(image, &across, &down);
  if (down > 0 && across / down == 2) return Image(pixScale(Image(pixConvertTo8(image, 0)), 1, 2));
  return image;
}

Image DecodeAny(std::string_view bytes, int frame, int enough, int& frames, int& reduction) {
  constexpr size_t kLeastHeader = 12;
  if (bytes.size() < kLeastHeader) throw Undecodable();
  int format = IFF_UNKNOWN, width = 0, height = 0;
  findFileFormatBuffer(Data(bytes), &format);
  if (format == IFF_JFIF_JPEG) return DecodeJpeg(bytes, enough, reduction);
  if (L_FORMAT_IS_TIFF(format)) return DecodeTiff(bytes, frame, frames);
  pixReadHeaderMem(Data(bytes), bytes.size(), nullptr, &width, &height, nullptr, nullptr, nullptr);
  CheckSize(width, height);
  return Image(pixReadMem(Data(bytes), bytes.size()));
}

}  // namespace

Decoded DecodeImage(std::string_view bytes, int frame, int enough) {
  Decoded decoded;
  int reduction = 1, across = 0, down = 0;
  Image image = DecodeAny(bytes, frame, enough, decoded.frames, reduction);
  pixGetResolution(image, &across, &down);
  decoded.across = static_cast<float>(across > 1 ? across : kUsualResolution) / reduction;
  decoded.down = static_cast<float>(down > 1 ? down : kUsualResolution) / reduction;
  if (image && pixGetColormap(image)) image = pixRemoveColormap(image, REMOVE_CMAP_BASED_ON_SRC);
  if (image && pixGetSpp(image) == 4) image = pixRemoveAlpha(image);
  decoded.grey = pixConvertTo8(image, 0);
  if (!decoded.grey) throw Undecodable();
  return decoded;
}

}  // namespace nearkin
