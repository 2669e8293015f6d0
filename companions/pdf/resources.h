// What the pages of one file share: fonts and layers.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>

#include "companions/pdf/font.h"
#include "companions/pdf/objects.h"

namespace nearkin {

// The glyphs of a canvas point into it.
class PdfResources {
 public:
  explicit PdfResources(const PdfObject& catalog);

  // A font that is no object of its own is known by its `name` in the page or form `owner`.
  PdfFont& Font(const PdfObject& font, int owner, std::string_view name);
  // Whether the layer, or the choice among layers, is switched off when the file opens.
  bool IsOff(const PdfObject& layer) const;

 private:
  NamedCMaps cmaps_;
  std::map<std::pair<int, std::string>, std::unique_ptr<PdfFont>> fonts_;
  std::set<int> layers_off_;
};

}  // namespace nearkin
