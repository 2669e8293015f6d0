#include "query/essays/authors/receipt.h"

#include <absl/strings/str_replace.h>

#include <algorithm>
#include <vector>

#include "indexer/input/formats/extract.h"
#include "indexer/input/streams/names.h"

namespace nearkin {
namespace {

constexpr size_t kLongestLabel = 40;
// Of the one line that stands in an empty field, in any language.
constexpr size_t kLongestPlaceholder = 160;

// The short lines that end in a colon.
std::vector<std::string_view> Labels(std::string_view text) {
  std::vector<std::string_view> labels;
  for (size_t begin = 0; begin < text.size();) {
    const size_t end = std::min(text.find('\n', begin), text.size());
    const std::string_view line = Trim(text.substr(begin, end - begin));
    if (line.size() <= kLongestLabel && (line.ends_with(':') || line.ends_with("：")))
      labels.push_back(line);
    begin = end + 1;
  }
  return labels;
}

std::string_view SubmissionField(std::string_view text) {
  const std::vector<std::string_view> labels = Labels(text);
  auto field = std::ranges::find(labels, "Submission Field:");
  const bool english = field != labels.end();
  if (!english && labels.size() < 3) return text;
  if (!english) field = labels.begin();
  // The comments and the files follow. The essay may have lines like labels of its own.
  auto next = std::find(labels.rbegin(), labels.rend(), "Comments:");
  if (next == labels.rend() && labels.end() - field > 2) next = labels.rbegin() + 1;
  const bool closed = next != labels.rend() && next->begin() > field->begin();
  const std::string_view typed = Trim({field->end(), closed ? next->begin() : text.end()});
  const bool placeholder = typed.size() <= kLongestPlaceholder &&
                           (english ? typed.starts_with("There is no student submission text")
                                    : !typed.starts_with('<'));
  return placeholder ? std::string_view() : typed;
}

}  // namespace

Receipt ParseReceipt(std::string_view text) {
  Receipt receipt{.essay = std::string(SubmissionField(text))};
  // Blackboard's editor saves HTML.
  if (Extraction html; receipt.essay.find("</") != std::string::npos &&
                       Extract("field.html", receipt.essay, "UTF-8", html).ok()) {
    receipt.essay = std::string(Trim(html.text));
  }
  // Name: Full Name (user)
  const std::string line = absl::StrReplaceAll(std::string(Trim(text.substr(0, text.find('\n')))),
                                               {{"：", ":"}, {"（", "("}, {"）", ")"}});
  const size_t colon = line.find(':');
  const size_t open = line.rfind('(');
  if (line.ends_with(')') && open != line.npos && colon < open) {
    receipt.name = Trim(std::string_view(line).substr(colon + 1, open - colon - 1));
    receipt.user = line.substr(open + 1, line.size() - open - 2);
  }
  return receipt;
}

}  // namespace nearkin
