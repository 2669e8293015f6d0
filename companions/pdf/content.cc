#include "companions/pdf/content.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "companions/pdf/lexer.h"
#include "companions/pdf/pen.h"
#include "indexer/input/formats/pdf/letters.h"

namespace nearkin {
namespace {

using Kind = PdfToken::Kind;

constexpr uint32_t Op(std::string_view word) {
  uint32_t code = 0;
  for (const uint8_t c : word) code = code << 8 | c;
  return word.size() <= 3 ? code : 0;
}

std::optional<PdfBox> BoxOf(const PdfObject& array) {
  const std::vector<float> n = array.numbers();
  if (n.size() != 4 || n[0] == n[2] || n[1] == n[3]) return std::nullopt;
  return PdfMatrix()(PdfBox{n[0], n[1], n[2], n[3]});
}

// Grey, RGB or CMYK, by their number.
Colour ColourOf(std::span<const float> parts) {
  if (parts.size() != 1 && parts.size() != 3 && parts.size() != 4) return std::nullopt;
  uint32_t colour = 0;
  for (size_t i = 0; i < 3; ++i) {
    const float light = parts.size() == 4 ? 1 - parts[i] - parts[3] : parts[i % parts.size()];
    colour = colour << 8 | std::lround(255 * std::clamp(light, 0.0F, 1.0F));
  }
  return colour;
}

// Runs one stream of content.
class Interpreter {
 public:
  // `owner` is the page or the form. `callers` are the forms that are running, by number.
  Interpreter(PdfCanvas& canvas, PdfPen& pen, PdfResources& shared, PdfObject resources, int owner,
              std::vector<int> callers)
      : canvas_(canvas),
        pen_(pen),
        state_(pen.state),
        shared_(shared),
        resources_(std::move(resources)),
        owner_(owner),
        callers_(std::move(callers)) {}

  void Run(std::string_view content) {
    PdfLexer lexer(content);
    for (PdfToken token; (token = lexer.Next()).kind != Kind::kEnd;) {
      if (token.kind != Kind::kWord || token.raw.size() > 3) {  // Such as "true" in a dictionary.
        operands_.push_back(token);
        if (token.kind == Kind::kNumber) numbers_.push_back(token.number);
        continue;
      }
      const uint32_t op = Op(token.raw);
      if (op == Op("ID")) lexer.SkipInlineImage();
      if (!RunText(op) && !RunPath(op)) RunState(op);
      operands_.clear();
      numbers_.clear();
    }
    while (!marked_.empty()) EndMarked();
  }

  // `placing` takes the form, once its own matrix is applied, to the present user space.
  void RunForm(const PdfObject& form, const PdfMatrix& placing = {}) {
    constexpr size_t kMostDepth = 40;
    constexpr float kLargestFigure = 0.7;  // Of the page. A larger form is the page itself.
    if (pen_.lifted || std::ranges::count(callers_, form.id()) > 0) return;
    std::string content;
    canvas_.damaged |= callers_.size() >= kMostDepth || !form.Decode(content);
    const GraphicsState outer = state_;
    const PdfMatrix text_matrix = pen_.text_matrix;
    state_.to_page = PdfMatrix::Of(form["/Matrix"].numbers()).Then(placing).Then(state_.to_page);
    if (const std::optional<PdfBox> box = BoxOf(form["/BBox"])) {
      state_.clip = state_.clip.Within(state_.to_page(*box));
    }
    state_.in_figure |= state_.clip.width() * state_.clip.height() <
                        kLargestFigure * canvas_.width * canvas_.height;
    if (form["/Group"]) {
      state_.group_opacity *= std::exchange(state_.fill.opacity, 1);
      state_.group_blends |= state_.blends || state_.masked;
    }
    std::vector<int> callers = callers_;
    callers.push_back(form.id());
    const PdfObject own = form["/Resources"];
    Interpreter(canvas_, pen_, shared_, own ? own : resources_, own ? form.id() : owner_,
                std::move(callers))
        .Run(content);
    state_ = outer;
    pen_.text_matrix = text_matrix;
  }

 private:
  struct Marked {
    size_t first_glyph;
    bool was_lifted, was_artifact;
    std::optional<std::string> actual_text;
  };

  // Of the last `count` numbers, since viewers pass over any that are left before them.
  float Number(size_t i = 0, size_t count = 1) const {
    return numbers_.size() < count ? 0 : numbers_[numbers_.size() - count + i];
  }
  std::string_view Name(size_t i = 0) {
    return i < operands_.size() && operands_[i].kind == Kind::kName ? operands_[i].Bytes(scratch_)
                                                                    : "";
  }

  void NextLine(float x, float y) {
    line_matrix_.Move(x, y);
    pen_.text_matrix = line_matrix_;
  }

  void Show(bool kerned) {
    const size_t first = canvas_.glyphs.size();
    for (const PdfToken& token : operands_) {
      if (token.is_string()) pen_.Show(token.Bytes(scratch_));
      if (kerned && token.kind == Kind::kNumber) pen_.Kern(token.number);
    }
    if (canvas_.glyphs.size() == first + 1) canvas_.glyphs.back().alone = true;
  }

  // clang-format off
  bool RunText(uint32_t op) {
    switch (op) {
      case Op("TJ"): case Op("Tj"): Show(op == Op("TJ")); break;
      case Op("\""):
        state_.word_spacing = Number(0, 2), state_.letter_spacing = Number(1, 2);
        [[fallthrough]];
      case Op("'"): case Op("T*"):
        NextLine(0, -state_.leading);
        Show(false);
        break;
      case Op("TD"): state_.leading = -Number(); [[fallthrough]];
      case Op("Td"): NextLine(Number(0, 2), Number(1, 2)); break;
      case Op("BT"): case Op("Tm"):
        pen_.text_matrix = line_matrix_ = PdfMatrix::Of(numbers_);
        break;
      case Op("Tf"): {
        PdfFont*& font = fonts_[std::string(Name())];
        if (font == nullptr) font = &shared_.Font(resources_["/Font"][Name()], owner_, Name());
        state_.font = font, state_.font_size = Number();
        break;
      }
      case Op("Tc"): state_.letter_spacing = Number(); break;
      case Op("Tw"): state_.word_spacing = Number(); break;
      case Op("Tz"): state_.stretch = Number() / 100; break;
      case Op("TL"): state_.leading = Number(); break;
      case Op("Ts"): state_.rise = Number(); break;
      case Op("Tr"): state_.render_mode = static_cast<int>(Number()) & 7; break;
      case Op("BMC"): case Op("BDC"): BeginMarked(); break;
      case Op("EMC"): EndMarked(); break;
      default: return false;
    }
    return true;
  }

  bool RunPath(uint32_t op) {
    switch (op) {
      case Op("m"): pen_.MoveTo(Number(0, 2), Number(1, 2)); break;
      case Op("l"): pen_.LineTo(Number(0, 2), Number(1, 2)); break;
      case Op("c"): case Op("v"): case Op("y"): pen_.CurveThrough(numbers_); break;
      case Op("re"): pen_.Rectangle(Number(0, 4), Number(1, 4), Number(2, 4), Number(3, 4)); break;
      case Op("W"): case Op("W*"): pen_.ClipToPath(); break;
      case Op("n"): pen_.EndPath(/*filled=*/false); break;
      case Op("S"): case Op("s"): pen_.Stroke(); break;
      case Op("w"): state_.line_width = Number(); break;
      case Op("f"): case Op("F"): case Op("f*"): case Op("B"): case Op("B*"): case Op("b"):
      case Op("b*"): pen_.EndPath(/*filled=*/true); break;
      case Op("sh"): pen_.Shading(); break;
      case Op("ID"): pen_.Picture({}); break;
      case Op("Do"): Place(resources_["/XObject"][Name()]); break;
      default: return false;
    }
    return true;
  }

  void RunState(uint32_t op) {
    constexpr uint32_t kLowerCase = 0x20;
    GraphicsState::Paint& paint = (op & kLowerCase) != 0 ? state_.fill : state_.stroke;
    switch (op) {
      case Op("q"): saved_.push_back(state_); break;
      case Op("Q"):
        if (saved_.empty()) break;
        state_ = saved_.back();
        saved_.pop_back();
        break;
      case Op("cm"): state_.to_page = PdfMatrix::Of(numbers_).Then(state_.to_page); break;
      case Op("gs"): SetParameters(resources_["/ExtGState"][Name()]); break;
      case Op("g"): case Op("G"): case Op("rg"): case Op("RG"): case Op("k"): case Op("K"):
        paint.plain_space = true;
        [[fallthrough]];
      case Op("sc"): case Op("SC"): case Op("scn"): case Op("SCN"):
        paint.colour = paint.plain_space ? ColourOf(numbers_) : std::nullopt;
        break;
      case Op("cs"): case Op("CS"): {
        const std::vector<PdfObject> space = resources_["/ColorSpace"][Name()].items();
        const std::string kind = space.empty() ? std::string(Name()) : space[0].name();
        paint.plain_space = kind == "/ICCBased" || kind.starts_with("/Cal") ||
                            (kind.starts_with("/Device") && kind != "/DeviceN");
        paint.colour = paint.plain_space ? Colour(0) : std::nullopt;
        break;
      }
      default: break;
    }
  }
  // clang-format on

  void SetParameters(const PdfObject& given) {
    state_.fill.opacity = given["/ca"].number().value_or(state_.fill.opacity);
    state_.stroke.opacity = given["/CA"].number().value_or(state_.stroke.opacity);
    if (const PdfObject mode = given["/BM"]) {
      state_.blends = mode.name() != "/Normal" && mode.name() != "/Compatible";
    }
    if (const PdfObject mask = given["/SMask"]) state_.masked = mask.name() != "/None";
    if (const std::vector<PdfObject> font = given["/Font"].items(); font.size() == 2) {
      state_.font = &shared_.Font(font[0], owner_, ""),
      state_.font_size = font[1].number().value_or(0);
    }
  }

  void Place(const PdfObject& object) {
    if (!object || shared_.IsOff(object["/OC"])) return;
    const std::string kind = object["/Subtype"].name();
    if (kind == "/Image") pen_.Picture(object);
    if (kind == "/Form") RunForm(object);
  }

  void BeginMarked() {
    Marked marked = {canvas_.glyphs.size(), pen_.lifted, pen_.artifact};
    pen_.artifact |= Name() == "/Artifact";
    if (operands_.size() == 2) {
      const PdfObject properties = resources_["/Properties"][Name(1)];
      pen_.lifted |= Name() == "/OC" && shared_.IsOff(properties);
      marked.actual_text = properties["/ActualText"].string();
    }
    for (size_t i = 1; i + 1 < operands_.size(); ++i) {
      if (operands_[i].raw == "/ActualText" && operands_[i + 1].is_string()) {
        marked.actual_text = operands_[i + 1].Bytes(scratch_);
      }
    }
    marked_.push_back(std::move(marked));
  }

  void EndMarked() {
    if (marked_.empty()) return;
    const Marked& marked = marked_.back();
    pen_.lifted = marked.was_lifted;
    pen_.artifact = marked.was_artifact;
    if (marked.actual_text) {
      pen_.Spell(marked.first_glyph, FromUtf8(DecodeTextString(*marked.actual_text)));
    }
    marked_.pop_back();
  }

  PdfCanvas& canvas_;
  PdfPen& pen_;
  GraphicsState& state_;
  PdfResources& shared_;
  PdfObject resources_;
  int owner_;
  std::vector<int> callers_;

  std::vector<PdfToken> operands_;
  std::vector<float> numbers_;
  std::string scratch_;
  PdfMatrix line_matrix_;
  std::vector<GraphicsState> saved_;
  std::vector<Marked> marked_;
  std::map<std::string, PdfFont*> fonts_;
};

// A typed comment or a filled-in field is text on the page. Notes that pop up are not.
void PaintAnnotation(const PdfObject& annotation, Interpreter& interpreter) {
  constexpr int kHiddenFlags = 2 | 32;
  const std::string kind = annotation["/Subtype"].name();
  if (kind != "/FreeText" && kind != "/Widget" && kind != "/Stamp") return;
  const PdfObject form = annotation["/AP"]["/N"];
  const std::optional<PdfBox> place = BoxOf(annotation["/Rect"]), own = BoxOf(form["/BBox"]);
  const int flags = static_cast<int>(annotation["/F"].number().value_or(0));
  if (!place || !own || (flags & kHiddenFlags) != 0) return;
  const PdfBox box = PdfMatrix::Of(form["/Matrix"].numbers())(*own);
  const float x = place->width() / box.width(), y = place->height() / box.height();
  interpreter.RunForm(form, {x, 0, 0, y, place->left - x * box.left, place->top - y * box.top});
}

// From the page's own space to points from the top left corner. Sets the canvas's size.
PdfMatrix Frame(const PdfObject& page, PdfCanvas& canvas) {
  PdfBox box = BoxOf(page.Inherited("/MediaBox")).value_or(PdfBox{0, 0, 612, 792});
  const PdfBox crop = box.Within(BoxOf(page.Inherited("/CropBox")).value_or(box));
  if (crop.width() > 0 && crop.height() > 0) box = crop;
  PdfMatrix frame = {1, 0, 0, -1, -box.left, box.bottom};
  canvas.width = box.width(), canvas.height = box.height();
  for (int turns = static_cast<int>(page.Inherited("/Rotate").number().value_or(0)) / 90 & 3;
       turns > 0; --turns) {
    frame = frame.Then({0, 1, -1, 0, canvas.height, 0});
    std::swap(canvas.width, canvas.height);
  }
  return frame;
}

}  // namespace

PdfCanvas PaintPage(const PdfObject& page, PdfResources& shared) {
  PdfCanvas canvas;
  PdfPen pen(canvas);
  pen.state.to_page = Frame(page, canvas);
  pen.state.clip = {0, 0, canvas.width, canvas.height};
  const GraphicsState initial = pen.state;
  std::string content;
  for (const PdfObject& stream : page["/Contents"].items()) {
    canvas.damaged |= !stream.Decode(content);
    content += '\n';
  }
  Interpreter interpreter(canvas, pen, shared, page.Inherited("/Resources"), page.id(), {});
  interpreter.Run(content);
  pen.state = initial;
  for (const PdfObject& annotation : page["/Annots"].items()) {
    if (!shared.IsOff(annotation["/OC"])) PaintAnnotation(annotation, interpreter);
  }
  return canvas;
}

}  // namespace nearkin
