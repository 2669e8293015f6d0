// Gathers the pictures of a document while its text is being built, and then reads them.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "indexer/input/formats/extract.h"
#include "indexer/input/formats/picture.h"

namespace nearkin {

class Pictures {
 public:
  explicit Pictures(const ExtractOptions& options) : options_(options) {}

  // Whether pictures are looked at in a document with so much text. Unless the options ask for
  // that, they are only where they may be most of it.
  bool MatterBeside(size_t text_bytes) const;
  void SetTextBytes(size_t bytes) { text_bytes_ = bytes; }
  // If not, it keeps nothing.
  bool wanted() const { return MatterBeside(text_bytes_); }
  // That of the options, or else one that only looks.
  Recognizer& recognizer();

  // One that has been looked at.
  void Add(Layout::Picture picture);
  // A picture whose file is at hand.
  void Add(uint32_t at, std::string_view bytes, Crop crop = {});
  void AddBase64(uint32_t at, std::string_view encoded, Crop crop = {});
  // One whose file may come later, through Supply().
  void AddLink(uint32_t at, std::string name, Crop crop = {});
  bool Awaits(std::string_view name) const { return links_.contains(name); }
  bool AwaitsAny() const { return wanted() && !links_.empty(); }
  void Supply(std::string_view name, std::string_view bytes);

  // Fills in Layout::pictures, and puts the text of pictures in their places. Gives what is lost.
  absl::Status Finish(std::string& text, Layout& layout) &&;

 private:
  struct File {
    uint32_t at;
    Crop crop;
    std::string bytes;
  };

  struct Link {
    uint32_t at;  // Where it first stands.
    Crop crop;    // What is cut off wherever it stands.
  };

  ExtractOptions options_;
  std::shared_ptr<Recognizer> own_recognizer_;
  size_t text_bytes_ = 0;
  std::vector<Layout::Picture> pictures_;
  std::vector<File> files_;
  size_t file_bytes_ = 0;
  bool past_limit_ = false;
  std::map<std::string, Link, std::less<>> links_;
};

// The loss of so many lines in pictures.
absl::Status UnreadPictures(uint32_t lines, std::string_view remedy);

}  // namespace nearkin
