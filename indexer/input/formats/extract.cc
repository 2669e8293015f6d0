#include "indexer/input/formats/extract.h"

#include <algorithm>
#include <array>

#include "indexer/input/archives/archive_reader.h"
#include "indexer/input/formats/among.h"
#include "indexer/input/formats/html.h"
#include "indexer/input/formats/metadata.h"
#include "indexer/input/formats/package.h"
#include "indexer/input/formats/picture.h"
#include "indexer/input/formats/readers.h"
#include "indexer/input/streams/encoding.h"
#include "indexer/input/streams/names.h"

namespace nearkin {
namespace {

constexpr std::string_view kHtml = " html htm xhtml ";
constexpr std::string_view kMarkdown = " md markdown mdown mkd ";
constexpr std::string_view kLinks = " gdoc gsheet gslides ";
constexpr std::string_view kImages = " jpg jpeg jfif png tif tiff heic heif avif webp gif bmp jp2 ";
constexpr std::string_view kApple = " pages numbers key ";
constexpr std::string_view kPackages =
    " docx docm dotx dotm odt ott epub xlsx xlsm ods pptx pptm ppsx potx odp otp ";
constexpr std::string_view kOtherFormatted = " pdf doc rtf fodt fodp mht mhtml ";

bool IsFormatted(std::string_view extension) {
  return Among(kPackages, extension) || Among(kOtherFormatted, extension);
}

// For a file that is not text.
absl::Status Refusal(std::string_view extension, std::string_view bytes) {
  if (bytes.starts_with("\xFFWPC")) return NotADocument("a WordPerfect file");
  if (IsFormatted(extension) || Among(kImages, extension)) {
    return BadInput("it is damaged, or is not the .{} file that its name says. Ask for it again.",
                    extension);
  }
  return NotText();
}

enum class Markup { kNone, kHtml, kMarkdown, kMhtml, kRtf, kOfficeXml };

// Other XML is data, whose tags and attributes may be all that tells two files apart.
bool BeginsAsOfficeXml(std::string_view text) {
  text = Trim(text.substr(0, 1024));
  while (text.starts_with("<?") && text.find('>') != text.npos) {
    text = Trim(text.substr(text.find('>') + 1));
  }
  return std::ranges::any_of(std::array{"<w:wordDocument ", "<pkg:package ", "<office:document "},
                             [&](auto root) { return text.starts_with(root); });
}

// Word saves web pages and XML as .doc. A file named as text or code is read as it is.
Markup RecogniseMarkup(std::string_view extension, std::string_view text) {
  if (Trim(text).empty()) return Markup::kNone;
  if (Among(kMarkdown, extension)) return Markup::kMarkdown;
  const bool formatted = IsFormatted(extension);
  if ((formatted || Among(kHtml, extension)) && BeginsAsMhtml(text)) return Markup::kMhtml;
  if (Among(kHtml, extension)) return Markup::kHtml;
  if (!formatted && !extension.empty() && extension != "xml") return Markup::kNone;
  if (BeginsAsOfficeXml(text)) return Markup::kOfficeXml;
  if (Trim(text).starts_with("{\\rtf")) return Markup::kRtf;
  const bool html =
      formatted ? Trim(text).starts_with('<') : extension.empty() && BeginsAsHtml(text);
  return html ? Markup::kHtml : Markup::kNone;
}

absl::Status ReadOfficeXml(std::string_view text, TextBuilder& out) {
  // The text is UTF-8 by now, whatever its declaration says.
  std::string bytes = fmt::format("\uFEFF{}", Trim(text));
  pugi::xml_document tree;
  NK_RETURN_IF_ERROR(ParseXml(bytes, tree));
  const pugi::xml_node root = tree.document_element();
  ReadAuthors(root, out);
  if (Name(root) == "document") return ReadFlatOpenDocument(root, out);
  if (Name(root) == "package") {
    Package package = Package::OfFlatXml(root);
    ReadAuthors(package, out);
    return ReadPackage(package, out);
  }
  ReadWord2003(root, out);
  return absl::OkStatus();
}

absl::Status ReadMarkup(Markup markup, std::string_view text, TextBuilder& out) {
  if (markup == Markup::kHtml) return ReadHtml(text, out);
  if (markup == Markup::kMarkdown) return ReadMarkdown(text, out);
  if (markup == Markup::kMhtml) return ReadMhtml(text, out);
  if (markup == Markup::kRtf) return ReadRtf(Trim(text), out);
  if (markup == Markup::kOfficeXml) return ReadOfficeXml(text, out);
  out.AddLines(text);
  return absl::OkStatus();
}

absl::Status ReadZip(std::string_view bytes, TextBuilder& out) {
  NK_ASSIGN_OR_RETURN(Package package, Package::Open(bytes));
  NK_RETURN_IF_ERROR(ReadPackage(package, out));
  ReadAuthors(package, out);
  return absl::OkStatus();
}

absl::Status ExtractText(const std::string& extension, std::string_view bytes,
                         const std::string& asked, ExtractOptions options, Extraction& out) {
  NK_ASSIGN_OR_RETURN(Encoding encoding, DeclaredEncoding(bytes, asked));
  bytes.remove_prefix(encoding.mark);
  if (encoding.name.empty() && (Among(kHtml, extension) || BeginsAsHtml(bytes)) && !IsUtf8(bytes)) {
    encoding.name = NamedEncoding(bytes);
  }
  size_t replaced = 0;
  out.text = Decode(bytes, encoding.name, out.storage, &replaced);
  if (LooksBinary(out.text)) return Refusal(extension, bytes);
  if (Among(kLinks, extension)) {
    return BadInput("this is only a link to a file in Google Drive. Download that as DOCX or PDF.");
  }
  if (IsLossy(replaced, out.text)) out.loss = Garbled();
  const Markup markup = RecogniseMarkup(extension, out.text);
  if (options.keep_markup || markup == Markup::kNone) return absl::OkStatus();
  TextBuilder builder(options);
  builder.Lose(out.loss);
  NK_RETURN_IF_ERROR(ReadMarkup(markup, out.text, builder));
  return std::move(builder).Finish(out);
}

}  // namespace

absl::Status ReadEmbedded(std::string_view bytes, Package& outer, TextBuilder& out) {
  if (RecogniseContainer(bytes) == Container::kZip) {
    NK_ASSIGN_OR_RETURN(Package package, outer.OpenInner(bytes));
    return ReadPackage(package, out);
  }
  Extraction decoded;
  NK_RETURN_IF_ERROR(ExtractText("doc", bytes, "", {.keep_markup = true}, decoded));
  const Markup markup = RecogniseMarkup("doc", decoded.text);
  // That kind could hold another, without end.
  if (markup == Markup::kOfficeXml) return NotADocument("a document with Word XML inside it");
  return ReadMarkup(markup, decoded.text, out);
}

Container RecogniseContainer(std::string_view head) {
  if (Trim(head.substr(0, 64)).starts_with("%PDF-")) return Container::kPdf;
  if (head.starts_with("{\\rtf")) return Container::kRtf;
  if (head.starts_with("\xD0\xCF\x11\xE0")) return Container::kOle;
  if (head.starts_with("PK\3\4") || head.starts_with("PK\5\6")) return Container::kZip;
  if (head.starts_with("PAR1\x15")) return Container::kParquet;
  return BeginsAsTar(head) ? Container::kArchive : Container::kNone;
}

bool BeginsAsHtml(std::string_view text) {
  text = Trim(text.substr(0, 1024));
  if (text.starts_with("<?xml")) text = Trim(text.substr(text.find('>') + 1));
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"<!doctype html", "<html"},
      [&](auto tag) { return EqualIgnoringCase(text.substr(0, tag.size()), tag); });
}

bool HasDocumentExtension(std::string_view path) {
  const std::string extension = Extension(path);
  return extension == "txt" || IsFormatted(extension) ||
         std::ranges::any_of(
             std::initializer_list<std::string_view>{kHtml, kMarkdown, kLinks, kApple, kImages},
             [&](auto list) { return Among(list, extension); });
}

bool MayBeScan(std::string_view path) {
  const std::string extension = Extension(path);
  return extension == "pdf" || Among(kImages, extension);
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
      "say so with `encoding`.");
}

absl::Status Extract(std::string_view name, std::string_view bytes, const std::string& encoding,
                     Extraction& out, ExtractOptions options) {
  const std::string extension = Extension(name);
  Container container = RecogniseContainer(bytes);
  // Readers of PDF allow other bytes before its mark.
  if (extension == "pdf" && container == Container::kNone &&
      bytes.substr(0, 1024).find("%PDF-") != bytes.npos) {
    container = Container::kPdf;
  }
  const bool image = container == Container::kNone && BeginsAsImage(bytes);
  if (!image &&
      (container == Container::kNone || (container == Container::kRtf && options.keep_markup))) {
    return ExtractText(extension, bytes, encoding, options, out);
  }
  TextBuilder builder(options);
  absl::Status status =
      BadInput("this is an archive or a table, and not one document. Give it its usual name.");
  if (image) status = ReadImage(bytes, builder);
  if (container == Container::kPdf) status = ReadPdf(bytes, builder);
  if (container == Container::kRtf) status = ReadRtf(bytes, builder);
  if (container == Container::kOle) status = ReadOle(bytes, builder);
  if (container == Container::kZip) status = ReadZip(bytes, builder);
  if (!status.ok() && Among(kApple, extension)) return NotADocument(kAppleFile);
  return status.ok() ? std::move(builder).Finish(out) : status;
}

}  // namespace nearkin
