// Canvas names a file "NAME[_LATE]_USER_ATTACHMENT_original", and typed text or a link
// "NAME[_LATE]_USER_text.html" or "..._link.html" (lib/content_zipper.rb). NAME is the student's
// sortable name or the group's, in lower case and without spaces. Under anonymous grading there is
// no NAME, and USER is "anon_" and a code. People name files like that too.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "indexer/input/streams/names.h"
#include "query/essays/authors/downloads.h"
#include "query/essays/authors/person_name.h"

namespace nearkin {
namespace {

// A site numbers all of its attachments in one series, so a shorter number is a task's or a
// draft's.
constexpr size_t kShortestAttachment = 3;
// Archives that are named like entries may be whole classes: "eng_101_2025_fall.zip".
constexpr size_t kFewestArchives = 3;

enum class Fit { kNone, kLoose, kSure };

// "hw_1_20231_lee.txt" and "hw_1_20232_kim.txt" fit the pattern, but are not one student's.
Fit FitOf(const Download& download) {
  std::map<std::string_view, std::string_view> name_of;
  std::map<std::string_view, std::string_view> entry_of;  // By attachment.
  std::set<std::string_view> names;
  bool any_file = false;
  bool long_numbers = true;
  for (const Entry& entry : download) {
    if (entry.second_id.empty() || entry.name.empty()) return Fit::kSure;
    const std::string_view path = entry.file->path;
    const std::string_view whole = path.substr(0, path.find('/', entry.download.size()));
    if (name_of.emplace(entry.id, entry.name).first->second != entry.name) return Fit::kNone;
    if (entry_of.emplace(entry.second_id, whole).first->second != whole) long_numbers = false;
    names.insert(entry.name);
    any_file |= whole == path;
    long_numbers &= entry.second_id.size() >= kShortestAttachment;
  }
  if (!any_file && names.size() < kFewestArchives) return Fit::kNone;
  if (names.size() > 1) return long_numbers ? Fit::kSure : Fit::kLoose;
  return name_of.size() == download.size() ? Fit::kLoose : Fit::kNone;
}

// Typed text begins with the heading "Assignment: Full Name". Gives the name.
std::string_view StripHeading(const Entry& entry) {
  std::string_view text = Trim(entry.file->text);
  const std::string_view heading = Trim(text.substr(0, text.find('\n')));
  const size_t colon = heading.rfind(": ");
  if (colon == heading.npos) return {};
  while (text.starts_with(heading)) text = Trim(text.substr(heading.size()));
  entry.found->essay = text;
  return heading.substr(colon + 2);
}

}  // namespace

void ReadCanvas(const Download& download) {
  const Fit fit = FitOf(download);
  if (fit == Fit::kNone) return;
  for (const Entry& entry : download) {
    Attribution& found = *entry.found;
    const bool blind = entry.name.empty();
    found.author.name = blind ? fmt::format("Anonymous {}", entry.id) : std::string(entry.name);
    found.author.ids = {fmt::format("canvas:{}:{}", blind ? "anon" : "", entry.id)};
    found.author.number = entry.id;
    found.loose_fit = fit == Fit::kLoose;
    if (!found.loose_fit) found.author.lasting_ids = found.author.ids;
    if (!found.loose_fit && !blind && !IsLabel(entry.name))
      found.author.names = {FoldName(entry.name)};
    if (!entry.second_id.empty()) continue;
    if (entry.rest == "text.html") {
      const std::string_view name = StripHeading(entry);
      if (!blind && !name.empty()) found.author.name = name;
    } else {
      found.role = Attribution::Role::kNoEssay;
      found.reason = fmt::format(
          "{}: the student handed in a link, not a file. Open it and save the essay, or ask for "
          "it.",
          entry.file->path);
    }
  }
}

}  // namespace nearkin
