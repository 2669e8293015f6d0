#include "query/essays/check/author_findings.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/base/json_writer.h"
#include "indexer/input/streams/names.h"
#include "query/essays/authors/entry_name.h"
#include "query/essays/authors/person_name.h"

namespace nearkin {
namespace {

constexpr size_t kFewestReturning = 3;

std::vector<SameAuthor> FindSameAuthors(std::span<const PreparedSubmission> essays) {
  std::map<uint32_t, SameAuthor> parties;
  for (uint32_t i = 0; i < essays.size(); ++i) {
    SameAuthor& party = parties[essays[i].party];
    party.members.push_back(i);
    party.basis = std::max(party.basis, essays[i].author.basis);
  }
  std::vector<SameAuthor> several;
  for (auto& [number, party] : parties) {
    if (party.members.size() > 1) several.push_back(std::move(party));
  }
  return several;
}

bool MayBeOneAuthor(const Author& author, const Author& archived) {
  const Sameness sameness = Relate(author, archived);
  return sameness == Sameness::kDoubtful ||
         (sameness == Sameness::kDifferent &&
          IsOneName(FoldName(author.name), FoldName(archived.name)));
}

// The submissions whose match with archived work went uncounted because of a name, by its label.
using ExcusedByName = std::map<std::string_view, std::set<uint32_t>>;

// Where most of the class has work of its own names under one label, that is this class's.
void FlagExcused(const ExcusedByName& excused, size_t submissions, CheckResult& result) {
  std::set<uint32_t> flagged;
  for (const auto& [label, members] : excused) {
    if (members.size() < kFewestReturning || 2 * members.size() <= submissions) {
      flagged.insert(members.begin(), members.end());
      continue;
    }
    result.notes.push_back(fmt::format(
        "{} files match work that is archived under their authors' names with the label \"{}\". It "
        "was taken for their own and is not counted; `own_work` counts it.",
        members.size(), label));
  }
  for (const uint32_t i : flagged) {
    result.submissions[i].flags.push_back(
        {.kind = "own-work-by-name",
         .message = "It matches archived work under the same name, which was taken for the "
                    "author's own and is not counted. An earlier student or group may have had "
                    "that name."});
  }
}

constexpr uint32_t kLineBytes = 60;

// The stretches of the author's own archived work of which half, or a line, counts for another
// source.
std::vector<Span> CountedThoughOwn(const Submission& submission) {
  std::vector<Span> places;
  const auto take = [&](Span own) {
    uint32_t counted = 0;
    auto other = std::ranges::upper_bound(submission.stretches, own.begin, {},
                                          [](const Stretch& one) { return one.span.end; });
    for (; other != submission.stretches.end() && other->span.begin < own.end; ++other) {
      if (other->standing == Standing::kCounted)
        counted += std::min(own.end, other->span.end) - std::max(own.begin, other->span.begin);
    }
    if (counted >= std::min(kLineBytes, own.size() / 2 + 1)) places.push_back(own);
  };
  for (const SourceMatch& source : submission.sources) {
    for (const MatchedPassage& passage : source.passages) {
      for (const auto& [span, standing] : passage.a_shared) {
        if (standing == Standing::kOwn) take(span);
      }
    }
  }
  std::ranges::sort(places, {}, &Span::begin);
  return places;
}

}  // namespace

void NameFile(CheckedText& text) {
  text.file = text.author.empty() ? BaseName(text.id) : OriginalName(text.id);
}

void ExplainAuthors(std::span<const PreparedSubmission> essays, std::span<OutsideText> outside,
                    const CheckOptions& options, CheckResult& result) {
  for (CheckedText& text : result.texts) NameFile(text);
  for (OutsideText& text : outside) NameFile(text.text);
  if (!options.no_peers) result.same_authors = FindSameAuthors(essays);

  ExcusedByName excused;
  for (uint32_t i = 0; i < essays.size(); ++i) {
    const Author& author = essays[i].author;
    bool same_name = false, unknown = false;
    for (const SourceMatch& match : result.submissions[i].sources) {
      const bool counts = match.counted_words > 0;
      if (match.text < essays.size()) {
        same_name |=
            counts && !author.doubt.empty() && author.doubt == essays[match.text].author.doubt;
        continue;
      }
      const OutsideText& other = outside[match.text - essays.size()];
      if (!options.own_work && Relate(author, other.author) == Sameness::kLikely)
        excused[other.text.label].insert(i);
      if (!counts || other.text.origin != Origin::kIndex || other.in_library) continue;
      if (MayBeOneAuthor(author, other.author)) {
        same_name = true;
      } else if (!IsOwnWork(author, other.author)) {
        unknown |= !CanBeToldApart(author, other.author);
      }
    }
    std::vector<Flag>& flags = result.submissions[i].flags;
    if (same_name) {
      flags.push_back(
          {.kind = "maybe-same-author",
           .message =
               "It matches a text under the same name, which is counted as another author's. "
               "If they are one student or group, it is their own work. A roster settles it "
               "within a class."});
    }
    if (std::vector<Span> places = CountedThoughOwn(result.submissions[i]); !places.empty()) {
      flags.push_back(
          {.kind = "also-own-work",
           .message =
               "Wording that counts here is in the author's own earlier work too, so the other "
               "text may have taken it from them. Find out who had it first before you act.",
           .places = std::move(places)});
    }
    if (unknown) {
      flags.push_back(
          {.kind = "unknown-author",
           .message =
               "It matches archived work, which is counted, but may be the author's own: no "
               "name or id tells the two writers apart, as under blind marking. Find out who "
               "wrote both before you act."});
    }
  }
  FlagExcused(excused, essays.size(), result);
}

const SameAuthor* SameAuthorAs(const CheckResult& result, size_t submission) {
  const auto found = std::ranges::find_if(result.same_authors, [&](const SameAuthor& party) {
    return std::ranges::binary_search(party.members, submission);
  });
  return found == result.same_authors.end() ? nullptr : &*found;
}

void WriteSameAuthor(const CheckResult& result, size_t submission, JsonWriter& json) {
  const SameAuthor* party = SameAuthorAs(result, submission);
  if (party == nullptr) {
    json.Null();
    return;
  }
  json.BeginObject().Field("basis", Name(party->basis)).Key("files").BeginArray();
  for (const uint32_t member : party->members) {
    if (member != submission) json.Value(result.texts[member].id);
  }
  json.EndArray().EndObject();
}

}  // namespace nearkin
