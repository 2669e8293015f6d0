#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "indexer/input/formats/docx_format.h"
#include "indexer/input/formats/office.h"
#include "indexer/input/formats/readers.h"

namespace nearkin {
namespace {

using Node = pugi::xml_node;
using Role = Layout::Role;

bool LiesBehindText(Node node) {
  return Attribute(node, "behindDoc") == "1" ||
         Attribute(node, "style").find("z-index:-") != std::string_view::npos;
}

// It also reads Word 2003's XML, which has the same elements for text, and its notes in place.
class DocxReader {
 public:
  DocxReader(Node document, Node styles, Package& package, TextBuilder& out)
      : package_(package), out_(out) {
    if (const Node page = Child(document, "background")) {
      page_.background = ParseColour(Attribute(page, "color"));
    }
    // White text may lie on a picture or shape that is behind it.
    if (document.find_node(LiesBehindText)) page_.background = Colour();
    DocxRunFormat(Child(Child(Child(styles, "docDefaults"), "rPrDefault"), "rPr")).ApplyTo(page_);
    for (const Node style : styles) Define(style);
  }

  void Read(Node root, Relations relations) {
    relations_ = std::move(relations);
    Walk(root, page_);
    WalkBoxes();
    while (!notes_.empty()) {
      for (const Node note : std::exchange(notes_, {})) Note(note);
    }
  }

  // The headers and footers that are shown, or the references to them, of what has been read.
  std::vector<Node> Heads(Node settings) const {
    constexpr std::string_view kNames[] = {"headerReference", "footerReference", "hdr", "ftr"};
    const auto is_on = [](Node flag) { return flag && IsOn(Attribute(flag, "val"), true); };
    const bool even = is_on(Child(settings, "evenAndOddHeaders"));
    std::vector<Node> heads;
    for (const Node section : sections_) {
      const bool first = is_on(Child(section, "titlePg"));
      for (const Node head : section) {
        const std::string_view type = Attribute(head, "type");
        const bool shown = type == "first" ? first : type != "even" || even;
        if (shown && std::ranges::count(kNames, Name(head)) > 0) heads.push_back(head);
      }
    }
    return heads;
  }

  void ReadHead(Node root) {
    out_.AddHead([&] { Read(root, {}); });
  }

 private:
  void Define(Node style) {
    const std::string_view id = Attribute(style, "styleId");
    if (Attribute(style, "type") == "paragraph" && IsOn(Attribute(style, "default"), false)) {
      default_style_ = id;
    }
    styles_.Define(id, ChildValue(style, "basedOn"), DocxStyleFormat(style));
  }

  void Walk(Node parent, const Look& look) {
    for (const Node node : parent) {
      if (node.type() == pugi::node_element) Visit(node, look);
    }
  }

  void Visit(Node node, Look look) {
    // Properties, deleted text, the pronunciation above a word, and the codes of fields.
    constexpr std::string_view kSkipped[] = {"pPr",      "rPr", "sdtPr",    "del",
                                             "moveFrom", "rt",  "instrText"};
    const std::string_view name = Name(node);
    const uint32_t begin = out_.here();
    if (name == "t") {
      for (const Node text : node) out_.Add(text.value(), look.visibility());
    } else if (name == "r") {
      const Node properties = Child(node, "rPr");
      styles_.Apply(ChildValue(properties, "rStyle"), look);
      DocxRunFormat(properties).ApplyTo(look);
      Walk(node, look);
    } else if (name == "p") {
      Paragraph(node, look);
    } else if (name == "tbl" || name == "tc") {
      const Node properties = Child(node, name == "tc" ? "tcPr" : "tblPr");
      styles_.Apply(ChildValue(properties, "tblStyle"), look);
      look.background = DocxShading(properties).value_or(look.background);
      Walk(node, look);
      out_.EndPart(Role::kTable, begin);
    } else if (name == "tr") {
      if (Child(Child(node, "trPr"), "del")) return;
      ++rows_open_;
      Walk(node, look);
      --rows_open_;
      row_has_page_end_ = false;
    } else if (name == "hyperlink" || name == "hlink") {
      Walk(node, look);
      if (Attribute(node, "anchor").empty()) out_.EndPart(Role::kLink, begin);
    } else if (name == "footnote" || name == "endnote") {
      if (Name(node.parent()) == "r") out_.MarkNote();
      notes_.push_back(node);
    } else if (name == "sectPr") {
      sections_.push_back(node);
    } else if (name == "txbxContent") {
      boxes_.push_back(node);
    } else if (name == "annotation") {
      if (Attribute(node, "type") == "Word.Insertion") Walk(node, look);
    } else if (name == "AlternateContent") {
      // Each holds the same content, in a newer or an older form.
      const size_t before = out_.size() + boxes_.size();
      for (const Node form : node) {
        if (out_.size() + boxes_.size() == before) Walk(form, look);
      }
    } else if (!Mark(node, look) && std::ranges::count(kSkipped, name) == 0) {
      Walk(node, look);
    }
  }

  // Handles an element that stands for a character, a place or another file.
  bool Mark(Node node, const Look& look) {
    const std::string_view name = Name(node);
    if (name == "tab" || name == "ptab" || name == "sym") {
      out_.Space();
    } else if (name == "br" || name == "cr") {
      out_.EndLine();
    } else if (name == "noBreakHyphen") {
      out_.Add("-", look.visibility());
    } else if (name == "lastRenderedPageBreak") {
      // A row that crosses pages has one in each cell.
      if (!std::exchange(row_has_page_end_, rows_open_ > 0)) out_.EndPage();
    } else if (name == "footnoteReference" || name == "endnoteReference") {
      out_.MarkNote();
    } else if (name == "imagedata" && files_.contains(Attribute(node, "src"))) {
      const std::string_view file = files_.extract(Attribute(node, "src")).mapped();
      out_.pictures().AddBase64(out_.here(), file, CropOf(node));
    } else if (name == "blip" || name == "imagedata") {
      out_.pictures().AddLink(out_.here(), relations_.Target(node), CropOf(node));
    } else if (name == "relIds") {
      out_.Lose(Diagram(relations_.Target(node)));
    } else if (name == "binData") {
      files_[Attribute(node, "name")] = node.child_value();
    } else if (name == "altChunk") {
      const absl::StatusOr<std::string_view> bytes = package_.Take(relations_.Target(node));
      out_.Lose(bytes.ok() ? ReadEmbedded(*bytes, package_, out_) : bytes.status());
      out_.EndParagraph();
    } else {
      return false;
    }
    return true;
  }

  void Paragraph(Node node, Look look) {
    const Node properties = Child(node, "pPr");
    const std::string_view style = ChildValue(properties, "pStyle");
    styles_.Apply(style.empty() ? default_style_ : style, look);
    DocxParagraphFormat(properties).ApplyTo(look);
    if (const Node section = Child(properties, "sectPr")) sections_.push_back(section);
    Walk(node, look);
    // The next paragraph joins one whose end is deleted, and a large first letter.
    const std::string_view capital = Attribute(Child(properties, "framePr"), "dropCap");
    if (Child(Child(properties, "rPr"), "del") || capital == "drop" || capital == "margin") return;
    out_.EndParagraph(look.form);
    WalkBoxes();
  }

  // SmartArt has its text in a part of its own. Each of its shapes is read as a text box, once.
  absl::Status Diagram(const std::string& name) {
    if (!package_.Has(name) || !diagrams_.insert(name).second) return absl::OkStatus();
    NK_ASSIGN_OR_RETURN(const Node root, package_.Xml(name));
    for (const Node point : Child(root, "ptLst")) {
      if (const Node text = Child(point, "t")) boxes_.push_back(text);
    }
    return absl::OkStatus();
  }

  void Note(Node note) {
    const uint32_t begin = out_.here();
    Look look = page_;
    look.form.aside = true;
    Walk(note, look);
    out_.EndPart(Role::kNote, begin);
  }

  // A text box follows the paragraph that it is anchored in.
  void WalkBoxes() {
    Look look = page_;
    look.background = Colour();
    look.form.aside = true;
    for (const Node box : std::exchange(boxes_, {})) Walk(box, look);
  }

  Package& package_;
  TextBuilder& out_;
  Relations relations_;
  Styles styles_;
  std::string_view default_style_;
  Look page_;
  std::vector<Node> boxes_, notes_;
  std::vector<Node> sections_;
  std::set<std::string> diagrams_;
  // Word 2003's pictures, until they are shown.
  std::map<std::string_view, std::string_view> files_;
  int rows_open_ = 0;
  bool row_has_page_end_ = false;
};

}  // namespace

absl::Status ReadDocx(Package& package, TextBuilder& out) {
  NK_ASSIGN_OR_RETURN(const OfficePart main, MainPart(package, "word/document.xml"));
  const auto name_of = [&](std::string_view kind) {
    return main.relations.OfKind(kind, fmt::format("{}.xml", kind));
  };
  // A part that is loaded alone takes a pass over the package.
  std::vector<std::string> names = {name_of("styles"), name_of("settings")};
  for (const char* prefix : {"word/diagrams/data", "word/header", "word/footer"}) {
    std::ranges::move(package.NamesUnder(prefix), std::back_inserter(names));
  }
  package.Load(names).IgnoreError();  // One that is needed fails again below.
  NK_ASSIGN_OR_RETURN(const Node styles, package.Xml(name_of("styles")));
  DocxReader reader(main.root, styles, package, out);
  reader.Read(Child(main.root, "body"), main.relations);
  for (const std::string_view kind : {"footnotes", "endnotes"}) {
    const absl::StatusOr<OfficePart> notes = LoadPart(package, name_of(kind));
    if (notes.ok()) reader.Read(notes->root, notes->relations);
    out.Lose(notes.status());
  }
  std::set<std::string> heads;
  for (const Node reference : reader.Heads(package.Xml(name_of("settings")).value_or(Node()))) {
    const auto [name, is_new] = heads.insert(main.relations.Target(reference));
    if (is_new) reader.ReadHead(package.Xml(*name).value_or(Node()));
  }
  return absl::OkStatus();
}

void ReadWord2003(pugi::xml_node document, TextBuilder& out) {
  Package none;
  DocxReader reader(document, Child(document, "styles"), none, out);
  reader.Read(Child(document, "body"), {});
  for (const Node head : reader.Heads(Child(document, "docPr"))) reader.ReadHead(head);
}

}  // namespace nearkin
