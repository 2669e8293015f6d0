#include "query/corpus/dedup/examples.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/text/utf8.h"
#include "core/text/word_diff.h"
#include "query/corpus/dedup/results.h"

namespace nearkin {
namespace {

using Kind = Verdict::Kind;

constexpr size_t kShown = 12;
// Of one group's removals.
constexpr size_t kListed = 20;
constexpr size_t kCompared = 3;
// Fixed, so that the report does not depend on the memory given.
constexpr size_t kMostTextBytes = 2 << 20;
constexpr size_t kMostHeldBytes = 16 << 20;

// Encoded verdicts, the least similar first.
class LeastSimilar {
 public:
  explicit LeastSimilar(size_t most) : most_(most) {}

  void Offer(const Verdict& verdict) {
    const std::pair rank(verdict.similarity, verdict.document.number);
    if (best_.size() == most_ && rank > best_.rbegin()->first) return;
    verdict.Encode(best_[rank]);
    if (best_.size() > most_) best_.erase(std::prev(best_.end()));
  }
  std::vector<Verdict> verdicts() const {
    std::vector<Verdict> decoded;
    for (const auto& [rank, encoded] : best_) decoded.push_back(Verdict::Decode(encoded));
    return decoded;
  }

 private:
  size_t most_;
  std::map<std::pair<double, uint64_t>, std::string> best_;
};

// Of members that have the same words as the kept document, one is enough.
bool IsCompared(std::span<const Verdict> members, size_t i) {
  return i < kCompared && (i == 0 || members[i - 1].similarity < 1);
}

// Records, an index's documents and benchmark items are each numbered from 0.
constexpr int kKindShift = 60;
uint64_t GroupKey(const Verdict& verdict) {
  return static_cast<uint64_t>(verdict.kind) << kKindShift | verdict.other.number;
}

struct GroupSize {
  auto operator<=>(const GroupSize& other) const {
    return std::pair(other.removed, key) <=> std::pair(removed, other.key);
  }

  uint64_t removed;
  uint64_t key;
};

// The largest groups of duplicates, and then those of benchmark items. `keys` has one a removal.
absl::StatusOr<std::vector<GroupSize>> LargestGroups(SpillSorter& keys) {
  std::set<GroupSize> largest[2];
  NK_ASSIGN_OR_RETURN(auto item, keys.Next());
  while (item) {
    GroupSize group = {0, LoadFixed<uint64_t>(item->key.data())};
    for (; item && LoadFixed<uint64_t>(item->key.data()) == group.key; ++group.removed) {
      NK_ASSIGN_OR_RETURN(item, keys.Next());
    }
    auto& list = largest[static_cast<Kind>(group.key >> kKindShift) == Kind::kContaminated];
    if (list.size() < kShown || group < *list.rbegin()) list.insert(group);
    if (list.size() > kShown) list.erase(std::prev(list.end()));
  }
  std::vector<GroupSize> groups(largest[0].begin(), largest[0].end());
  groups.insert(groups.end(), largest[1].begin(), largest[1].end());
  return groups;
}

// The words that lie in a span of code points.
Span WordsIn(Span span, std::string_view text, const Analyzer& analyzer) {
  const CodePointOffsets offsets(text);
  Span words = {0, 0};
  for (uint32_t i = 0; i < analyzer.words().size(); ++i) {
    const Span source = offsets(analyzer.source(i));
    words.begin += source.begin < span.begin;
    words.end += source.begin < span.end;
  }
  return words;
}

std::vector<Span> Complement(std::span<const Span> spans, uint32_t end) {
  std::vector<Span> rest = {{0, end}};
  for (const Span span : spans) {
    rest.back().end = span.begin;
    rest.push_back({span.end, end});
  }
  std::erase_if(rest, [](Span span) { return span.size() == 0; });
  return rest;
}

class PairMaker {
 public:
  PairMaker(const DedupJob& job, BoilerplateFinder& boilerplate)
      : job_(job),
        boilerplate_(boilerplate),
        removed_(job.plan().options.join.text),
        kept_(removed_.options()) {}

  // Holds the texts of as many of the verdicts' records as fit, the shortest first.
  absl::Status ReadTexts(std::span<const Verdict> verdicts) {
    std::set<uint64_t> wanted;
    for (const Verdict& verdict : verdicts) {
      wanted.insert(verdict.document.number);
      if (verdict.kind == Kind::kDuplicate) wanted.insert(verdict.other.number);
    }
    if (wanted.empty()) return absl::OkStatus();
    std::set<std::pair<size_t, uint64_t>> sizes;
    size_t held = 0;
    return ForEachMember(job_, [&](const Member& member) {
      if (wanted.erase(member.origin.number) == 0 || member.text.size() > kMostTextBytes) return;
      texts_[member.origin.number] = member.text;
      sizes.emplace(member.text.size(), member.origin.number);
      for (held += member.text.size(); held > kMostHeldBytes; sizes.erase(std::prev(sizes.end()))) {
        held -= sizes.rbegin()->first;
        texts_.erase(sizes.rbegin()->second);
      }
    });
  }

  absl::StatusOr<Examples::Pair> Make(const Verdict& verdict, bool compare) {
    using enum Examples::Holder;
    const auto place = [](const Provenance& origin) {
      return Examples::Document{std::string(origin.id), std::string(origin.file), origin.line};
    };
    Examples::Pair pair = {verdict.kind == Kind::kContaminated ? kBenchmark
                           : verdict.kind == Kind::kIndexed    ? kIndex
                           : verdict.reference                 ? kReference
                                                               : kCorpus,
                           verdict.similarity, place(verdict.document), place(verdict.other)};
    if (!compare) return pair;
    const std::string* removed = Text(verdict.document);
    const std::string* kept = Text(verdict.other);
    std::string outside;
    if (verdict.kind != Kind::kDuplicate) {
      NK_ASSIGN_OR_RETURN(outside, job_.exclusions().TextOf(verdict));
      kept = outside.size() <= kMostTextBytes ? &outside : nullptr;
    }
    pair.too_long = removed == nullptr || kept == nullptr;
    const bool vectors = job_.plan().dimensions > 0;
    if (pair.too_long || (vectors && removed->empty() && kept->empty())) return pair;

    removed_.Analyze(*removed, Analyzer::Detail::kOffsets);
    if (*removed == *kept && pair.holder != kBenchmark) {
      pair.kept.excerpt = pair.removed.excerpt = MakeExcerpt(*removed, removed_, {});
      return pair;
    }
    kept_.Analyze(*kept, Analyzer::Detail::kOffsets);
    WordDiff marks;
    if (pair.holder == kBenchmark) {
      const Span run = WordsIn(verdict.span, *removed, removed_);
      marks = DiffWords(removed_.words().subspan(run.begin, run.size()), kept_.words());
      marks = {std::vector<Span>(run.size() > 0, run), Complement(marks.b, kept_.words().size())};
    } else {
      marks = DiffWords(removed_.words(), kept_.words());
      // No template can be left out of a vector.
      if (!vectors) {
        boilerplate_.AddPair(GroupKey(verdict), verdict.document.number,
                             {verdict.other.id, *kept, kept_, marks.b},
                             {verdict.document.id, *removed, removed_, marks.a});
      }
    }
    pair.removed.excerpt = MakeExcerpt(*removed, removed_, marks.a);
    pair.kept.excerpt = MakeExcerpt(*kept, kept_, marks.b);
    return pair;
  }

 private:
  const std::string* Text(const Provenance& origin) const {
    const auto found = texts_.find(origin.number);
    return found == texts_.end() ? nullptr : &found->second;
  }

  const DedupJob& job_;
  BoilerplateFinder& boilerplate_;
  Analyzer removed_, kept_;
  absl::flat_hash_map<uint64_t, std::string> texts_;
};

}  // namespace

absl::StatusOr<Examples> Examples::Of(const DedupJob& job) {
  Examples examples;
  LeastSimilar least(kShown);
  SpillSorter keys(job.paths().tasks(), job.memory() / 2);
  absl::Status sorting;
  NK_RETURN_IF_ERROR(ForEachVerdict(job, [&](const Verdict& verdict) {
    const uint64_t key = GroupKey(verdict);
    if (sorting.ok()) sorting = keys.Add(AsBytes(std::span(&key, 1)), "");
    if (verdict.kind == Kind::kContaminated) return;
    ++examples.histogram[static_cast<size_t>(verdict.similarity * kBins + 1e-9)];
    if (verdict.similarity < 1) least.Offer(verdict);
  }));
  NK_RETURN_IF_ERROR(sorting);
  NK_ASSIGN_OR_RETURN(const std::vector<GroupSize> largest, LargestGroups(keys));

  absl::flat_hash_map<uint64_t, LeastSimilar> members;
  for (const GroupSize& group : largest) members.emplace(group.key, kListed);
  NK_RETURN_IF_ERROR(ForEachVerdict(job, [&](const Verdict& verdict) {
    const auto found = members.find(GroupKey(verdict));
    if (found != members.end()) found->second.Offer(verdict);
  }));

  std::vector<Verdict> compared = least.verdicts();
  for (const auto& [key, listed] : members) {
    const std::vector<Verdict> verdicts = listed.verdicts();
    for (size_t i = 0; i < verdicts.size(); ++i) {
      if (IsCompared(verdicts, i)) compared.push_back(verdicts[i]);
    }
  }
  BoilerplateFinder boilerplate;
  PairMaker pairs(job, boilerplate);
  NK_RETURN_IF_ERROR(pairs.ReadTexts(compared));
  for (const Verdict& verdict : least.verdicts()) {
    NK_ASSIGN_OR_RETURN(Pair pair, pairs.Make(verdict, /*compare=*/true));
    examples.least_similar.push_back(std::move(pair));
  }
  for (const auto [removed, key] : largest) {
    Group group = {removed};
    const std::vector<Verdict> verdicts = members.at(key).verdicts();
    for (size_t i = 0; i < verdicts.size(); ++i) {
      NK_ASSIGN_OR_RETURN(Pair pair, pairs.Make(verdicts[i], IsCompared(verdicts, i)));
      group.pairs.push_back(std::move(pair));
    }
    boilerplate.SetGroupSize(key, removed);
    const bool benchmark = group.pairs[0].holder == Holder::kBenchmark;
    (benchmark ? examples.benchmark_items : examples.groups).push_back(std::move(group));
  }
  examples.boilerplate = boilerplate.Finish();
  return examples;
}

}  // namespace nearkin
