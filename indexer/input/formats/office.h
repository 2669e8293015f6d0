// What DOCX and PPTX have in common: parts that name each other through relations.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "core/base/status.h"
#include "indexer/input/formats/package.h"
#include "indexer/input/formats/picture.h"

namespace nearkin {

// Those of one part. They last as long as the package.
class Relations {
 public:
  Relations() = default;
  // `list` is the root of the part's ".rels".
  Relations(std::string part, pugi::xml_node list);

  // The part that an element names by its r:id, r:embed or r:dm, or "".
  std::string Target(pugi::xml_node element) const;
  // The first part of a kind such as "styles", or else `usual`.
  std::string OfKind(std::string_view kind, std::string_view usual) const;

 private:
  std::string part_;
  pugi::xml_node list_;
  std::map<std::string_view, std::string_view> targets_;
};

struct OfficePart {
  pugi::xml_node root;  // Null if the package lacks the part.
  Relations relations;
};

// Of an element that names a picture: "blip", or VML's "imagedata".
Crop CropOf(pugi::xml_node picture);

// The name of the part that holds the relations of `part`.
std::string RelationsName(std::string_view part);
absl::StatusOr<OfficePart> LoadPart(Package& package, const std::string& name);
// Fails if it is missing.
absl::StatusOr<OfficePart> MainPart(Package& package, std::string_view usual);

}  // namespace nearkin
