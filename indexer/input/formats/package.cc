#include <algorithm>
#include <charconv>
#include <set>

#include "indexer/input/archive_reader.h"
#include "indexer/input/encoding.h"
#include "indexer/input/formats/formats.h"
#include "indexer/input/formats/xml.h"
#include "indexer/input/limits.h"
#include "indexer/input/names.h"

namespace nearkin {
namespace {

absl::StatusOr<Package> Unzip(std::string_view bytes) {
  constexpr std::string_view kTextual[] = {"xml", "rels", "opf", "xhtml", "html", "htm"};
  Package package;
  size_t total = 0;
  ArchiveReader reader = ArchiveReader::OfBytes(bytes);
  while (true) {
    NK_ASSIGN_OR_RETURN(const std::optional<ArchiveEntry> entry, reader.Next());
    if (!entry) return package;
    Buffer<char>& member = package[entry->name];
    if (std::ranges::count(kTextual, Extension(entry->name)) == 0) continue;
    NK_RETURN_IF_ERROR(reader.Content()->ReadAll(member, entry->size));
    total += member.capacity();
    if (total > kMaxInputBytes) return TooLarge("unzipped document");
  }
}

// What the tables of contents of DOCX and EPUB say.
struct Contents : XmlHandler {
  bool Open(std::string_view name, const XmlAttributes& attributes) override {
    if (name == "Relationship" && attributes["Type"].ends_with("/officeDocument")) {
      root = attributes["Target"];
      if (root.starts_with('/')) root.erase(0, 1);
    }
    if (name == "rootfile" && root.empty()) root = attributes["full-path"];
    if (name == "item") items[std::string(attributes["id"])] = attributes["href"];
    if (name == "itemref") spine.emplace_back(attributes["idref"]);
    return true;
  }

  std::string root;
  std::map<std::string, std::string> items;
  std::vector<std::string> spine;
};

// The member that `link` names from within `from`.
std::string Resolve(std::string_view from, std::string_view link) {
  const auto parent = [](std::string_view path) { return path.substr(0, path.rfind('/') + 1); };
  from = parent(from);
  for (; link.starts_with("./") || link.starts_with("../");
       link.remove_prefix(link.find('/') + 1)) {
    if (link[1] == '.') from = parent(from.substr(0, from.size() - 1));
  }
  std::string path(from);
  for (size_t at = 0; at < link.size(); ++at) {
    uint8_t byte = link[at];
    if (byte == '%' && at + 2 < link.size()) {
      std::from_chars(&link[at + 1], &link[at + 1] + 2, byte, 16);
      at += 2;
    }
    path += static_cast<char>(byte);
  }
  return path;
}

absl::Status ReadEpub(const Package& package, TextBuilder& text) {
  if (package.contains("META-INF/rights.xml")) {
    return BadInput("the book is encrypted. Use a copy without copy protection.");
  }
  Contents contents;
  NK_RETURN_IF_ERROR(ParseXml(Member(package, "META-INF/container.xml"), contents));
  NK_RETURN_IF_ERROR(ParseXml(Member(package, contents.root), contents));
  std::set<std::string> seen;
  for (const std::string& id : contents.spine) {
    const std::string path = Resolve(contents.root, contents.items[id]);
    if (!package.contains(path)) {
      return BadInput("the book lacks its chapter \"{}\". Copy it again.", EscapeName(path));
    }
    if (!seen.insert(path).second) continue;
    const std::string_view bytes = Member(package, path);
    NK_ASSIGN_OR_RETURN(const Encoding encoding, DeclaredEncoding(bytes, ""));
    std::string decoded;
    NK_RETURN_IF_ERROR(ReadHtml(Decode(bytes.substr(encoding.mark), encoding.name, decoded), text));
  }
  return absl::OkStatus();
}

}  // namespace

std::string_view Member(const Package& package, std::string_view name) {
  const auto found = package.find(name);
  return found == package.end() ? "" : View(found->second);
}

absl::Status ReadPackage(std::string_view bytes, TextBuilder& text) {
  NK_ASSIGN_OR_RETURN(const Package package, Unzip(bytes));
  Contents contents;
  if (package.contains("_rels/.rels"))
    ParseXml(Member(package, "_rels/.rels"), contents).IgnoreError();
  if (!package.contains(contents.root)) contents.root = "word/document.xml";
  if (package.contains(contents.root) && !contents.root.starts_with("xl/") &&
      !contents.root.starts_with("ppt/")) {
    return ReadDocx(package, contents.root, text);
  }
  if (package.contains("content.xml")) return ReadOdt(package, text);
  if (package.contains("META-INF/container.xml")) return ReadEpub(package, text);
  if (package.contains("Index/Document.iwa") || package.contains("Index.zip"))
    return PagesRefusal();
  if (package.contains("[Content_Types].xml")) {
    return BadInput("this is a spreadsheet or a presentation. Save it as CSV or PDF.");
  }
  return BadInput("this is a zip file with no document of its own. Give it a name ending in .zip.");
}

}  // namespace nearkin
