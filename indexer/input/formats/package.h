// Documents that are zip files of parts: DOCX, ODT and EPUB.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/status.h"
#include "indexer/input/formats/text_builder.h"
#include "indexer/input/formats/xml.h"

namespace nearkin {

inline constexpr std::string_view kAppleFile = "an Apple Pages, Numbers or Keynote file";

class Package {
 public:
  // `bytes` must outlive the package.
  static absl::StatusOr<Package> Open(std::string_view bytes);

  bool Has(std::string_view name) const { return names_.contains(name); }
  bool HasUnder(std::string_view prefix) const;

  // Unpacks those of these parts that exist, in one pass. Fails once the package has given more
  // than kMaxPackageBytes.
  absl::Status Load(const std::vector<std::string>& names);
  // These load the part if need be. The bytes and the tree last as long as the package.
  absl::StatusOr<std::string_view> Bytes(const std::string& name);
  // The root element, or a null node if there is no such part.
  absl::StatusOr<pugi::xml_node> Xml(const std::string& name);

 private:
  struct Part {
    std::string bytes;
    pugi::xml_document tree;
  };

  std::string_view bytes_;
  std::set<std::string, std::less<>> names_;
  std::map<std::string, Part> parts_;
  size_t unpacked_bytes_ = 0;
};

// The name of the part that a link in the part `from` points to.
std::string ResolveLink(std::string_view from, std::string_view link);
absl::Status MissingPart(std::string_view name);

// Reads whichever kind of package this is, or says what else it is.
absl::Status ReadPackage(std::string_view bytes, TextBuilder& out);
absl::Status ReadDocx(Package& package, TextBuilder& out);
absl::Status ReadOdt(Package& package, TextBuilder& out);
absl::Status ReadEpub(Package& package, TextBuilder& out);

}  // namespace nearkin
