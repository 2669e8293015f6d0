#include "query/essays/check/own_work.h"

#include <absl/container/flat_hash_map.h>
#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "core/base/hash.h"
#include "indexer/input/streams/names.h"
#include "indexer/same_file.h"
#include "query/essays/authors/person_name.h"
#include "query/essays/check/submissions.h"
#include "storage/index/snapshot.h"

namespace nearkin {
namespace {

// One may be absolute and the other not.
bool IsSamePath(std::string_view one, std::string_view other) {
  std::string longer = PlainPath(one);
  std::string shorter = PlainPath(other);
  if (longer.size() < shorter.size()) std::swap(longer, shorter);
  return longer == shorter || (longer.starts_with('/') && longer.ends_with("/" + shorter));
}

// Two authors who may be one have a key in common.
std::vector<std::string> KeysOf(const Author& author) {
  std::vector<std::string> keys = author.ids;
  for (const std::string& name : author.names)
    std::ranges::move(RunTogether(name), std::back_inserter(keys));
  return keys;
}

// One party for each archived author, so that their drafts do not make wording look common.
class ArchivedParties {
 public:
  explicit ArchivedParties(uint32_t first) : next_(first) {}

  uint32_t Of(const Author& author) {
    std::vector<std::string> keys = author.ids;
    keys.insert(keys.end(), author.names.begin(), author.names.end());
    const auto known =
        std::ranges::find_if(keys, [&](auto& key) { return parties_.contains(key); });
    const uint32_t party = known == keys.end() ? next_++ : parties_[*known];
    for (std::string& key : keys) parties_.emplace(std::move(key), party);
    return party;
  }

 private:
  uint32_t next_;
  absl::flat_hash_map<std::string, uint32_t> parties_;
};

class Recogniser {
 public:
  Recogniser(std::span<const PreparedSubmission> essays, std::span<const CheckedText> texts,
             std::string_view label)
      : essays_(essays), texts_(texts), label_(label) {
    for (uint32_t i = 0; i < essays.size(); ++i) {
      by_text_[HashBytes(texts[i].text)].push_back(i);
      if (texts[i].file_hash != 0) {
        by_file_[texts[i].file_hash].push_back(i);
        by_file_name_[std::string(BaseName(texts[i].id))].push_back(i);
      }
      by_id_.emplace(texts[i].id, i);
      for (const std::string& key : KeysOf(essays[i].author)) by_author_[key].push_back(i);
    }
  }

  // The submission that is this very file, though its format may have been read less well then.
  std::optional<uint32_t> Itself(const OutsideText& outside) const {
    for (const std::span<const uint32_t> alike :
         {Under(by_text_, outside.text_hash), Under(by_file_, outside.text.file_hash)}) {
      for (const uint32_t i : alike) {
        if (MayBe(i, outside)) return i;
      }
    }
    return {};
  }

  // The same for an archived text whose file's hash is not known.
  absl::StatusOr<std::optional<uint32_t>> ItselfByReading(const OutsideText& outside,
                                                          DocumentReader& archive) const {
    const std::string name(BaseName(outside.text.id));
    for (const uint32_t i : Under(by_file_name_, name)) {
      if (!MayBe(i, outside) || !IsSamePath(outside.text.id, texts_[i].id)) continue;
      NK_RETURN_IF_ERROR(archive.Read(outside.number));
      NK_ASSIGN_OR_RETURN(const std::string_view stored, archive.Text());
      if (CompareReadings(texts_[i].id, stored, texts_[i].text) != Readings::kOfTwoFiles) return i;
    }
    return std::nullopt;
  }

  // A submission by the same author, or a later version of the same file.
  std::optional<uint32_t> SameAuthor(const OutsideText& outside) const {
    for (const std::string& key : KeysOf(outside.author)) {
      for (const uint32_t i : Under(by_author_, key)) {
        if (IsOwnWork(essays_[i].author, outside.author)) return i;
      }
    }
    const auto found = by_id_.find(outside.text.id);
    if (found == by_id_.end() || label_.empty() || outside.text.label != label_) return {};
    return found->second;
  }

 private:
  template <typename Key>
  using Submissions = absl::flat_hash_map<Key, std::vector<uint32_t>>;

  template <typename Key>
  static std::span<const uint32_t> Under(const Submissions<Key>& submissions, const Key& key) {
    const auto found = submissions.find(key);
    return found == submissions.end() ? std::span<const uint32_t>() : found->second;
  }

  // Whether their names let them be one file. The same text and path under another label than the
  // class's, or by another author, is a copy of last year's file.
  bool MayBe(uint32_t submission, const OutsideText& outside) const {
    const Author& author = essays_[submission].author;
    const std::string_view id = texts_[submission].id;
    const bool labelled = outside.text.origin == Origin::kIndex && !label_.empty();
    // Under another label it is earlier work, if it is their own at all.
    if (labelled && outside.text.label != label_) return false;
    if (labelled ? IsOwnWork(author, outside.author) : ShareAnId(author, outside.author))
      return true;
    if (!author.name.empty() && !outside.author.name.empty()) return false;
    return labelled ? BaseName(outside.text.id) == BaseName(id) : IsSamePath(outside.text.id, id);
  }

  std::span<const PreparedSubmission> essays_;
  std::span<const CheckedText> texts_;
  std::string_view label_;
  Submissions<uint64_t> by_text_;
  Submissions<uint64_t> by_file_;
  Submissions<std::string> by_file_name_;
  absl::flat_hash_map<std::string, uint32_t> by_id_;
  Submissions<std::string> by_author_;
};

}  // namespace

absl::Status AssignParties(const ClassSearch& search, const CheckOptions& options,
                           const Snapshot* index, std::vector<OutsideText>& outside,
                           CheckResult& result) {
  const std::span<const PreparedSubmission> essays = search.submissions;
  const Recogniser recogniser(essays, result.texts, options.label);
  ArchivedParties parties(std::ranges::max_element(essays, {}, &PreparedSubmission::party)->party +
                          1);
  size_t archived = 0;
  std::vector<OutsideText> kept;
  for (OutsideText& text : outside) {
    if (options.whole_label && text.text.label == options.label) continue;
    std::optional<uint32_t> itself = recogniser.Itself(text);
    if (!itself && text.text.origin == Origin::kIndex && text.text.file_hash == 0) {
      DocumentReader archive(*index);
      NK_ASSIGN_OR_RETURN(itself, recogniser.ItselfByReading(text, archive));
    }
    archived += itself && text.text.origin == Origin::kIndex;
    if (itself && !options.no_peers) continue;
    if (const auto own = itself ? itself : recogniser.SameAuthor(text)) {
      text.party = essays[*own].party;
      text.same_assignment = itself || (!options.label.empty() && text.text.label == options.label);
    } else {
      text.party = parties.Of(text.author);
    }
    const std::string& prefix = options.library_prefix;
    text.in_library =
        text.text.origin == Origin::kIndex && text.text.author.empty() &&
        (text.text.label.empty() || (!prefix.empty() && text.text.label.starts_with(prefix)));
    kept.push_back(std::move(text));
  }
  outside = std::move(kept);
  if (archived > 0) {
    result.notes.push_back(fmt::format(
        "The index already holds {} of these files, which were not compared with themselves.{}",
        archived, options.label.empty() ? " If this is a new class, give it a `label`." : ""));
  }
  return absl::OkStatus();
}

}  // namespace nearkin
