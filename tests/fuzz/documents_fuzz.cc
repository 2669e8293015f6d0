// Every format's reader, and what `check` makes of its result.
// The first byte chooses the format, or the part of a package.
#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <map>
#include <string>

#include "indexer/input/formats/compound_file.h"
#include "indexer/input/formats/doc_pictures.h"
#include "indexer/input/formats/extract.h"
#include "indexer/input/formats/metadata.h"
#include "indexer/input/formats/outline.h"
#include "indexer/input/formats/pdf/wire.h"
#include "indexer/input/formats/readers.h"
#include "indexer/input/records/workbook.h"
#include "indexer/input/streams/encoding.h"
#include "query/essays/check/set_apart.h"
#include "tests/fuzz/fuzz.h"

namespace nearkin {
namespace {

// Checksums would stop nearly every changed zip, so the zip is made around the changed parts.
std::string Zip(const std::map<std::string, std::string>& parts) {
  size_t size = 4096;
  for (const auto& [name, bytes] : parts) size += bytes.size();
  std::string zip(size, '\0');
  archive* const writer = archive_write_new();
  archive_write_set_format_zip(writer);
  archive_write_zip_set_compression_store(writer);
  archive_write_open_memory(writer, zip.data(), zip.size(), &size);
  for (const auto& [name, bytes] : parts) {
    archive_entry* const entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_write_header(writer, entry);
    archive_write_data(writer, bytes.data(), bytes.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return zip.substr(0, size);
}

absl::Status ExtractAs(unsigned format, const std::string& bytes, std::string& file,
                       Extraction& out) {
  // A package's two parts are divided by a form feed.
  const size_t cut = std::min(bytes.find('\f'), bytes.size());
  const std::string first = bytes.substr(0, cut);
  const std::string second = bytes.substr(std::min(cut + 1, bytes.size()));
  const char* name = "a";
  file = bytes;
  switch (format % 16) {
    case 0:
      name = "a.html";
      break;
    case 1:
      name = "a.md";
      break;
    case 2:
      file = "{\\rtf1" + bytes;
      break;
    case 3:
      file = Zip({{"word/document.xml", first}, {"word/styles.xml", second}});
      break;
    case 4:
      file = Zip({{"content.xml", first}, {"styles.xml", second}});
      break;
    case 5:
      file = Zip(
          {{"META-INF/container.xml", "<c><rootfiles><rootfile full-path='o/p'/></rootfiles></c>"},
           {"o/p", first},
           {"o/a", second}});
      break;
    case 6: {  // What the reader of PDF gives.
      std::vector<PdfPage> pages = DecodePdfPages(bytes).value_or(std::vector<PdfPage>());
      RemoveRunningHeads(pages);
      TextBuilder builder;
      WritePdfPages(std::move(pages), builder);
      return std::move(builder).Finish(out);
    }
    case 7:
      file = Zip({{"ppt/presentation.xml", "<p><sldIdLst><sldId r:id='a'/></sldIdLst></p>"},
                  {"ppt/_rels/presentation.xml.rels", "<r><r Id='a' Target='s'/></r>"},
                  {"ppt/s", first},
                  {"ppt/_rels/s.rels", second}});
      break;
    case 8:  // A file inside a DOCX, as text and as a picture.
      file = Zip({{"word/document.xml", "<d><body><altChunk r:id='a'/><blip r:id='a'/></body></d>"},
                  {"word/_rels/document.xml.rels", "<r><r Id='a' Target='a'/></r>"},
                  {"word/a", bytes}});
      break;
    case 9:
      name = "a.mht";
      file = "MIME-Version: 1.0\nContent-Type: multipart/related;" + bytes;
      break;
    case 10:
      file = "<w:wordDocument >" + bytes;
      break;
    case 11:
      file = "<pkg:package >" + bytes;
      break;
    case 12: {  // Any other DOC would start antiword.
      const CompoundFile streams(bytes);
      TextBuilder builder({.look_at_pictures = true});
      ReadAuthors(streams, builder);
      NK_RETURN_IF_ERROR(ReadWord97(streams.Read("WordDocument"), streams, builder));
      return std::move(builder).Finish(out);
    }
    case 13: {
      TextBuilder builder({.look_at_pictures = true});
      AddDocPictures(first, second, first, builder);
      return std::move(builder).Finish(out);
    }
  }
  return Extract(name, file, "", out, {.look_at_pictures = true});
}

// The bytes are a sheet, and after a form feed its shared strings.
void ReadAsWorkbook(const std::string& bytes) {
  const size_t cut = std::min(bytes.find('\f'), bytes.size());
  const auto rows =
      ReadWorkbook(Zip({{"xl/workbook.xml", "<w><sheets><sheet r:id='a'/></sheets></w>"},
                        {"xl/_rels/workbook.xml.rels", "<r><r Id='a' Target='s'/></r>"},
                        {"xl/s", bytes.substr(0, cut)},
                        {"xl/sharedStrings.xml", bytes.substr(std::min(cut + 1, bytes.size()))}}));
  for (const TableRow& row : rows.value_or(std::vector<TableRow>()))
    Require(std::ranges::all_of(row.cells, IsUtf8), "cells are UTF-8");
}

const FuzzTarget kDocuments("documents", [](std::string_view bytes) {
  const unsigned format = TakeByte(bytes);
  if (format % 16 == 15) return ReadAsWorkbook(std::string(bytes));
  std::string file;
  Extraction out;
  const absl::Status status = ExtractAs(format, std::string(bytes), file, out);
  Require(IsUtf8(Message(status)), "a message is UTF-8");
  if (!status.ok()) return;
  Require(IsUtf8(out.text), "the text is UTF-8");
  const Layout layout = out.formatted ? out.layout : LayoutOfPlainText(out.text);
  for (const Layout::Part& part : layout.parts) {
    Require(part.span.begin < part.span.end && part.span.end <= out.text.size(),
            "a part is a stretch of the text");
  }
  WordingReader reader;
  Submission submission;
  SetApart(out.text, reader.Read(out.text), layout, {}, submission);
  for (const Structure::Quotation& quotation : submission.structure.quotations) {
    Require(quotation.span.end <= out.text.size(), "a quotation is in the text");
  }
  Require(std::ranges::all_of(layout.authors, IsUtf8), "an author is UTF-8");
  Require(std::ranges::is_sorted(layout.page_starts), "pages are in order");
  Require(layout.page_starts.empty() || layout.page_starts.back() <= out.text.size(),
          "pages are in the text");
  for (const Layout::Hidden& hidden : layout.hidden) {
    Require(hidden.at <= out.text.size() && IsUtf8(hidden.text),
            "hidden text has a place and is UTF-8");
  }
});

}  // namespace
}  // namespace nearkin
