#include <algorithm>
#include <cstdlib>
#include <utility>

#include "indexer/input/formats/package.h"
#include "indexer/input/formats/styles.h"

namespace nearkin {
namespace {

using Node = pugi::xml_node;

std::string_view Value(Node node, std::string_view child) {
  return Attribute(Child(node, child), "val");
}

std::optional<Colour> Shading(Node properties) {
  const Node shading = Child(properties, "shd");
  const std::string_view pattern = Attribute(shading, "val");
  const std::string_view fill = Attribute(shading, "fill");
  if (pattern == "nil") return std::nullopt;
  if (!pattern.empty() && pattern != "clear") return Colour();
  if (fill.empty() || fill == "auto") return std::nullopt;
  return ParseColour(fill);
}

// Of a w:rPr.
Format RunFormat(Node properties) {
  Format format = {.background = Shading(properties)};
  for (const Node property : properties) {
    const std::string_view name = Name(property);
    const std::string_view value = Attribute(property, "val");
    if (name == "vanish") format.hidden = value != "0" && value != "false" && value != "off";
    if (name == "color") format.ink = ParseColour(value);
    if (name == "highlight" && value != "none") format.background = ParseColour(value);
    if (name == "sz" && !value.empty()) {
      format.points = ParsePoints(value, 0).value_or(std::atoi(value.data()) / 2.0F);
    }
  }
  return format;
}

class DocxReader {
 public:
  DocxReader(Node document, Node styles, TextBuilder& out) : out_(out) {
    if (const Node page = Child(document, "background")) {
      page_.background = ParseColour(Attribute(page, "color"));
    }
    // White text may lie on a picture or shape that is behind it.
    if (document.find_node([](Node node) { return Attribute(node, "behindDoc") == "1"; })) {
      page_.background = Colour();
    }
    RunFormat(Child(Child(Child(styles, "docDefaults"), "rPrDefault"), "rPr")).ApplyTo(page_);
    for (const Node style : styles) Define(style);
  }

  void Read(Node root) {
    Walk(root, page_);
    WalkBoxes();
  }

 private:
  void Define(Node style) {
    Format format = RunFormat(Child(style, "rPr"));
    if (!format.background) format.background = Shading(Child(style, "pPr"));
    const std::string_view type = Attribute(style, "type");
    // Which cells a table's style shades depends on where they are.
    if (type == "table" && style.find_node([](Node node) { return Name(node) == "shd"; })) {
      format.background = Colour();
    }
    const std::string_view id = Attribute(style, "styleId");
    if (type == "paragraph" && Attribute(style, "default") == "1") default_style_ = id;
    styles_.Define(id, Value(style, "basedOn"), format);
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
    if (name == "t") {
      for (const Node text : node) out_.Add(text.value(), look.visibility());
    } else if (name == "r") {
      const Node properties = Child(node, "rPr");
      styles_.Apply(Value(properties, "rStyle"), look);
      RunFormat(properties).ApplyTo(look);
      Walk(node, look);
    } else if (name == "p") {
      Paragraph(node, look);
    } else if (name == "tbl" || name == "tc") {
      const Node properties = Child(node, name == "tc" ? "tcPr" : "tblPr");
      styles_.Apply(Value(properties, "tblStyle"), look);
      look.background = Shading(properties).value_or(look.background);
      Walk(node, look);
    } else if (name == "tr") {
      if (Child(Child(node, "trPr"), "del")) return;
      ++rows_open_;
      Walk(node, look);
      --rows_open_;
      row_has_page_end_ = false;
    } else if (name == "txbxContent") {
      boxes_.push_back(node);
    } else if (name == "AlternateContent") {
      // Each holds the same content, in a newer or an older form.
      const size_t before = out_.size() + boxes_.size();
      for (const Node form : node) {
        if (out_.size() + boxes_.size() == before) Walk(form, look);
      }
    } else if (!Mark(name, look) && std::ranges::count(kSkipped, name) == 0) {
      Walk(node, look);
    }
  }

  // Handles an element that stands for a character or a place.
  bool Mark(std::string_view name, const Look& look) {
    if (name == "tab" || name == "ptab" || name == "sym") {
      out_.Space();
    } else if (name == "br" || name == "cr") {
      out_.EndLine();
    } else if (name == "noBreakHyphen") {
      out_.Add("-", look.visibility());
    } else if (name == "lastRenderedPageBreak") {
      // A row that crosses pages has one in each cell.
      if (!std::exchange(row_has_page_end_, rows_open_ > 0)) out_.EndPage();
    } else if (name == "altChunk") {
      out_.Lose(BadInput(
          "it has an embedded file that was not read. Open it in Word and save it again."));
    } else {
      return false;
    }
    return true;
  }

  void Paragraph(Node node, Look look) {
    const Node properties = Child(node, "pPr");
    const std::string_view style = Value(properties, "pStyle");
    styles_.Apply(style.empty() ? default_style_ : style, look);
    look.background = Shading(properties).value_or(look.background);
    Walk(node, look);
    if (Child(Child(properties, "rPr"), "del")) return;  // Its end is deleted: the next joins it.
    out_.EndParagraph();
    WalkBoxes();
  }

  // A text box follows the paragraph that it is anchored in.
  void WalkBoxes() {
    Look look = page_;
    look.background = Colour();
    for (const Node box : std::exchange(boxes_, {})) Walk(box, look);
  }

  TextBuilder& out_;
  Styles styles_;
  std::string_view default_style_;
  Look page_;
  std::vector<Node> boxes_;
  int rows_open_ = 0;
  bool row_has_page_end_ = false;
};

// The part that `from` names as its `kind`, or else `usual`.
absl::StatusOr<std::string> Related(Package& package, const std::string& from,
                                    std::string_view kind, std::string_view usual) {
  const size_t base = from.rfind('/') + 1;
  NK_ASSIGN_OR_RETURN(
      const Node links,
      package.Xml(fmt::format("{}_rels/{}.rels", from.substr(0, base), from.substr(base))));
  const Node link =
      links.find_child([&](Node one) { return Attribute(one, "Type").ends_with(kind); });
  return ResolveLink(from, link ? Attribute(link, "Target") : usual);
}

}  // namespace

absl::Status ReadDocx(Package& package, TextBuilder& out) {
  NK_ASSIGN_OR_RETURN(const std::string main,
                      Related(package, "", "/officeDocument", "word/document.xml"));
  NK_ASSIGN_OR_RETURN(const Node document, package.Xml(main));
  if (!document) return MissingPart(main);
  const auto part = [&](std::string_view kind) -> absl::StatusOr<Node> {
    NK_ASSIGN_OR_RETURN(const std::string name, Related(package, main, fmt::format("/{}", kind),
                                                        fmt::format("{}.xml", kind)));
    return package.Xml(name);
  };
  NK_ASSIGN_OR_RETURN(const Node styles, part("styles"));
  DocxReader reader(document, styles, out);
  reader.Read(Child(document, "body"));
  for (const std::string_view kind : {"footnotes", "endnotes"}) {
    const absl::StatusOr<Node> notes = part(kind);
    if (notes.ok()) reader.Read(*notes);
    out.Lose(notes.status());
  }
  return absl::OkStatus();
}

}  // namespace nearkin
