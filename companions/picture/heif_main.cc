// nearkin-heif FILE
//
// Prints a HEIC or AVIF image as a PGM. It stands apart from nearkin-picture because libheif loads
// video codecs, which are large, and which the wheel does not carry.
#include <libheif/heif.h>

#include <string>

#include "companions/picture/common.h"
#include "indexer/input/formats/picture.h"

namespace nearkin {
namespace {

// libheif turns the picture as its file says.
std::string Convert(std::string_view bytes) {
  const Owned<heif_context, heif_context_free> file(heif_context_alloc());
  heif_context_set_max_decoding_threads(file.get(), 0);
  heif_context_read_from_memory_without_copy(file.get(), bytes.data(), bytes.size(), nullptr);
  heif_image_handle* handle = nullptr;
  if (heif_context_get_primary_image_handle(file.get(), &handle).code != heif_error_Ok) {
    throw Undecodable();
  }
  const Owned<heif_image_handle, heif_image_handle_release> owned_handle(handle);
  CheckSize(heif_image_handle_get_width(handle), heif_image_handle_get_height(handle));
  const Owned<heif_decoding_options, heif_decoding_options_free> options(
      heif_decoding_options_alloc());
  options->convert_hdr_to_8bit = 1;
  heif_image* decoded = nullptr;
  const heif_error error =
      heif_decode_image(handle, &decoded, heif_colorspace_RGB, heif_chroma_444, options.get());
  if (error.code != heif_error_Ok) {
    throw std::runtime_error("libheif cannot decode the image. Ask for it as a JPEG.");
  }
  const Owned<heif_image, heif_image_release> owned_image(decoded);
  int stride = 0;
  const uint8_t* green = heif_image_get_plane_readonly(decoded, heif_channel_G, &stride);
  if (green == nullptr) throw Undecodable();
  GreyPicture picture = {static_cast<size_t>(heif_image_get_width(decoded, heif_channel_G)),
                         static_cast<size_t>(heif_image_get_height(decoded, heif_channel_G))};
  for (size_t y = 0; y < picture.height; ++y, green += stride) {
    picture.pixels.append(green, green + picture.width);
  }
  return EncodePgm(picture);
}

}  // namespace
}  // namespace nearkin

int main(int count, char** words) {
  return count == 2 ? nearkin::Print(words[1], nearkin::Convert) : 2;
}
