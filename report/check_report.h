// A finished check, for people. Both forms hold students' work or names.
#pragma once

#include <string>
#include <string_view>

#include "query/essays/check/result.h"

namespace nearkin {

class JsonWriter;
struct ClassOverview;

// Results hold students' work, so their files are readable by their owner alone.
inline constexpr unsigned kPrivateFileMode = 0600;

inline constexpr std::string_view kCheckReportTitle = "Shared wording report";
// New columns go last, so that the others keep their places. Without the byte-order mark, Excel
// reads the file in the local code page.
inline constexpr std::string_view kCheckCsvHeader =
    "\uFEFFauthor,file,status,score,evidence,words,template_words,bibliography_words,quoted_words,"
    "common_words,matched_words,closest_file,closest_author,closest_score,group,flags,reason,"
    "sha256,cover_words,reading_words,own_words,not_compared_with,same_author_basis,"
    "dismissed_words,ocr_words,meaning_score\r\n";

// Writes what the viewer draws, as fields of the object that is open.
void WriteViewerData(const CheckResult& result, const ClassOverview& overview, JsonWriter& json);

// One self-contained page. It holds every submission whole, but of an outside document only the
// matched passages and a little around them.
std::string RenderCheckReport(const CheckResult& result, const ClassOverview& overview);

// A row for each submission: the unread first, then the partly read, then by evidence. No cell can
// run as a formula.
std::string RenderCheckCsv(const CheckResult& result);

}  // namespace nearkin
