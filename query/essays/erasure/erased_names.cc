#include "query/essays/erasure/erased_names.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>

#include "query/essays/authors/person_name.h"
#include "query/essays/overview/name_tokens.h"

namespace nearkin {
namespace {

using Shape = NameToken::Shape;

constexpr size_t kLongestName = 8;  // In tokens.
constexpr size_t kLongestGap = 3;   // In bytes, between two of them.
constexpr size_t kShortestPart = 3;
constexpr size_t kShortestId = 4;
constexpr size_t kShortestRunTogether = 7;

std::vector<std::string> Turns(std::span<const NameToken> tokens) {
  std::string folded;
  for (const NameToken& token : tokens) folded += token.key + " ";
  return RunTogether(folded);
}

// Not where it is the end of a longer path, or the start of a longer name.
void ReplaceFileName(std::string_view name, std::string& text) {
  for (size_t at = 0; !name.empty() && (at = text.find(name, at)) != text.npos; ++at) {
    const size_t end = at + name.size();
    const bool begins = at == 0 || text[at - 1] == ' ' || text[at - 1] == '"';
    if (begins && (end == text.size() || !absl::ascii_isalnum(text[end])))
      text.replace(at, name.size(), ErasedNames::kGap);
  }
}

}  // namespace

std::string CodeOf(std::string_view cell) { return KeyOf(FoldId(cell)); }

std::string CodeInId(std::string_view id) {
  if (id.starts_with("folder:") || id.starts_with("student:") || id.find(":#") != id.npos)
    return "";
  return CodeOf(NumberIn(id));
}

std::vector<std::string> PeopleIn(std::string_view name) {
  return absl::StrSplit(std::string(name), " & ");
}

ErasedNames::ErasedNames(std::span<const Author> erased, std::span<const Author> staying) {
  for (const Author& author : erased) Learn(author, /*stays=*/false);
  for (const Author& author : staying) {
    // A joint essay's authors are no namesakes of themselves.
    if (PeopleIn(author.name).size() == 1) Learn(author, /*stays=*/true);
  }
}

void ErasedNames::Learn(const Author& author, bool stays) {
  for (const std::string& person : PeopleIn(author.name)) LearnName(person, stays);
  for (const std::string& name : author.names) LearnName(name, stays);
  const auto learn_code = [&](const std::string& code, Kind kind) {
    if (!stays && !code.empty()) codes_.insert(code);
    if (code.size() >= kShortestId && !IsYear(code)) Keep(code, {kind, stays});
  };
  learn_code(CodeOf(author.number), Kind::kNumber);
  // "00731" tells whose it is, though "731" does not.
  if (const std::string padded = KeyOf(author.number);
      padded.size() >= kShortestId && padded.starts_with('0'))
    Keep(padded, {Kind::kNumber, stays});
  for (const std::string& id : author.ids) {
    learn_code(CodeInId(id), Kind::kId);
    if (stays) {
      ids_.erase(id);
    } else {
      ids_.insert(id);
    }
  }
}

void ErasedNames::LearnName(std::string_view name, bool stays) {
  const std::vector<NameToken> tokens = NameTokens(name);
  if (tokens.empty()) return;
  const bool run_together = tokens.size() == 1 && tokens[0].shape == Shape::kLower &&
                            tokens[0].letters >= kShortestRunTogether;
  const Kind kind = IsFullName(name) || run_together ? Kind::kFullName : Kind::kShortName;
  std::vector<std::string> keys = Turns(tokens);
  if (kind == Kind::kFullName && tokens.size() > 2) {  // Without middle names.
    keys.push_back(tokens.front().key + tokens.back().key);
    keys.push_back(tokens.back().key + tokens.front().key);
  }
  for (const std::string& key : keys) {
    if (!stays) every_name_.insert(key);
    Keep(key, {kind, stays});
  }
  if (kind != Kind::kFullName) return;
  for (const NameToken& token : tokens) {
    if (token.letters >= kShortestPart && !IsEverydayWord(token.key))
      Keep(token.key, {Kind::kPart, stays});
  }
  if (tokens.size() > 1 || tokens[0].cased()) return;
  std::erase(unspaced_, name);
  if (!stays) unspaced_.emplace_back(name);
}

void ErasedNames::Keep(std::string key, Spelling spelling) {
  Spelling& kept = spellings_.try_emplace(std::move(key), spelling).first->second;
  // "Ann" is all of one student's name, whoever else is an Ann.
  if (spelling.kind == Kind::kPart && kept.kind != Kind::kPart) return;
  kept = {std::max(kept.kind, spelling.kind), spelling.stays};
}

std::vector<ErasedNames::Found> ErasedNames::Find(std::string_view text) const {
  const std::vector<NameToken> tokens = NameTokens(text);
  const auto follows = [&](size_t i) {
    const size_t begin = tokens[i - 1].span.end, size = tokens[i].span.begin - begin;
    return size <= kLongestGap && text.substr(begin, size).find_first_of(";/\n") == text.npos;
  };
  const auto look_up = [&](std::span<const NameToken> run) -> std::optional<Spelling> {
    const std::vector<std::string> turns = Turns(run);
    for (const std::string& key : turns) {
      auto found = spellings_.find(key);
      if (found == spellings_.end())
        found = spellings_.find(key.substr(std::min(key.find_first_not_of('0'), key.size())));
      if (found == spellings_.end()) continue;
      const Kind kind = found->second.kind;
      if (kind == Kind::kPart && (run.size() > 1 || run[0].shape == Shape::kLower)) continue;
      if (kind == Kind::kFullName || key == turns[0]) return found->second;
    }
    return std::nullopt;
  };
  std::vector<Found> found;
  for (size_t begin = 0; begin < tokens.size();) {
    size_t end = begin + 1;
    while (end < tokens.size() && end - begin < kLongestName && follows(end)) ++end;
    for (; end > begin; --end) {
      const auto spelling = look_up(std::span(tokens).subspan(begin, end - begin));
      if (!spelling) continue;
      found.push_back({{tokens[begin].span.begin, tokens[end - 1].span.end}, *spelling});
      break;
    }
    begin = std::max(end, begin + 1);
  }
  return found;
}

bool ErasedNames::IsName(std::string_view text) const {
  return std::ranges::any_of(Turns(NameTokens(text)), [&](const std::string& key) {
    return every_name_.contains(key) && !spellings_.at(key).stays;
  });
}

bool ErasedNames::IsOneOfThem(const Author& author) const {
  if (std::ranges::any_of(author.ids, [&](const std::string& id) { return ids_.contains(id); }))
    return true;
  const auto same_system = [](const std::string& one, const std::string& other) {
    return SystemOf(one) == SystemOf(other);
  };
  const bool numbered_apart =
      std::ranges::find_first_of(author.lasting_ids, ids_, same_system) != author.lasting_ids.end();
  const bool one_person =
      !author.names.empty() || !author.lasting_ids.empty();  // And no "Participant".
  return IsName(author.name) && one_person && author.namesakes.empty() && !numbered_apart;
}

bool ErasedNames::OnlyTheyAreNamedIn(std::string_view path) const {
  bool named = false;
  for (const auto& [span, spelling] : Find(path)) {
    if (spelling.kind != Kind::kFullName && spelling.kind != Kind::kNumber) continue;
    if (spelling.stays) return false;
    named = true;
  }
  return named;
}

std::string ErasedNames::Redact(std::string text, Kind least) const {
  for (const std::string& name : file_names_) ReplaceFileName(name, text);
  if (spellings_.empty()) return text;
  std::vector<Found> found = Find(text);
  std::ranges::reverse(found);
  for (const auto& [span, spelling] : found) {
    if (!spelling.stays && spelling.kind >= least) text.replace(span.begin, span.size(), kGap);
  }
  for (const std::string& name : unspaced_)
    text = absl::StrReplaceAll(text, {{name, std::string(kGap)}});
  return text;
}

std::string ErasedNames::Redact(std::string text) const {
  return Redact(std::move(text), Kind::kId);
}

std::string ErasedNames::RedactProse(std::string text) const {
  return Redact(std::move(text), Kind::kPart);
}

Author ErasedNames::Without(Author author) const {
  if (IsName(author.name) && PeopleIn(author.name).size() == 1) return author;  // Another course's.
  std::vector<std::string> people = PeopleIn(author.name);
  std::erase_if(people, [&](const std::string& person) { return IsName(person); });
  author.name = people.empty() ? std::string(kGap) : fmt::format("{}", fmt::join(people, " & "));
  const auto is_theirs = [&](const std::string& entry) {
    return ids_.contains(entry) || std::ranges::any_of(Find(entry), [](const Found& one) {
             return !one.spelling.stays && one.spelling.kind == Kind::kFullName;
           });
  };
  for (auto* list : {&author.ids, &author.lasting_ids, &author.namesakes})
    std::erase_if(*list, is_theirs);
  std::erase_if(author.names,
                [&](const std::string& name) { return IsName(name) || is_theirs(name); });
  if (IsName(author.doubt)) author.doubt.clear();
  return author;
}

std::vector<bool> ErasedNames::FindRows(std::span<const std::vector<std::string>> rows,
                                        bool by_id_too) const {
  std::vector<bool> theirs(rows.size());
  std::map<std::string, std::vector<size_t>> unsettled;  // By name.
  std::set<std::string> settled;
  for (size_t row = 0; row < rows.size(); ++row) {
    std::vector<std::string> keys;
    std::string name;  // The least of its turns that is known.
    bool has_id = false;
    for (const std::string& cell : rows[row]) {
      const std::vector<std::string> turns = Turns(NameTokens(cell));
      if (turns.empty()) continue;
      std::vector<std::string> candidates = turns;
      for (const std::string& earlier : keys) {  // A column for each half of the name.
        candidates.push_back(earlier + turns[0]);
        candidates.push_back(turns[0] + earlier);
      }
      for (const std::string& key : candidates) {
        if (every_name_.contains(key) && (name.empty() || key < name)) name = key;
      }
      keys.push_back(turns[0]);
      const std::string code = CodeOf(cell);
      const auto known = spellings_.find(code);
      const bool others = known != spellings_.end() && known->second.stays;
      has_id |= codes_.contains(code) && !others;
      if (!by_id_too && known != spellings_.end() && !others && known->second.kind == Kind::kNumber)
        theirs[row] = true;
    }
    if (name.empty()) continue;
    if (has_id) {
      theirs[row] = true;
      settled.insert(name);
    } else if (!by_id_too && !spellings_.at(name).stays) {
      unsettled[name].push_back(row);
    }
  }
  for (const auto& [name, places] : unsettled) {
    if (settled.contains(name)) continue;
    for (const size_t row : places) theirs[row] = true;
  }
  return theirs;
}

}  // namespace nearkin
