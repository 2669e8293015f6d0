#include "indexer/input/formats/package.h"

#include <absl/strings/escaping.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "indexer/input/archives/archive_reader.h"
#include "indexer/input/streams/encoding.h"
#include "indexer/input/streams/limits.h"
#include "indexer/input/streams/names.h"

namespace nearkin {
namespace {

// Whether only a package has a file of this name.
bool IsPartName(std::string_view name) {
  constexpr std::string_view kNames[] = {"[Content_Types].xml",
                                         "_rels/.rels",
                                         "mimetype",
                                         "META-INF/container.xml",
                                         "META-INF/manifest.xml",
                                         "manifest.rdf",
                                         "Thumbnails/thumbnail.png",
                                         "QuickLook/Thumbnail.jpg",
                                         "buildVersionHistory.plist"};
  constexpr std::string_view kFolders[] = {"word/",     "xl/",        "ppt/",
                                           "docProps/", "customXml/", "Index/"};
  const bool markup = name.ends_with(".xml") || name.ends_with(".rels") || name.ends_with(".iwa");
  return std::ranges::count(kNames, name) > 0 ||
         (markup && std::ranges::any_of(kFolders, [&](auto top) { return name.starts_with(top); }));
}

}  // namespace

bool IsPackage(std::string_view head) {
  constexpr int kEntriesToTry = 64;
  ArchiveReader reader = ArchiveReader::OfStream(Source::Of(head));
  int odt_parts = 0;
  for (int i = 0; i < kEntriesToTry; ++i) {
    const auto entry = reader.Next();
    if (!entry.ok() || !*entry) break;
    const std::string& name = (*entry)->name;
    odt_parts += name == "content.xml" || name == "styles.xml" || name == "meta.xml";
    if (IsPartName(name) || odt_parts > 1) return true;
  }
  return false;
}

absl::StatusOr<Package> Package::Open(std::string_view bytes) {
  Package package;
  package.bytes_ = bytes;
  ArchiveReader reader = ArchiveReader::OfBytes(bytes, /*document=*/true);
  for (size_t count = 0; count <= kMaxPackageParts; ++count) {
    NK_ASSIGN_OR_RETURN(std::optional<ArchiveEntry> entry, reader.Next());
    if (!entry) return package;
    package.names_.insert(std::move(entry->name));
  }
  return OverLimit("it has more than {} parts. Save it as PDF or plain text.", kMaxPackageParts);
}

Package Package::OfFlatXml(pugi::xml_node root) {
  Package package;
  for (const pugi::xml_node node : root) {
    const std::string name = ResolveLink("", Attribute(node, "name"));
    Part& part = package.parts_[*package.names_.insert(name).first];
    part.root = Child(node, "xmlData").find_child([](auto one) { return !Name(one).empty(); });
    absl::Base64Unescape(Child(node, "binaryData").child_value(), &part.bytes);
  }
  package.names_.erase("");
  return package;
}

absl::StatusOr<Package> Package::OpenInner(std::string_view bytes) {
  if (inner_) return BadInput("it holds documents inside documents. Open it and save it again.");
  NK_ASSIGN_OR_RETURN(Package package, Open(bytes));
  package.unpacked_bytes_ = unpacked_bytes_;
  package.inner_ = true;
  return package;
}

bool Package::HasUnder(std::string_view prefix) const {
  const auto next = names_.lower_bound(prefix);
  return next != names_.end() && next->starts_with(prefix);
}

std::vector<std::string> Package::NamesUnder(std::string_view prefix) const {
  const auto first = names_.lower_bound(prefix);
  return {first, std::find_if_not(first, names_.end(),
                                  [&](auto& name) { return name.starts_with(prefix); })};
}

absl::Status Package::Load(const std::vector<std::string>& names) {
  std::set<std::string_view> wanted;
  for (const std::string& name : names) {
    if (Has(name) && !parts_.contains(name)) wanted.insert(name);
  }
  if (wanted.empty()) return absl::OkStatus();
  ArchiveReader reader = ArchiveReader::OfBytes(bytes_, /*document=*/true);
  while (!wanted.empty()) {
    NK_ASSIGN_OR_RETURN(const std::optional<ArchiveEntry> entry, reader.Next());
    if (!entry) return MissingPart(*wanted.begin());
    if (wanted.erase(entry->name) == 0) continue;
    std::string bytes;
    const std::unique_ptr<Source> content = reader.Content();
    char chunk[16 << 10];
    while (const size_t count = content->Read(chunk)) {
      if ((*unpacked_bytes_ += count) > kMaxPackageBytes) {
        return OverLimit(
            "its markup unpacks to more than the limit of {} MiB. Split it, or save it as plain "
            "text.",
            kMaxPackageBytes >> 20);
      }
      bytes.append(chunk, count);
    }
    NK_RETURN_IF_ERROR(content->status());
    parts_[entry->name].bytes = std::move(bytes);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string_view> Package::Bytes(const std::string& name) {
  if (!Has(name)) return MissingPart(name);
  NK_RETURN_IF_ERROR(Load({name}));
  return parts_[name].bytes;
}

absl::StatusOr<std::string_view> Package::Take(const std::string& name) {
  NK_ASSIGN_OR_RETURN(const std::string_view bytes, Bytes(name));
  Part& part = parts_[name];
  return std::exchange(part.taken, true) || part.root ? "" : bytes;
}

absl::StatusOr<pugi::xml_node> Package::Xml(const std::string& name) {
  if (!Has(name)) return pugi::xml_node();
  NK_RETURN_IF_ERROR(Load({name}));
  Part& part = parts_[name];
  if (!part.root) {
    NK_RETURN_IF_ERROR(ParseXml(part.bytes, part.tree));
    part.root = part.tree.document_element();
  }
  return part.root;
}

void Package::SupplyPictures(Pictures& pictures) const {
  for (const auto& [name, part] : parts_) pictures.Supply(name, part.bytes);
  if (bytes_.empty() || !pictures.AwaitsAny()) return;
  ArchiveReader reader = ArchiveReader::OfBytes(bytes_, /*document=*/true);
  std::string bytes;
  for (auto entry = reader.Next(); entry.ok() && *entry; entry = reader.Next()) {
    if (!pictures.Awaits((*entry)->name) || (*entry)->size > kMaxPictureBytes) continue;
    bytes.resize((*entry)->size);
    const std::unique_ptr<Source> content = reader.Content();
    for (std::span<char> room = bytes; !room.empty();) {
      const size_t count = content->Read(room);
      room = room.subspan(count == 0 ? room.size() : count);
    }
    pictures.Supply((*entry)->name, bytes);
  }
}

std::string ResolveLink(std::string_view from, std::string_view link) {
  std::string path(link.starts_with('/') ? "" : from.substr(0, from.rfind('/') + 1));
  for (link = link.substr(0, link.find('#')); !link.empty();) {
    const std::string_view step = link.substr(0, link.find('/'));
    link.remove_prefix(std::min(link.size(), step.size() + 1));
    if (step == "..") {
      if (!path.empty()) path.pop_back();
      path.resize(path.rfind('/') + 1);
    } else if (step != "." && !step.empty()) {
      for (const char* at = step.begin(); at != step.end(); ++at) {
        uint8_t byte = *at;
        if (*at == '%' && step.end() - at > 2)
          at = std::from_chars(at + 1, at + 3, byte, 16).ptr - 1;
        path += static_cast<char>(byte);
      }
      if (!link.empty()) path += '/';
    }
  }
  return path;
}

absl::Status MissingPart(std::string_view name) {
  return BadInput("it is damaged: the part \"{}\" is missing. Save it again.", EscapeName(name));
}

static absl::Status ReadText(Package& package, TextBuilder& out) {
  if (package.HasUnder("xl/")) return NotADocument("a spreadsheet");
  if (package.HasUnder("ppt/")) return ReadPptx(package, out);
  if (package.HasUnder("word/") || package.Has("_rels/.rels")) return ReadDocx(package, out);
  if (package.Has("META-INF/container.xml")) return ReadEpub(package, out);
  if (package.Has("content.xml") || package.Has("encrypted-package")) {
    return ReadOpenDocument(package, out);
  }
  if (package.HasUnder("Index/") || package.Has("Index.zip") || package.HasUnder("QuickLook/") ||
      package.Has("buildVersionHistory.plist")) {
    return NotADocument(kAppleFile);
  }
  if (package.Has("[Content_Types].xml") || package.Has("mimetype")) {
    return BadInput("it is damaged: the part with its text is missing. Save it again.");
  }
  return BadInput("this is a zip file and not one document. Rename it to end in .zip.");
}

absl::Status ReadPackage(Package& package, TextBuilder& out) {
  NK_RETURN_IF_ERROR(ReadText(package, out));
  package.SupplyPictures(out.pictures());
  return absl::OkStatus();
}

}  // namespace nearkin
