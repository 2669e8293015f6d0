#include "indexer/input/formats/extract.h"

#include <algorithm>

#include "indexer/input/archive_reader.h"
#include "indexer/input/encoding.h"
#include "indexer/input/formats/formats.h"
#include "indexer/input/names.h"

namespace nearkin {
namespace {

using Names = std::initializer_list<std::string_view>;

bool IsOneOf(std::string_view name, Names names) { return std::ranges::count(names, name) > 0; }

bool StartsWithOneOf(std::string_view text, Names starts) {
  return std::ranges::any_of(starts, [&](auto start) { return text.starts_with(start); });
}

bool IsHtmlName(std::string_view extension) { return IsOneOf(extension, {"html", "htm", "xhtml"}); }
bool IsMarkdownName(std::string_view extension) { return IsOneOf(extension, {"md", "markdown"}); }
bool IsFormattedName(std::string_view extension) {
  return IsOneOf(extension, {"docx", "docm", "dotx", "doc", "odt", "pdf", "rtf", "epub"});
}

absl::Status ExtractText(const std::string& extension, std::string_view bytes,
                         const std::string& asked, Extraction& out) {
  NK_ASSIGN_OR_RETURN(Encoding encoding, DeclaredEncoding(bytes, asked));
  bytes.remove_prefix(encoding.mark);
  if (encoding.name.empty() && IsHtmlName(extension) && !IsUtf8(bytes)) {
    encoding.name = DeclaredCharset(bytes);
  }
  size_t replaced = 0;
  out.text = Decode(bytes, encoding.name, out.storage, &replaced);
  if (LooksBinary(out.text)) return NotText();
  if (IsLossy(replaced, out.text)) out.loss = Garbled();

  // Word saves web pages as .doc; a file named as text or code is read as it is.
  const bool html = IsHtmlName(extension) ||
                    ((extension.empty() || IsFormattedName(extension)) && BeginsAsHtml(out.text));
  if (!html && !IsMarkdownName(extension)) return absl::OkStatus();
  const std::string markup(out.text);
  out.storage.clear();
  TextBuilder text(out);
  return html ? ReadHtml(markup, text) : ReadMarkdown(markup, text);
}

}  // namespace

Container RecogniseContainer(std::string_view head) {
  if (Trim(head.substr(0, 64)).starts_with("%PDF-")) return Container::kPdf;
  if (head.starts_with("{\\rtf")) return Container::kRtf;
  if (head.starts_with("\xD0\xCF\x11\xE0")) return Container::kOle;
  if (StartsWithOneOf(head, {"PK\3\4", "PK\5\6"})) return Container::kZip;
  if (head.starts_with("PAR1\x15")) return Container::kParquet;
  return BeginsAsTar(head) ? Container::kArchive : Container::kNone;
}

bool IsPackage(std::string_view head) {
  constexpr size_t kFirstName = 30;
  return head.size() > kFirstName &&
         StartsWithOneOf(head.substr(kFirstName),
                         {"[Content_Types].xml", "_rels/", "docProps/", "word/document",
                          "word/numbering.xml", "mimetype", "Index/Document.iwa"});
}

bool BeginsAsHtml(std::string_view text) {
  text = Trim(text);
  return std::ranges::any_of(Names{"<!doctype html", "<html"}, [&](auto tag) {
    return EqualIgnoringCase(text.substr(0, tag.size()), tag);
  });
}

bool HasDocumentExtension(std::string_view path) {
  const std::string extension = Extension(path);
  return IsFormattedName(extension) || IsHtmlName(extension) || IsMarkdownName(extension) ||
         IsOneOf(extension, {"txt", "pages", "gdoc", "xlsx", "pptx"});
}

bool LooksBinary(std::string_view text) {
  text = text.substr(0, 2048);
  const size_t controls = std::ranges::count_if(
      text, [](unsigned char c) { return c < '\t' || (c > '\r' && c < '\x1A'); });
  // Text scraped from the web can be an eighth control characters. Binary data has either more, or
  // many bytes outside ASCII as well.
  const size_t high = std::ranges::count_if(text, [](unsigned char c) { return c >= 0x80; });
  return controls > 2 && controls * (4 * high > text.size() ? 32 : 4) > text.size();
}

absl::Status NotText() {
  return BadInput(
      "not text or a document in a known format. Save it as text, DOCX or PDF; if it is UTF-16, "
      "say so with --encoding.");
}

absl::Status Extract(std::string_view name, std::string_view bytes, const std::string& encoding,
                     Extraction& out) {
  const std::string extension = Extension(name);
  if (extension == "gdoc") {
    return BadInput("this is only a link to a Google document. Download the document as DOCX.");
  }
  if (extension == "pages") return PagesRefusal();
  const Container container = RecogniseContainer(bytes);
  if (container == Container::kNone) {
    const absl::Status status = ExtractText(extension, bytes, encoding, out);
    if (!IsFormattedName(extension) || status != NotText()) return status;
    return BadInput("not a valid .{} file; it may be damaged. Ask for another copy.", extension);
  }
  if (container == Container::kArchive || container == Container::kParquet) {
    return BadInput("this file holds many documents. Give it a name that says what it is.");
  }
  {
    TextBuilder text(out);
    NK_RETURN_IF_ERROR(container == Container::kPdf   ? ReadPdf(bytes, text, out.loss)
                       : container == Container::kRtf ? ReadRtf(bytes, text)
                       : container == Container::kOle ? ReadDoc(bytes, text)
                                                      : ReadPackage(bytes, text));
  }
  // Two files of pictures must not pass for the same empty text.
  if (!Trim(out.text).empty()) return absl::OkStatus();
  return BadInput("no visible text found; it is empty or holds only pictures. Ask for the text.");
}

}  // namespace nearkin
