// The reader of PDF, from a file's bytes to its prose, without the child process between.
// The first byte chooses what the rest is: a file, the parts of one, or the words that OCR found.
#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "companions/pdf/pages.h"
#include "indexer/input/formats/pdf/wire.h"
#include "indexer/input/formats/text_builder.h"
#include "indexer/input/streams/encoding.h"
#include "tests/fuzz/fuzz.h"

namespace nearkin {
namespace {

std::string_view TakePart(std::string_view& bytes) {
  const std::string_view part = bytes.substr(0, bytes.find('\f'));
  bytes.remove_prefix(std::min(bytes.size(), part.size() + 1));
  return part;
}

std::string Stream(std::string_view entries, std::string_view bytes) {
  return fmt::format("<<{}/Length {}>>stream\n{}\nendstream", entries, bytes.size(), bytes);
}

// Compression and offsets would stop nearly every changed file, so one is made around the changed
// parts, which form feeds divide. Pages may use the fonts /F, /S and /C, the form /X and the
// picture /I.
std::string FileAround(std::string_view parts) {
  constexpr const char* kPages =
      "<</Kids[<</Parent 2 0 R/Contents 3 0 R>><</Parent 2 0 R/Contents 4 0 R>>]"
      "/Resources<</Font<</F<</Subtype/Type1/BaseFont/Helvetica>>/S 7 0 R"
      "/C<</Encoding 6 0 R/ToUnicode 5 0 R/DescendantFonts[7 0 R]>>>>"
      "/XObject<</X 4 0 R/I 8 0 R>>/ExtGState<</G<</ca 0.3>>>>>>>>";
  const std::string_view first = TakePart(parts), second = TakePart(parts);
  const std::string_view to_unicode = TakePart(parts), codes = TakePart(parts);
  const std::string_view font = TakePart(parts);
  const std::vector<std::string> objects = {
      "<</Type/Catalog/Pages 2 0 R>>",
      kPages,
      Stream("", first),
      Stream("/Subtype/Form/BBox[0 0 300 300]", second),
      Stream("", to_unicode),
      Stream("", codes),
      fmt::format("<</ToUnicode 5 0 R/FontDescriptor<</FontFile2 9 0 R>>{}>>", font),
      Stream("/Subtype/Image/Width 2/Height 1/ColorSpace/DeviceGray/BitsPerComponent 8", "\xFFx"),
      Stream("", parts)};
  std::string file = "%PDF-1.4\n", table = "0000000000 65535 f \n";
  for (size_t i = 0; i < objects.size(); ++i) {
    table += fmt::format("{:010} 00000 n \n", file.size());
    file += fmt::format("{} 0 obj\n{}\nendobj\n", i + 1, objects[i]);
  }
  return fmt::format(
      "{0}xref\n0 {1}\n{2}trailer\n<</Size {1}/Root 1 0 R>>\nstartxref\n{3}\n%%EOF\n", file,
      objects.size() + 1, table, file.size());
}

std::vector<PdfPage> PagesOfFile(std::string_view file) {
  const std::string output = ConvertPdf(PdfFile(file));
  std::string_view bytes = output;
  TakePdfHead(bytes);
  auto pages = DecodePdfPages(bytes);
  Require(pages.has_value(), "nearkin accepts what its companion gives");
  return *std::move(pages);
}

// Each word is four bytes for its box, and then its text.
std::vector<PdfPage> PagesOfWords(std::string_view bytes) {
  std::vector<PdfWord> words;
  while (!bytes.empty()) {
    std::string_view word = TakePart(bytes);
    const float left = 2.0F * TakeByte(word), top = 3.0F * TakeByte(word);
    const PdfBox box = {left, top, left + TakeByte(word), top + TakeByte(word) / 4.0F};
    words.push_back({box, std::string(word)});
  }
  return {{.width = 612, .height = 792, .lines = LinesOfWords(words)}};
}

const FuzzTarget kPdf("pdf", [](std::string_view bytes) {
  const unsigned kind = TakeByte(bytes) % 3;
  std::vector<PdfPage> pages = kind == 0   ? PagesOfFile(bytes)
                               : kind == 1 ? PagesOfFile(FileAround(bytes))
                                           : PagesOfWords(bytes);
  RemoveRunningHeads(pages);
  TextBuilder builder;
  WritePdfPages(std::move(pages), builder);
  Extraction out;
  if (!std::move(builder).Finish(out).ok()) return;
  Require(IsUtf8(out.text), "the text is UTF-8");
  for (const Layout::Part& part : out.layout.parts) {
    Require(part.span.begin < part.span.end && part.span.end <= out.text.size(),
            "a part is a stretch of the text");
  }
});

}  // namespace
}  // namespace nearkin
