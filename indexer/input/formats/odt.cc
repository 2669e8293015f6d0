#include <absl/strings/str_split.h>

#include <algorithm>
#include <map>
#include <utility>

#include "indexer/input/formats/package.h"
#include "indexer/input/formats/styles.h"

namespace nearkin {
namespace {

using Node = pugi::xml_node;
using Role = Layout::Role;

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
  if (const auto scale = ParsePoints(Attribute(text, "text-scale"), 1)) format.stretch = scale;
  const Node paragraph = Child(style, "paragraph-properties");
  format.left = ParsePoints(Attribute(paragraph, "margin-left"), 0);
  format.first_line = ParsePoints(Attribute(paragraph, "text-indent"), 0);
  if (Attribute(style, "family") == "paragraph") {
    const std::string_view shown = Attribute(style, "display-name");
    format.TakeName(shown.empty() ? Attribute(style, "name") : shown);
  }
  return format;
}

// Of a value such as "rect(1cm, 0cm, 2cm, auto)": the top, right, bottom and left.
Crop CropOf(std::string_view clip) {
  std::vector<float> sides;
  for (const auto side :
       absl::StrSplit(std::string(clip), absl::ByAnyChar("(, )"), absl::SkipEmpty())) {
    sides.push_back(ParsePoints({side.data(), side.size()}, 0).value_or(0));
  }
  return sides.size() == 5 ? Crop{sides[4], sides[1], sides[2], sides[3], /*in_points=*/true}
                           : Crop();
}

// Reads slides too, whose text is all in frames.
class OdtReader {
 public:
  explicit OdtReader(TextBuilder& out) : out_(out) {}

  void DefineStyles(Node styles) {
    for (const Node style : styles) {
      if (Name(style) != "style") continue;
      // White text may lie on a picture or shape that is behind it.
      if (Attribute(Child(style, "graphic-properties"), "run-through") == "background" &&
          Name(styles) == "automatic-styles") {
        page_.background = Colour();
      }
      if (const auto clip = Attribute(Child(style, "graphic-properties"), "clip"); !clip.empty()) {
        crops_[Attribute(style, "name")] = CropOf(clip);
      }
      if (const auto master = Attribute(style, "master-page-name"); !master.empty()) {
        masters_[Attribute(style, "name")] = master;
      }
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
    if (Name(text) == "presentation") page_.background = Colour();
    Walk(text, page_);
    WalkFrames();
    while (!notes_.empty()) {
      for (const Node note : std::exchange(notes_, {})) {
        const uint32_t begin = out_.here();
        Walk(note, {.background = page_.background, .form = {.aside = true}});
        WalkFrames();
        out_.EndPart(Role::kNote, begin);
      }
    }
  }

  // Of the kinds of page that the body has used, and of those that follow them.
  void ReadHeads(Node masters) {
    std::map<std::string_view, Node> unread;
    for (const Node master : masters) unread[Attribute(master, "name")] = master;
    for (std::string_view name : std::exchange(masters_used_, {})) {
      while (const auto master = unread.extract(name)) {
        for (const Node part : master.mapped()) ReadIfHead(part);
        name = Attribute(master.mapped(), "next-style-name");
      }
    }
  }

 private:
  void ReadIfHead(Node part) {
    const bool is_head = Name(part).starts_with("header") || Name(part).starts_with("footer");
    if (is_head && Attribute(part, "display") != "false") out_.AddHead([&] { Read(part); });
  }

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
    // Deleted text, comments, a picture's description, a chart's data, and what lists are made
    // from.
    constexpr std::string_view kSkipped[] = {"tracked-changes", "annotation", "desc",   "ruby-text",
                                             "forms",           "number",     "script", "object"};
    const std::string_view name = Name(node);
    if (name == "s" || name == "tab") return out_.Space();
    if (name == "line-break") return out_.EndLine();
    if (name == "soft-page-break") return out_.EndPage();
    if (name == "note") {
      out_.MarkNote();
      return notes_.push_back(Child(node, "note-body"));
    }
    if (name == "notes") return notes_.push_back(node);  // A speaker's.
    if (name == "binary-data") return;
    if (name == "image") Picture(node);
    if (IsRunningHead(node)) return;
    if (name == "text-box" || name == "custom-shape") return frames_.push_back(node);
    if (std::ranges::count(kSkipped, name) > 0 || name.ends_with("-source") ||
        std::string_view(node.name()) == "svg:title") {
      return;
    }
    const std::string_view style = Attribute(node, "style-name");
    styles_.Apply(style, look);
    if (const auto master = masters_.extract(style)) masters_used_.push_back(master.mapped());
    look.hidden |= name == "section" && Attribute(node, "display") == "none";
    look.form.heading |= name == "h";
    look.form.listed |= name == "list";
    if (name == "table") WalkFrames();  // On a slide, those before it have no paragraph to follow.
    const uint32_t begin = out_.here();
    Walk(node, look);
    if (name == "table") out_.EndPart(Role::kTable, begin);
    if (name == "a" && !Attribute(node, "href").starts_with('#')) out_.EndPart(Role::kLink, begin);
    if (name == "p" || name == "h") out_.EndParagraph(look.form);
    if (name == "p" || name == "h" || name == "page") WalkFrames();
    if (name == "page") out_.EndPage();
  }

  void Picture(Node image) {
    const Crop crop = crops_[Attribute(image.parent(), "style-name")];
    if (const std::string_view link = Attribute(image, "href"); !link.empty()) {
      out_.pictures().AddLink(out_.here(), ResolveLink("", link), crop);
    } else if (const Node file = Child(image, "binary-data")) {
      out_.pictures().AddBase64(out_.here(), file.child_value(), crop);
    }
  }

  // Of a slide.
  static bool IsRunningHead(Node node) {
    constexpr std::string_view kKinds[] = {"page-number", "footer", "header", "date-time"};
    return Name(node).ends_with("-decl") ||
           (Name(node) == "frame" && std::ranges::count(kKinds, Attribute(node, "class")) > 0);
  }

  // A frame follows the paragraph that it is anchored in.
  void WalkFrames() {
    for (const Node frame : std::exchange(frames_, {})) {
      const bool title = Attribute(frame.parent(), "class") == "title";
      Walk(frame, {.background = Colour(), .form = {.heading = title, .aside = true}});
    }
  }

  TextBuilder& out_;
  Styles styles_;
  std::map<std::string_view, Crop> crops_;  // By the style of a picture's frame.
  // The kinds of page, by the style of a paragraph that begins one.
  std::map<std::string_view, std::string_view> masters_;
  std::vector<std::string_view> masters_used_ = {"Standard"};
  Look page_;
  std::vector<Node> frames_;
  std::vector<Node> notes_;
};

absl::Status Read(Node content, Node styles, TextBuilder& out) {
  const Node body = Child(content, "body");
  if (Child(body, "spreadsheet")) return NotADocument("a spreadsheet");
  if (Child(body, "drawing")) return NotADocument("a drawing");
  OdtReader reader(out);
  reader.DefineStyles(Child(styles, "styles"));
  reader.DefinePages(Child(styles, "automatic-styles"));
  reader.DefineStyles(Child(content, "automatic-styles"));
  reader.Read(Child(body, Child(body, "presentation") ? "presentation" : "text"));
  // These may have the names of the body's own.
  reader.DefineStyles(Child(styles, "automatic-styles"));
  reader.ReadHeads(Child(styles, "master-styles"));
  return absl::OkStatus();
}

}  // namespace

absl::Status ReadOpenDocument(Package& package, TextBuilder& out) {
  NK_ASSIGN_OR_RETURN(const Node manifest, package.Xml("META-INF/manifest.xml"));
  if (manifest.find_node([](Node node) { return Name(node) == "encryption-data"; })) {
    return PasswordProtected();
  }
  NK_ASSIGN_OR_RETURN(const Node content, package.Xml("content.xml"));
  NK_ASSIGN_OR_RETURN(const Node styles, package.Xml("styles.xml"));
  return Read(content, styles, out);
}

absl::Status ReadFlatOpenDocument(pugi::xml_node document, TextBuilder& out) {
  return Read(document, document, out);
}

}  // namespace nearkin
