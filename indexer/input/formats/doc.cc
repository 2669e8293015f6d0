#include <algorithm>

#include "indexer/input/encoding.h"
#include "indexer/input/formats/converter.h"
#include "indexer/input/formats/formats.h"
#include "indexer/input/names.h"

namespace nearkin {

absl::Status ReadDoc(std::string_view bytes, TextBuilder& text) {
  // A DOCX with a password is wrapped in the same container as a DOC.
  if (bytes.find(Encode("EncryptedPackage", "UTF-16LE")) != std::string_view::npos) {
    return BadInput("it is protected by a password. Ask for a copy without one.");
  }
  NK_ASSIGN_OR_RETURN(
      const std::string output,
      RunConverter({"antiword", "-w", "0", "-m", "UTF-8.txt", kConverterInput}, bytes));
  std::string decoded;
  for (std::string_view rest = Decode(output, "UTF-8", decoded); !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    if (Trim(line) != "[pic]") text.Add(Trim(line));
    text.EndParagraph();
  }
  return absl::OkStatus();
}

}  // namespace nearkin
