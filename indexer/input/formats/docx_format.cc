#include "indexer/input/formats/docx_format.h"

#include <charconv>

namespace nearkin {
namespace {

using Node = pugi::xml_node;

int Number(std::string_view value) {
  int number = 0;
  std::from_chars(value.data(), value.data() + value.size(), number);
  return number;
}

// A length has a unit, or else counts such parts of a point.
std::optional<float> Points(std::string_view value, float parts) {
  if (value.empty()) return std::nullopt;
  return ParsePoints(value, 0).value_or(Number(value) / parts);
}

// A colour of the theme overrides the one that is spelled out.
Colour Ink(Node colour) {
  const std::string_view theme = Attribute(colour, "themeColor");
  const bool pure = Attribute(colour, "themeShade").empty();
  if (pure && (theme == "background1" || theme == "light1")) return kWhite;
  return ParseColour(Attribute(colour, "val"));
}

void SetRun(Node properties, Format& format) {
  if (const auto shading = DocxShading(properties)) format.background = shading;
  for (const Node property : properties) {
    const std::string_view name = Name(property);
    const std::string_view value = Attribute(property, "val");
    if (name == "vanish") format.hidden = IsOn(value, true);
    if (name == "color") format.ink = Ink(property);
    if (name == "highlight" && value != "none") format.background = ParseColour(value);
    if (name == "sz") format.points = Points(value, 2);
    if (name == "w" && Number(value) > 0) format.stretch = Number(value) / 100.0F;
    if (name == "textFill") {
      const Node outline = Child(properties, "textOutline");
      format.transparent = Child(property, "noFill") && (!outline || Child(outline, "noFill"));
    }
  }
  // WordArt is often white, and shows by its outline.
  if (const Node line = Child(Child(properties, "textOutline"), "solidFill")) {
    const Colour colour = ParseColour(ChildValue(line, "srgbClr"));
    const bool white = LookAlike(colour, kWhite) || ChildValue(line, "schemeClr") == "bg1";
    if (!white) format.ink = Colour();
  }
}

}  // namespace

std::string_view ChildValue(Node node, std::string_view child) {
  return Attribute(Child(node, child), "val");
}

bool IsOn(std::string_view value, bool if_empty) {
  return value.empty() ? if_empty : value != "0" && value != "false" && value != "off";
}

std::optional<Colour> DocxShading(Node properties) {
  const Node shading = Child(properties, "shd");
  const std::string_view pattern = Attribute(shading, "val");
  const std::string_view fill = Attribute(shading, "fill");
  if (pattern == "nil") return std::nullopt;
  if (!pattern.empty() && pattern != "clear") return Colour();
  if (fill.empty() || fill == "auto") {
    const std::string_view theme = Attribute(shading, "themeFill");
    if (theme.empty() || theme == "background1" || theme == "light1") return std::nullopt;
    return Colour();
  }
  return ParseColour(fill);
}

Format DocxRunFormat(Node properties) {
  Format format;
  SetRun(properties, format);
  return format;
}

Format DocxParagraphFormat(Node properties) {
  constexpr float kTwips = 20;
  constexpr int kBodyLevel = 9;
  Format format = {.background = DocxShading(properties)};
  for (const pugi::xml_attribute indent : Child(properties, "ind").attributes()) {
    const std::string_view name = WithoutPrefix(indent.name());
    const float points = Points(indent.value(), kTwips).value_or(0);
    if (name == "left" || name == "start") format.left = points;
    if (name == "firstLine" || name == "first-line") format.first_line = points;
    if (name == "hanging") format.first_line = -points;
  }
  if (const Node list = Child(properties, "numPr"))
    format.listed = ChildValue(list, "numId") != "0";
  if (Child(properties, "outlineLvl")) {
    format.heading = Number(ChildValue(properties, "outlineLvl")) < kBodyLevel;
  }
  return format;
}

Format DocxStyleFormat(Node style) {
  Format format = DocxParagraphFormat(Child(style, "pPr"));
  SetRun(Child(style, "rPr"), format);
  const std::string_view type = Attribute(style, "type");
  if (type == "paragraph") format.TakeName(ChildValue(style, "name"));
  // Which cells a table's style shades depends on where they are.
  if (type == "table" && style.find_node([](Node node) { return Name(node) == "shd"; })) {
    format.background = Colour();
  }
  return format;
}

}  // namespace nearkin
