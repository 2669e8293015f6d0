#include <absl/strings/ascii.h>
#include <cmark.h>
#include <gumbo.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "indexer/input/encoding.h"
#include "indexer/input/formats/formats.h"
#include "indexer/input/formats/xml.h"
#include "indexer/input/limits.h"
#include "indexer/input/names.h"

namespace nearkin {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

// Each has a space on both sides.
constexpr std::string_view kUnseen =
    " head script style template title noscript iframe svg rt select ";
constexpr std::string_view kBlocks =
    " address article aside blockquote body br caption center dd details div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section "
    "summary table td th tr ul ";
constexpr std::string_view kNeverClosed =
    " area base br col colgroup dd dt embed hr img input li link meta option p param source tbody "
    "td th thead tr wbr a ";

bool IsAmong(std::string_view names, std::string_view name) {
  for (size_t at = 0; !name.empty() && (at = names.find(name, at + 1)) != kNowhere;) {
    if (names[at - 1] == ' ' && names[at + name.size()] == ' ') return true;
  }
  return false;
}

std::string Lower(std::string_view text) {
  return absl::AsciiStrToLower({text.data(), text.size()});
}

// gumbo has no limits of its own, and takes time in the square of the depth.
absl::Status CheckLimits(std::string_view html) {
  if (html.size() > kMaxMarkupBytes) {
    return OverLimit("the markup is larger than the limit of {} MiB. Save it as plain text.",
                     kMaxMarkupBytes >> 20);
  }
  std::vector<GumboTag> open;
  size_t tags = 0;
  for (size_t at = 0; (at = html.find('<', at)) != kNowhere;) {
    const bool closing = html.substr(++at).starts_with('/');
    const std::string_view rest = html.substr(at + closing, 256);
    const size_t length = std::ranges::find_if_not(rest, absl::ascii_isalnum) - rest.begin();
    if (length == 0 || !absl::ascii_isalpha(rest[0])) continue;
    if (++tags > kMaxHtmlTags) {
      return OverLimit("it has more than the limit of {} tags. Save it as plain text.",
                       kMaxHtmlTags);
    }
    const GumboTag tag = gumbo_tagn_enum(rest.data(), length);
    if (IsAmong(kNeverClosed, gumbo_normalized_tagname(tag))) continue;
    if (closing) {
      const auto found = std::find(open.rbegin(), open.rend(), tag);
      if (found != open.rend()) open.erase(found.base() - 1, open.end());
    } else if (tag != GUMBO_TAG_UNKNOWN || !rest.substr(0, rest.find('>')).ends_with('/')) {
      open.push_back(tag);
    }
    if (open.size() > kMaxMarkupDepth) return TooDeep();
  }
  return absl::OkStatus();
}

Look ReadDeclarations(std::string_view css) {
  Look look;
  while (!css.empty()) {
    const std::string_view declaration = css.substr(0, css.find(';'));
    css.remove_prefix(std::min(css.size(), declaration.size() + 1));
    const size_t colon = declaration.find(':');
    const std::string_view name = Trim(declaration.substr(0, colon));
    const std::string_view value = Trim(declaration.substr(0, declaration.find('!'))
                                            .substr(std::min(colon + 1, declaration.find('!'))));
    if (name == "display" && value == "none") look.absent = true;
    if ((name == "visibility" && value == "hidden") ||
        (name == "opacity" && ParseNumber(value) == 0) ||
        (name == "color" && value == "transparent")) {
      look.points = 0;
    }
    if (name == "color") look.colour = ParseColour(value).value_or(0);
    if ((name == "background" || name == "background-color" || name == "background-image") &&
        value != "transparent" && value != "none") {
      look.background = ParseColour(value).value_or(kUnknownFill);
    }
    if (name == "font-size") {
      const std::optional<double> size = ParseNumber(value);
      const double scale = value.ends_with("pt")   ? 1
                           : value.ends_with("px") ? 0.75
                           : value.ends_with('%')  ? 0.12
                                                   : 12;
      look.points = size ? *size * scale : 12;
    }
  }
  return look;
}

class HtmlWalk {
 public:
  explicit HtmlWalk(TextBuilder& text) : text_(text) {}

  // Rules for one class, such as ".note" or "p.note". The cascade is not followed further.
  void ReadStyleSheets(std::string_view lower) {
    for (size_t at = 0; (at = lower.find("<style", at)) != kNowhere;) {
      const size_t end = lower.find("</style", at);
      std::string_view css = lower.substr(at, end - at);
      css.remove_prefix(css.find('>') + 1);
      at = end;
      for (size_t close; (close = css.find('}')) != kNowhere; css.remove_prefix(close + 1)) {
        const size_t brace = css.substr(0, close).find('{');
        if (brace == kNowhere) continue;
        const std::string_view selector = Trim(css.substr(0, brace));
        const Look look = ReadDeclarations(css.substr(brace + 1, close - brace - 1));
        if (selector.find_first_of(" ,:>[@") == kNowhere && selector.find('.') != kNowhere) {
          classes_[std::string(selector.substr(selector.find('.') + 1))].Apply(look);
        } else if (look.background && *look.background != 0xFFFFFF) {
          page_.background = kUnknownFill;
        }
      }
    }
  }

  void Walk(const GumboNode* root) {
    struct Step {
      const GumboNode* node;  // Null for the end of a block.
      Look look;
      bool preformatted;
    };
    std::vector<Step> steps{{root, page_, false}};
    while (!steps.empty()) {
      auto [node, look, preformatted] = steps.back();
      steps.pop_back();
      if (node == nullptr) {
        text_.EndParagraph();
      } else if (node->type == GUMBO_NODE_TEXT || node->type == GUMBO_NODE_WHITESPACE) {
        AddText(node->v.text.text, look, preformatted);
      } else if (node->type == GUMBO_NODE_ELEMENT) {
        const GumboElement& element = node->v.element;
        const std::string_view tag = gumbo_normalized_tagname(element.tag);
        if (IsAmong(kUnseen, tag)) continue;
        if (IsAmong(kBlocks, tag)) {
          text_.EndParagraph();
          steps.push_back({});
        }
        look.Apply(LookOf(element));
        for (size_t i = element.children.length; i-- > 0;) {
          steps.push_back({static_cast<const GumboNode*>(element.children.data[i]), look,
                           preformatted || tag == "pre"});
        }
      }
    }
  }

 private:
  Look LookOf(const GumboElement& element) const {
    Look look;
    for (size_t i = 0; i < element.attributes.length; ++i) {
      const auto& attribute = *static_cast<const GumboAttribute*>(element.attributes.data[i]);
      const std::string_view name = attribute.name;
      if (name == "hidden") look.absent = true;
      if (name == "color") look.colour = ParseColour(attribute.value).value_or(0);
      if (name == "bgcolor") look.background = ParseColour(attribute.value).value_or(kUnknownFill);
      if (name != "class") continue;
      const std::string names = Lower(attribute.value) + ' ';
      for (size_t at = 0, end; (end = names.find(' ', at)) != kNowhere; at = end + 1) {
        const auto found = classes_.find(names.substr(at, end - at));
        if (found != classes_.end()) look.Apply(found->second);
      }
    }
    const GumboAttribute* style = gumbo_get_attribute(&element.attributes, "style");
    return style == nullptr ? look : look.Apply(ReadDeclarations(Lower(style->value)));
  }

  void AddText(std::string_view text, const Look& look, bool preformatted) {
    if (preformatted) return text_.Add(text, look);
    if (!text.empty() && absl::ascii_isspace(text.front())) text_.Space();
    std::string words;
    for (const char c : Trim(text)) {
      if (!absl::ascii_isspace(c) || words.back() != ' ') words += absl::ascii_isspace(c) ? ' ' : c;
    }
    text_.Add(words, look);
    if (!text.empty() && absl::ascii_isspace(text.back())) text_.Space();
  }

  TextBuilder& text_;
  Look page_;
  std::map<std::string, Look> classes_;
};

}  // namespace

std::string DeclaredCharset(std::string_view html) {
  const std::string head = Lower(html.substr(0, 2048));
  const size_t key = std::min(head.find("charset="), head.find("encoding="));
  if (key == kNowhere) return "";
  const size_t begin =
      std::min(head.find_first_not_of("\"' ", head.find('=', key) + 1), head.size());
  const std::string name = head.substr(begin, head.find_first_of("\"' ;/>", begin) - begin);
  // Browsers read Latin-1 as Windows-1252, which is also what recognition gives.
  const bool useless = name.starts_with("utf") || name == "iso-8859-1" || name.ends_with("ascii");
  return useless || !DeclaredEncoding("", name).ok() ? "" : name;
}

absl::Status ReadHtml(std::string_view html, TextBuilder& text) {
  NK_RETURN_IF_ERROR(CheckLimits(html));
  // XHTML may write these as empty elements, which in HTML would swallow the rest of the page.
  std::string mended(html);
  const std::string lower = Lower(html);
  for (const char* tag : {"<title", "<script"}) {
    for (size_t at = 0, end; (end = lower.find('>', at = lower.find(tag, at))) != kNowhere;
         at = end) {
      if (lower[end - 1] == '/') std::fill(&mended[at], &mended[end] + 1, ' ');
    }
  }
  GumboOptions options = kGumboDefaultOptions;
  options.max_errors = 0;
  const auto destroy = [&](GumboOutput* output) { gumbo_destroy_output(&options, output); };
  const std::unique_ptr<GumboOutput, decltype(destroy)> tree(
      gumbo_parse_with_options(&options, mended.data(), mended.size()), destroy);
  HtmlWalk walk(text);
  walk.ReadStyleSheets(lower);
  walk.Walk(tree->root);
  return absl::OkStatus();
}

absl::Status ReadMarkdown(std::string_view markdown, TextBuilder& text) {
  if (markdown.size() > kMaxMarkupBytes) return CheckLimits(markdown);
  // "Unsafe" keeps the HTML inside, whose text counts too; nothing here is ever displayed.
  const std::unique_ptr<char, decltype(&std::free)> html(
      cmark_markdown_to_html(markdown.data(), markdown.size(), CMARK_OPT_UNSAFE), std::free);
  return ReadHtml(html.get(), text);
}

}  // namespace nearkin
