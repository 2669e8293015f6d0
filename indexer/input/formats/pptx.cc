#include <set>
#include <vector>

#include "indexer/input/formats/office.h"

namespace nearkin {
namespace {

using Node = pugi::xml_node;

// What lies behind a slide's text depends on its master and its other shapes, so colour hides none.
class PptxReader {
 public:
  PptxReader(Package& package, TextBuilder& out) : package_(package), out_(out) {}

  // Each part is read once, however often it is named.
  absl::StatusOr<Relations> Read(const std::string& name, bool in_slide = false) {
    if (!package_.Has(name)) return MissingPart(name);
    if (!read_.insert(name).second) return Relations();
    NK_ASSIGN_OR_RETURN(OfficePart part, LoadPart(package_, name));
    Walk(part.root, in_slide ? Relations() : part.relations, {.aside = true});
    return std::move(part.relations);
  }

 private:
  void Walk(Node parent, const Relations& relations, const ParagraphForm& form) {
    for (const Node node : parent) Visit(node, relations, form);
  }

  void Visit(Node node, const Relations& relations, ParagraphForm form) {
    const std::string_view name = Name(node);
    const uint32_t begin = out_.here();
    if (name == "t" && node.text()) {
      const Node properties = Child(node.parent(), "rPr");
      const Look look = {.points = properties.attribute("sz").as_float(1200) / 100};
      out_.Add(node.child_value(), look.visibility());
      if (Child(properties, "hlinkClick")) out_.EndPart(Layout::Role::kLink, begin);
      return;
    }
    if (name == "br") return out_.EndLine();
    if (name == "blip") return out_.pictures().AddLink(begin, relations.Target(node), CropOf(node));
    if (name == "Fallback" || name == "bg") return;
    if (name == "relIds") {  // SmartArt, whose text is in a part of its own.
      const std::string diagram = relations.Target(node);
      if (!diagram.empty()) out_.Lose(Read(diagram, /*in_slide=*/true).status());
      return;
    }
    if (name == "sp") {
      const std::string_view type =
          Attribute(Child(Child(Child(node, "nvSpPr"), "nvPr"), "ph"), "type");
      if (type == "sldNum" || type == "dt" || type == "ftr" || type == "hdr") return;
      form.heading = type == "title" || type == "ctrTitle";
    }
    Walk(node, relations, form);
    if (name == "p") out_.EndParagraph(form);
    if (name == "tbl") out_.EndPart(Layout::Role::kTable, begin);
  }

  Package& package_;
  TextBuilder& out_;
  std::set<std::string> read_;
};

}  // namespace

absl::Status ReadPptx(Package& package, TextBuilder& out) {
  NK_ASSIGN_OR_RETURN(const OfficePart main, MainPart(package, "ppt/presentation.xml"));
  // A part that is loaded alone takes a pass over the package.
  for (const char* folder : {"ppt/slides/", "ppt/notesSlides/", "ppt/diagrams/data"}) {
    NK_RETURN_IF_ERROR(package.Load(package.NamesUnder(folder)));
  }
  PptxReader reader(package, out);
  std::vector<std::string> notes;
  for (const Node slide : Child(main.root, "sldIdLst")) {
    if (Name(slide) != "sldId") continue;
    const absl::StatusOr<Relations> relations = reader.Read(main.relations.Target(slide));
    out.Lose(relations.status());
    out.EndPage();
    if (relations.ok()) notes.push_back(relations->OfKind("notesSlide", ""));
  }
  for (const std::string& name : notes) {
    if (!package.Has(name)) continue;
    const uint32_t begin = out.here();
    out.Lose(reader.Read(name).status());
    out.EndPart(Layout::Role::kNote, begin);
  }
  return absl::OkStatus();
}

}  // namespace nearkin
