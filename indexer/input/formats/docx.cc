#include "indexer/input/formats/formats.h"
#include "indexer/input/formats/xml.h"

namespace nearkin {
namespace {

constexpr int kMaxStyleChain = 32;

// Takes one formatting element into `look`.
void ReadProperty(std::string_view name, const XmlAttributes& attributes, Look& look) {
  const std::string_view value = attributes["val"];
  if (name == "vanish") look.absent = value != "0" && value != "false" && value != "off";
  if (name == "color") look.colour = ParseColour(value).value_or(0);
  if (name == "sz" && ParseNumber(value)) {
    look.points = *ParseNumber(value) / (value.ends_with("pt") ? 1 : 2);
  }
  if (name == "highlight" && value != "none") look.background = ParseColour(value).value_or(0);
  if (name == "shd")
    look.Apply({.background = ParseColour(attributes[value == "solid" ? "color" : "fill"])});
}

class Styles : public XmlHandler {
 public:
  bool Open(std::string_view name, const XmlAttributes& attributes) override {
    if (name == "docDefaults") current_ = &defaults_;
    if (name == "style") {
      current_ = &styles_[std::string(attributes["styleId"])];
      if (attributes["type"] == "paragraph" && attributes["default"] == "1") {
        normal_ = attributes["styleId"];
      }
    }
    if (current_ == nullptr) return true;
    if (name == "basedOn") current_->parent = attributes["val"];
    // A table's style shades some of its cells, and which ones is not worked out here.
    if (name == "tblStylePr") {
      current_->look.background = kUnknownFill;
      return false;
    }
    ReadProperty(name, attributes, current_->look);
    return true;
  }

  Look Find(std::string_view id, int depth = 0) const {
    const auto found = styles_.find(id);
    if (found == styles_.end() || depth > kMaxStyleChain) return {};
    return Find(found->second.parent, depth + 1).Apply(found->second.look);
  }
  Look Normal() const { return Look(defaults_.look).Apply(Find(normal_)); }

 private:
  struct Style {
    std::string parent;
    Look look;
  };

  std::map<std::string, Style, std::less<>> styles_;
  Style defaults_;
  Style* current_ = nullptr;
  std::string normal_;
};

class Body : public XmlHandler {
 public:
  Body(const Styles& styles, TextBuilder& text)
      : styles_(styles), text_(text), looks_{styles.Normal()} {}

  bool Open(std::string_view name, const XmlAttributes& attributes) override {
    // Deleted text, the second copy of a text box, old formatting, and a paragraph mark's own.
    if (name == "del" || name == "moveFrom" || name == "Fallback" || name.ends_with("PrChange") ||
        name == "rt" || name == "sdtPr" || (name == "rPr" && in_paragraph_properties_)) {
      return false;
    }
    if (IsScope(name)) looks_.push_back(looks_.back());
    Look& look = looks_.back();
    if (name == "t") {
      in_text_ = true;
    } else if (name == "pPr") {
      in_paragraph_properties_ = true;
    } else if (name == "txbxContent") {
      text_.EndParagraph();
      look = styles_.Normal().Apply({.background = kUnknownFill});
    } else if (name == "background") {
      look.background = ParseColour(attributes["color"]);
    } else if (name == "pStyle" || name == "rStyle" || name == "tblStyle") {
      look.Apply(styles_.Find(attributes["val"]));
    } else if ((name == "tab" && !in_paragraph_properties_) || name == "ptab") {
      text_.Add("\t", look);
    } else if (name == "noBreakHyphen") {
      text_.Add("-", look);
    } else if (name == "br" || name == "cr") {
      text_.EndParagraph();
      if (attributes["type"] == "page") NewPage();
    } else if (name == "lastRenderedPageBreak") {
      if (!page_is_empty_) NewPage();  // Word notes an explicit break a second time.
    } else {
      ReadProperty(name, attributes, look);
    }
    return true;
  }

  void Close(std::string_view name) override {
    in_text_ = false;
    if (name == "pPr") in_paragraph_properties_ = false;
    if (name == "p") text_.EndParagraph();
    if (IsScope(name)) looks_.pop_back();
  }

  void Text(std::string_view text) override {
    if (!in_text_) return;
    text_.Add(text, looks_.back());
    page_is_empty_ = false;
  }

 private:
  static bool IsScope(std::string_view name) {
    return name == "r" || name == "p" || name == "tc" || name == "tbl" || name == "txbxContent";
  }

  void NewPage() {
    text_.NewPage();
    page_is_empty_ = true;
  }

  const Styles& styles_;
  TextBuilder& text_;
  std::vector<Look> looks_;
  bool in_text_ = false;
  bool in_paragraph_properties_ = false;
  bool page_is_empty_ = true;
};

}  // namespace

absl::Status ReadDocx(const Package& package, std::string_view main_part, TextBuilder& text) {
  const std::string folder(main_part.substr(0, main_part.rfind('/') + 1));
  Styles styles;
  if (package.contains(folder + "styles.xml")) {
    NK_RETURN_IF_ERROR(ParseXml(Member(package, folder + "styles.xml"), styles));
  }
  Body body(styles, text);
  NK_RETURN_IF_ERROR(ParseXml(Member(package, main_part), body));
  for (const std::string& notes : {folder + "footnotes.xml", folder + "endnotes.xml"}) {
    if (package.contains(notes)) NK_RETURN_IF_ERROR(ParseXml(Member(package, notes), body));
  }
  return absl::OkStatus();
}

}  // namespace nearkin
