// A finished check: plain data, for the terminal, JSON, the CSV and the report.
// Every Span is in bytes of a text unless it says otherwise, and every string is UTF-8.
//
// A submission is one student's file. A source is any text that a submission shares wording with,
// whatever its Origin.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/text/analyzer.h"
#include "core/text/span.h"
#include "query/essays/align/lead.h"
#include "query/essays/authors/author.h"
#include "query/essays/authors/same_author.h"
#include "query/essays/check/structure.h"

namespace nearkin {

enum class Origin {
  kSubmission,  // One of the files checked.
  kSupplied,    // From `sources`.
  kIndex,
  kReading,  // From `readings`.
};

// What a stretch of a submission does to its score.
enum class Standing {
  kCounted,  // Shared, and counted.
  // Shared, but not counted.
  kQuoted,
  kCommon,     // Stock wording, or too little to tell from chance.
  kReading,    // From a set text.
  kOwn,        // From the student's own archived work.
  kDismissed,  // It counted until a reviewer decided otherwise.
  // Left out of both sides of the fraction.
  kTemplate,
  kBibliography,
  kCover,  // A cover page, or a heading of name, course and date.
};

constexpr bool IsLeftOut(Standing standing) { return standing >= Standing::kTemplate; }

enum class ReadStatus { kChecked, kPartial, kUnread };

constexpr std::string_view Name(Origin origin) {
  constexpr std::string_view kNames[] = {"submission", "source", "index", "reading"};
  return kNames[static_cast<int>(origin)];
}
constexpr std::string_view Name(Standing standing) {
  constexpr std::string_view kNames[] = {"counted",   "quoted",   "common",       "reading", "own",
                                         "dismissed", "template", "bibliography", "cover"};
  return kNames[static_cast<int>(standing)];
}
constexpr std::string_view Name(ReadStatus status) {
  constexpr std::string_view kNames[] = {"checked", "partial", "unread"};
  return kNames[static_cast<int>(status)];
}

// A submitted file, or an outside document that one of them matches.
struct CheckedText {
  Origin origin = Origin::kSubmission;
  std::string id;
  std::string author;  // As shown; empty if not known.
  std::string label;   // In the index, for Origin::kIndex.
  std::string text;    // Empty if unread.
  // Where each page after the first begins. Empty if the format has no pages.
  std::vector<uint32_t> page_starts;
  // In hexadecimal: of the file or record as it was read, or of the text if it is from the index.
  // Empty if there were no bytes to read.
  std::string sha256;
  std::string file;        // Its name as its author gave it, without what a course system added.
  uint64_t file_hash = 0;  // As in StoredRecord.
  std::vector<Span> recognized;  // The stretches that came from OCR, in order.
};

// Something that a teacher should look at, such as a disguise or a doubt about the author.
struct Flag {
  std::string kind;          // docs/matching.md lists them.
  std::string message;       // A sentence for the teacher.
  std::vector<Span> places;  // In order. Hidden text is not in the text, so its places are empty.
  std::vector<std::string> hidden;  // For hidden text and layers: what stood at each place.
};

// Words in a row that have one standing.
struct Stretch {
  Span span{};
  Standing standing = Standing::kCounted;

  bool operator==(const Stretch&) const = default;
};

// Its words are numbered without those that are left out.
struct MatchedPassage : Passage {
  // kCounted if any of its words count; otherwise the reason that holds for most of them.
  Standing standing = Standing::kCounted;
  uint32_t counted_words = 0;  // Of a_words.size(): the words of the counted `a_shared`.
  // The wording that the two sides share, in order and disjoint. What lies between is one writer's
  // alone, or left out. A stretch of `a` runs on over an edit of up to three words, while
  // `b_shared` has only words that `a` has too, each with the standing that it has there.
  std::vector<Stretch> a_shared;
  std::vector<Stretch> b_shared;
  std::vector<Span> a_changed;  // Those edits, in order.
};

// Its words are numbered among all of its texts'.
struct MatchedLead : Lead {
  // kQuoted, kReading, kOwn or kDismissed. Then it is shown, and adds to nothing.
  std::optional<Standing> excuse;
};

// What one submission shares with one other text.
struct SourceMatch {
  uint32_t text = 0;  // The other's place in CheckResult::texts.
  uint32_t counted_words = 0;
  double score = 0;     // counted_words over the submission's WordCounts::scored().
  double evidence = 0;  // Ranks pairs: about the number of shared words that nobody else has.
  double jaccard = 0;   // Exact, on the whole texts' shingles.
  double cosine = 0;
  // Each is in the submission's order, and they are never both empty.
  std::vector<MatchedPassage> passages;
  std::vector<MatchedLead> leads;
  uint32_t meaning_words = 0;  // As in MeaningShare.

  // The part of `evidence` that is from leads. A word of one is worth half of a copied word.
  double meaning_evidence() const { return meaning_words / 2.0; }

  // Sources are listed by this, highest first.
  std::pair<double, uint32_t> rank() const { return {evidence, counted_words}; }
};

// What one of a reviewer's decisions did to one submission.
struct Dismissal {
  std::optional<uint32_t> source;  // In CheckResult::texts; nothing for every source.
  std::vector<Span> places;        // Empty for all that the source shares.
  uint32_t words = 0;              // Those that another source has too still count.
  std::string reason;
  std::string reviewer;  // Each may be empty.
  std::string date;
  int64_t decision = 0;  // Decision::id.
};

// The score's arithmetic. Each word is in at most one of the parts.
struct WordCounts {
  uint32_t total = 0;
  uint32_t in_template = 0;
  uint32_t bibliography = 0;
  uint32_t cover = 0;
  uint32_t quoted = 0;
  uint32_t common = 0;
  uint32_t reading = 0;
  uint32_t own = 0;
  uint32_t dismissed = 0;
  uint32_t counted = 0;

  // The score is `counted` over this, or 0 if this is 0.
  uint32_t scored() const { return total - in_template - bibliography - cover; }
};

// The words in the sentences of leads that have no excuse, but for those that are counted, left
// out, quoted or excused by their wording.
struct MeaningShare {
  uint32_t words = 0;
  std::vector<Span> stretches;  // In order.
};

// Its id, author and text are in CheckResult::texts, at the same place.
struct Submission {
  ReadStatus status = ReadStatus::kChecked;
  std::string reason;           // Unless checked: the file, the cause and the remedy.
  std::optional<double> score;  // Nothing if unread.
  WordCounts words;
  uint32_t recognized_words = 0;  // Of words.total, those that came from OCR.
  // The parts of `words`, in order and disjoint. What lies between them is unmatched.
  std::vector<Stretch> stretches;
  std::optional<MeaningShare> meaning;  // If it was read, and checked by meaning.
  std::vector<Flag> flags;
  std::vector<Dismissal> dismissals;
  Structure structure;
  std::vector<SourceMatch> sources;  // Highest evidence first.
  Author author;                     // What an index keeps of them.

  // Of the words that are scored, for its own `meaning` or a source's.
  double ShareOf(uint32_t count) const { return count / std::max<double>(words.scored(), 1); }
  double evidence() const { return sources.empty() ? 0 : sources.front().evidence; }
};

// Submissions joined, directly or through each other, by much counted wording.
struct LinkedGroup {
  struct Link {
    uint32_t a = 0;  // Places in CheckResult::submissions, a < b.
    uint32_t b = 0;
    double evidence = 0;  // Each is the higher of the two directions.
    double score = 0;
    uint32_t counted_words = 0;
  };

  std::vector<uint32_t> members;  // Ascending; at least two.
  std::vector<Link> links;        // Highest evidence first.
};

// Submissions of several authors whose files have one uncommon name in their metadata. It is a
// lead, and no part of any score or rank.
struct SharedMetadata {
  std::string author;             // As the first member spells it.
  std::vector<uint32_t> members;  // Ascending; at least two.
};

// One setting that the check ran with, in words for the reader: {"Index", "archive (812
// documents)"}.
struct Setting {
  std::string name;
  std::string value;
  bool has_paths = false;  // The value holds file names, which may hold people's names.
};

struct CheckResult {
  std::vector<Setting> settings;
  TextOptions text_options;  // As given, or else the index's.
  // The submissions, in input order, then each outside document that some SourceMatch names.
  std::vector<CheckedText> texts;
  std::vector<Submission> submissions;  // submissions[i] is about texts[i].
  std::vector<LinkedGroup> groups;      // Strongest first.
  std::vector<SameAuthor> same_authors;
  std::vector<SharedMetadata> shared_metadata;  // In the order of their first members.
  std::vector<std::string> notes;  // For the teacher, such as files that a roster does not name.
};

}  // namespace nearkin
