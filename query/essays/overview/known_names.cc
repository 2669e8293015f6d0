#include "query/essays/overview/known_names.h"

#include <absl/container/btree_map.h>
#include <absl/container/node_hash_map.h>

#include <algorithm>

#include "query/essays/authors/person_name.h"

namespace nearkin {
namespace {

using Shape = NameToken::Shape;
using Tokens = std::vector<NameToken>;

constexpr size_t kShortestId = 5;  // So that no year is one.
constexpr size_t kShortestPart = 3;
// A word is no name if more texts than these have it, in lower case or in a file's name.
constexpr size_t kFewTexts = 2;

// In how many texts a word stands.
struct Use {
  size_t any = 0;
  size_t lower = 0;
  size_t capital = 0;
  size_t file_names = 0;
};

class Collector {
 public:
  Collector(const CheckResult& result, std::span<const Tokens> tokens)
      : result_(result), tokens_(tokens) {
    names_.of_text.resize(result.texts.size());
  }

  KnownNames Collect() {
    CountUses();
    for (size_t i = 0; i < result_.texts.size(); ++i) {
      const CheckedText& text = result_.texts[i];
      if (!text.author.empty() && !IsLabel(text.author)) AddName(text.author, i);
      if (i < result_.submissions.size()) AddIds(result_.submissions[i].author, i);
    }
    DivideRunTogether();
    for (size_t i = 0; i < result_.submissions.size(); ++i) {
      if (result_.texts[i].author.empty()) GuessFromPath(i);
    }
    for (auto& [key, name] : names_.by_key)
      name.ordinary = names_.ordinary_words.contains(key) || IsEverydayWord(key);
    return std::move(names_);
  }

 private:
  // The file's name without its extension, and its folder's.
  Tokens PathTokens(size_t text) const {
    std::string_view path = result_.texts[text].id;
    const size_t slash = path.rfind('/');
    if (slash != path.npos && slash > 0) path.remove_prefix(path.rfind('/', slash - 1) + 1);
    return NameTokens(path.substr(0, path.rfind('.')));
  }

  void CountUses() {
    for (size_t i = 0; i < result_.submissions.size(); ++i) {
      absl::flat_hash_map<Use*, std::pair<bool, bool>> seen;
      const Tokens author = NameTokens(result_.texts[i].author);
      const std::vector<Stretch>& stretches = result_.submissions[i].stretches;
      auto stretch = stretches.begin();
      for (const NameToken& token : tokens_[i]) {
        // A signature does not make a name a word, nor does a ring that passes it around.
        while (stretch != stretches.end() && stretch->span.end <= token.span.begin) ++stretch;
        const bool copied = stretch != stretches.end() && stretch->span.begin <= token.span.begin &&
                            stretch->standing == Standing::kCounted;
        if (copied || std::ranges::count(author, token.key, &NameToken::key) > 0) continue;
        auto& [lower, capital] = seen[&uses_[token.key]];
        (token.shape == Shape::kLower ? lower : capital) = true;
      }
      for (const auto& [use, cases] : seen) {
        ++use->any;
        use->lower += cases.first;
        use->capital += cases.second;
      }
      for (const NameToken& token : PathTokens(i)) ++uses_[token.key].file_names;
    }
    for (const auto& [key, use] : uses_) {
      if (use.lower > kFewTexts && use.lower >= use.capital) names_.ordinary_words.insert(key);
    }
  }

  uint32_t Add(const std::string& key, size_t text, bool guessed = false) {
    const KnownName fresh = {static_cast<uint32_t>(names_.by_key.size() + 1), guessed};
    const uint32_t number = names_.by_key.try_emplace(key, fresh).first->second.number;
    names_.of_text[text].push_back(number);
    return number;
  }

  void AddName(std::string_view name, size_t text) {
    const Tokens parts = NameTokens(name);
    std::string whole;
    for (const NameToken& part : parts) {
      whole += part.key;
      if (part.letters < 2) continue;
      Add(part.key, text);
      for (const NameToken& other : parts) {
        if (&other != &part) Add(other.key + part.key, text);
      }
    }
    if (parts.empty()) return;
    const NameToken& first = parts.front();
    if (whole.size() > 1) Add(whole, text);
    if (parts.size() > 1 && parts.back().key.size() >= kShortestId)
      Add(first.key.front() + parts.back().key, text);
    if (parts.size() == 1 && first.shape == Shape::kLower) run_together_[whole] = Add(whole, text);
    // In Chinese, Japanese and Korean, the last two characters are the given name.
    if (parts.size() == 1 && first.letters > 2 && IsFullName(name))
      Add(whole.substr(LetterStarts(name, first)[first.letters - 2].in_key), text);
  }

  void AddIds(const Author& author, size_t text) {
    for (const std::string& id : author.ids) {
      if (id.starts_with("folder:") || id.ends_with('/')) continue;
      const std::string key = KeyOf(NumberIn(id));
      if (key.size() >= kShortestId) Add(key, text);
    }
  }

  // Canvas writes "leenadia". A word in the texts that is its start or its end is one of its parts,
  // if it is capitalised or the rest stands beside it.
  void DivideRunTogether() {
    absl::flat_hash_map<std::string, uint32_t> ends;
    for (const auto& [whole, number] : run_together_) {
      for (size_t cut = 2; cut + 2 <= whole.size(); ++cut) {
        ends.emplace(whole.substr(0, cut), number);
        ends.emplace(whole.substr(cut), number);
      }
    }
    if (ends.empty()) return;
    for (const Tokens& tokens : tokens_) {
      for (size_t i = 0; i < tokens.size(); ++i) {
        const std::string& key = tokens[i].key;
        const auto end = ends.find(key);
        if (end == ends.end()) continue;
        bool beside = false;
        for (size_t j = i - std::min<size_t>(i, 2); j < std::min(i + 3, tokens.size()); ++j) {
          beside |= run_together_.contains(key + tokens[j].key) ||
                    run_together_.contains(tokens[j].key + key);
        }
        if (beside) {
          names_.by_key.try_emplace(key, KnownName{end->second}).first->second.guessed = false;
        } else if (tokens[i].shape == Shape::kCapital && tokens[i].letters >= kShortestPart) {
          names_.by_key.try_emplace(key, KnownName{end->second, true});
        }
      }
    }
  }

  // What many files are called, or many essays speak of, is the assignment.
  void GuessFromPath(size_t text) {
    const size_t many = std::max(kFewTexts + 1, result_.submissions.size() / 5);
    std::string before;
    for (const NameToken& token : PathTokens(text)) {
      const Use& use = uses_[token.key];
      const bool everywhere = use.file_names > 1 && use.file_names == result_.submissions.size();
      const size_t shortest = token.shape == Shape::kNumber ? kShortestId : 2;
      if (everywhere || use.file_names > many || use.any > many || token.letters < shortest) {
        before.clear();
        continue;
      }
      Add(token.key, text, true);
      if (!before.empty()) Add(before + token.key, text, true);
      before = token.key;
    }
  }

  const CheckResult& result_;
  std::span<const Tokens> tokens_;
  absl::node_hash_map<std::string, Use> uses_;
  absl::btree_map<std::string, uint32_t> run_together_;
  KnownNames names_;
};

}  // namespace

KnownNames KnownNames::Of(const CheckResult& result, std::span<const Tokens> tokens) {
  return Collector(result, tokens).Collect();
}

}  // namespace nearkin
