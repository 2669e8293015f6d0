#include <algorithm>
#include <utility>

#include "indexer/input/formats/package.h"
#include "indexer/input/formats/styles.h"

namespace nearkin {
namespace {

using Node = pugi::xml_node;

Format StyleFormat(Node style) {
  Format format;
  for (const Node properties : style) {
    const std::string_view background = Attribute(properties, "background-color");
    if (!background.empty() && background != "transparent")
      format.background = ParseColour(background);
    const std::string_view fill = Attribute(properties, "fill");
    if (!fill.empty() && fill != "none") format.background = Colour();
  }
  const Node text = Child(style, "text-properties");
  if (const auto ink = Attribute(text, "color"); !ink.empty()) format.ink = ParseColour(ink);
  if (Attribute(text, "use-window-font-color") == "true") format.ink = Colour();
  if (const auto shown = Attribute(text, "display"); !shown.empty())
    format.hidden = shown == "none";
  format.points = ParsePoints(Attribute(text, "font-size"), Look().points);
  return format;
}

class OdtReader {
 public:
  explicit OdtReader(TextBuilder& out) : out_(out) {}

  void DefineStyles(Node styles) {
    for (const Node style : styles) {
      if (Name(style) != "style") continue;
      styles_.Define(Attribute(style, "name"), Attribute(style, "parent-style-name"),
                     StyleFormat(style));
    }
  }

  void DefinePages(Node styles) {
    for (const Node style : styles) {
      if (Name(style) != "page-layout") continue;
      const std::optional<Colour> background = StyleFormat(style).background;
      if (background && !LookAlike(*background, kWhite)) page_.background = Colour();
    }
  }

  void Read(Node text) {
    Walk(text, page_);
    WalkFrames();
    while (!notes_.empty()) {
      for (const Node note : std::exchange(notes_, {})) Walk(note, page_);
    }
  }

 private:
  void Walk(Node parent, const Look& look) {
    for (const Node node : parent) {
      if (node.type() == pugi::node_element) {
        Visit(node, look);
      } else {
        out_.Add(node.value(), look.visibility());
      }
    }
  }

  void Visit(Node node, Look look) {
    // Deleted text, comments, a picture's description and bytes, and what lists are made from.
    constexpr std::string_view kSkipped[] = {"tracked-changes", "annotation", "desc",
                                             "binary-data",     "ruby-text",  "forms",
                                             "number",          "script"};
    const std::string_view name = Name(node);
    if (name == "s" || name == "tab") return out_.Space();
    if (name == "line-break") return out_.EndLine();
    if (name == "soft-page-break") return out_.EndPage();
    if (name == "note") return notes_.push_back(Child(node, "note-body"));
    if (name == "text-box" || name == "custom-shape") return frames_.push_back(node);
    if (std::ranges::count(kSkipped, name) > 0 || name.ends_with("-source") ||
        std::string_view(node.name()) == "svg:title") {
      return;
    }
    styles_.Apply(Attribute(node, "style-name"), look);
    look.hidden |= name == "section" && Attribute(node, "display") == "none";
    Walk(node, look);
    if (name == "p" || name == "h") {
      out_.EndParagraph();
      WalkFrames();
    }
  }

  // A frame follows the paragraph that it is anchored in.
  void WalkFrames() {
    for (const Node frame : std::exchange(frames_, {})) Walk(frame, {.background = Colour()});
  }

  TextBuilder& out_;
  Styles styles_;
  Look page_;
  std::vector<Node> frames_;
  std::vector<Node> notes_;
};

}  // namespace

absl::Status ReadOdt(Package& package, TextBuilder& out) {
  NK_ASSIGN_OR_RETURN(const Node manifest, package.Xml("META-INF/manifest.xml"));
  if (manifest.find_node([](Node node) { return Name(node) == "encryption-data"; })) {
    return PasswordProtected();
  }
  NK_ASSIGN_OR_RETURN(const Node content, package.Xml("content.xml"));
  const Node body = Child(content, "body");
  if (Child(body, "spreadsheet")) return NotADocument("a spreadsheet");
  if (Child(body, "presentation")) return NotADocument("a set of slides");
  if (Child(body, "drawing")) return NotADocument("a drawing");
  NK_ASSIGN_OR_RETURN(const Node styles, package.Xml("styles.xml"));
  OdtReader reader(out);
  reader.DefineStyles(Child(styles, "styles"));
  reader.DefinePages(Child(styles, "automatic-styles"));
  reader.DefineStyles(Child(content, "automatic-styles"));
  reader.Read(Child(body, "text"));
  return absl::OkStatus();
}

}  // namespace nearkin
