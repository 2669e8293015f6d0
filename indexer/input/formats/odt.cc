#include "indexer/input/formats/formats.h"
#include "indexer/input/formats/xml.h"

namespace nearkin {
namespace {

constexpr int kMaxStyleChain = 32;

// Reads styles wherever they stand, and either the body or the notes that are set inside it.
class OdtHandler : public XmlHandler {
 public:
  explicit OdtHandler(TextBuilder& text) : text_(text) {}

  void TurnToNotes() { want_notes_ = true; }
  bool has_notes() const { return has_notes_; }

  bool Open(std::string_view name, const XmlAttributes& attributes) override {
    has_notes_ |= name == "note-body";
    if (name == "tracked-changes" || name == "annotation" || name == "note-citation" ||
        name == "master-styles" || name == "ruby-text" || name == "binary-data" || name == "desc" ||
        (name == "note-body" && !want_notes_)) {
      return false;
    }
    if (name == "style") {
      style_ = &styles_[std::string(attributes["name"])];
      *style_ = {.parent = std::string(attributes["parent-style-name"])};
    }
    if (style_ != nullptr) ReadProperties(name, attributes, style_->look);

    Scope scope = scopes_.back();
    scope.look.Apply(Find(attributes["style-name"], 0));
    if (name == "text-box" || name == "custom-shape") scope.look.background = kUnknownFill;
    scope.in_note |= name == "note-body";
    scope.in_paragraph = name == "p" || name == "h" || (scope.in_paragraph && name != "frame");
    scopes_.push_back(scope);
    if (!Wanted()) return true;
    if (name == "p" || name == "h" || name == "line-break") text_.EndParagraph();
    if (name == "s") text_.Space();
    if (name == "tab") text_.Add("\t");
    if (name == "soft-page-break") text_.NewPage();
    return true;
  }

  void Close(std::string_view name) override {
    if (name == "style") style_ = nullptr;
    if ((name == "p" || name == "h") && Wanted()) text_.EndParagraph();
    scopes_.pop_back();
  }

  void Text(std::string_view text) override {
    if (Wanted() && scopes_.back().in_paragraph)
      text_.Add(text == "\n" ? " " : text, scopes_.back().look);
  }

 private:
  struct Style {
    std::string parent;
    Look look;
  };
  struct Scope {
    Look look;
    bool in_paragraph = false;
    bool in_note = false;
  };

  static void ReadProperties(std::string_view name, const XmlAttributes& attributes, Look& look) {
    look.Apply({.background = ParseColour(attributes["background-color"])});
    if (attributes["fill"] == "solid") look.background = ParseColour(attributes["fill-color"]);
    if (name != "text-properties") return;
    look.colour =
        attributes["use-window-font-color"] == "true" ? 0 : ParseColour(attributes["color"]);
    if (attributes["font-size"].ends_with("pt")) look.points = ParseNumber(attributes["font-size"]);
    if (!attributes["display"].empty()) look.absent = attributes["display"] == "none";
  }

  Look Find(std::string_view name, int depth) const {
    const auto found = styles_.find(name);
    if (name.empty() || found == styles_.end() || depth > kMaxStyleChain) return {};
    return Find(found->second.parent, depth + 1).Apply(found->second.look);
  }

  bool Wanted() const { return scopes_.back().in_note == want_notes_; }

  TextBuilder& text_;
  std::map<std::string, Style, std::less<>> styles_;
  Style* style_ = nullptr;
  std::vector<Scope> scopes_{1};
  bool want_notes_ = false;
  bool has_notes_ = false;
};

}  // namespace

absl::Status ReadOdt(const Package& package, TextBuilder& text) {
  if (Member(package, "META-INF/manifest.xml").find("encryption-data") != std::string_view::npos) {
    return BadInput("it is protected by a password. Ask for a copy without one.");
  }
  OdtHandler handler(text);
  if (package.contains("styles.xml"))
    NK_RETURN_IF_ERROR(ParseXml(Member(package, "styles.xml"), handler));
  NK_RETURN_IF_ERROR(ParseXml(Member(package, "content.xml"), handler));
  if (!handler.has_notes()) return absl::OkStatus();
  handler.TurnToNotes();
  return ParseXml(Member(package, "content.xml"), handler);
}

}  // namespace nearkin
