// Gets the text out of one whole file.
#pragma once

#include <string>
#include <string_view>

#include "core/base/status.h"
#include "indexer/input/formats/document.h"

namespace nearkin {

class Recognizer;

// What first bytes can be trusted to tell. Among kinds of text, the name chooses.
enum class Container { kNone, kPdf, kRtf, kOle, kZip, kArchive, kParquet };

Container RecogniseContainer(std::string_view head);
// Whether the zip file that begins with `head` is one document, such as a DOCX.
bool IsPackage(std::string_view head);
bool BeginsAsHtml(std::string_view text);
bool HasDocumentExtension(std::string_view path);
// Whether the name is that of an image or a PDF.
bool MayBeScan(std::string_view path);

// Whether there are more control characters than any text has, and the refusal of such a file.
bool LooksBinary(std::string_view text);
absl::Status NotText();

struct Extraction {
  std::string_view text;  // A view of the file's bytes or of `storage`.
  std::string storage;
  bool formatted = false;  // Whether `layout` applies.
  Layout layout;
  absl::Status loss;  // Why the text is only part of the document.
};

struct ExtractOptions {
  bool keep_markup = false;          // HTML, Markdown, RTF and XML are read as plain text.
  bool look_at_pictures = false;     // Fills in Layout::pictures, which takes decoding them.
  Recognizer* recognizer = nullptr;  // Reads scans and pictures, if it is one that does.
};

// `encoding` is for text files, and may be empty. Errors do not name the file.
absl::Status Extract(std::string_view name, std::string_view bytes, const std::string& encoding,
                     Extraction& out, ExtractOptions options = {});

}  // namespace nearkin
