#include <utility>
#include <vector>

#include "indexer/input/formats/compound_file.h"
#include "indexer/input/formats/converter.h"
#include "indexer/input/formats/metadata.h"
#include "indexer/input/formats/readers.h"
#include "indexer/input/formats/xml.h"

namespace nearkin {
namespace {

void WalkDocBook(pugi::xml_node parent, std::vector<pugi::xml_node>& notes, TextBuilder& out) {
  for (const pugi::xml_node node : parent) {
    const std::string_view name = Name(node);
    if (name == "bookinfo") continue;
    if (name == "footnote") {
      notes.push_back(node);
      continue;
    }
    std::string_view text = node.value();
    // It stands where a picture was.
    for (size_t at; (at = text.find("[pic]")) != text.npos; text.remove_prefix(at + 5)) {
      out.Add(text.substr(0, at));
    }
    out.Add(text);
    WalkDocBook(node, notes, out);
    if (name == "para" || name == "title" || name == "entry") out.EndParagraph();
  }
}

// Word 95 and before.
absl::Status ReadThroughAntiword(std::string_view bytes, TextBuilder& out) {
  NK_ASSIGN_OR_RETURN(const Converter converter, Converter::For(bytes, "antiword"));
  // Its DocBook keeps the cells of a table apart, where its plain text sets them side by side.
  NK_ASSIGN_OR_RETURN(Converter::Output output,
                      converter.Run({"antiword", "-x", "db", Converter::InputPath()}));
  if (output.errors.find("ncrypted") != std::string::npos) return PasswordProtected();
  if (pugi::xml_document tree; output.succeeded && ParseXml(output.text, tree).ok()) {
    for (std::vector<pugi::xml_node> parts = {tree}; !parts.empty();) {
      for (const pugi::xml_node part : std::exchange(parts, {})) WalkDocBook(part, parts, out);
    }
    return absl::OkStatus();
  }
  // Some nestings of lists and tables make DocBook that is not well formed.
  NK_ASSIGN_OR_RETURN(
      output, converter.Run({"antiword", "-m", "UTF-8.txt", "-w", "0", Converter::InputPath()}));
  if (!output.succeeded) {
    return BadInput(
        "it is damaged, or not a kind of Word file that antiword reads. Save it as DOCX.");
  }
  out.AddLines(output.text);
  return absl::OkStatus();
}

}  // namespace

absl::Status ReadOle(std::string_view bytes, TextBuilder& out) {
  const CompoundFile file(bytes);
  if (!file.Has("WordDocument")) {
    if (file.Has("EncryptedPackage")) return PasswordProtected();
    if (file.Has("PowerPoint Document")) return NotADocument("a PowerPoint 97-2003 file");
    if (file.Has("Workbook") || file.Has("Book")) return NotADocument("a spreadsheet");
    if (file.Has("PerfectOffice_MAIN")) return NotADocument("a WordPerfect file");
  }
  ReadAuthors(file, out);
  // Only Word 97 and later keep their tables in a stream of their own.
  if (!file.Has("0Table") && !file.Has("1Table")) return ReadThroughAntiword(bytes, out);
  return ReadWord97(file.Read("WordDocument"), file, out);
}

}  // namespace nearkin
