#include "query/essays/authors/author.h"

#include <fmt/format.h>

#include <algorithm>

#include "query/essays/authors/person_name.h"

namespace nearkin {
namespace {

// encoded = name (kSeparator tag value)*, where the tag says which list the value is in.
constexpr char kSeparator = '\x1f';
constexpr std::pair<char, std::vector<std::string> Author::*> kLists[] = {
    {'i', &Author::ids}, {'n', &Author::names}, {'x', &Author::namesakes}};

// How the ids begin that a student keeps from one assignment to the next.
constexpr std::string_view kLastingIds[] = {"canvas::", "blackboard::", "roster:", "student::"};

bool Meet(const std::vector<std::string>& a, const std::vector<std::string>& b) {
  return std::ranges::find_first_of(a, b) != a.end();
}

std::string WithoutSeparator(std::string text) {
  std::ranges::replace(text, kSeparator, ' ');
  return text;
}

void Unite(std::vector<std::string>& list, const std::vector<std::string>& more) {
  list.insert(list.end(), more.begin(), more.end());
  std::ranges::sort(list);
  list.erase(std::unique(list.begin(), list.end()), list.end());
}

// Whether `b` has an id of a kind that `a` has a lasting one of. A roster's "#3" is only a place.
bool AreNumberedAlike(const Author& a, const Author& b) {
  return std::ranges::find_first_of(a.lasting_ids, b.ids, [](auto& one, auto& other) {
           return SystemOf(one) == SystemOf(other) && other.find(":#") == other.npos;
         }) != a.lasting_ids.end();
}

}  // namespace

bool ShareAnId(const Author& a, const Author& b) { return Meet(a.ids, b.ids); }

Sameness Relate(const Author& a, const Author& b) {
  if (Meet(a.lasting_ids, b.ids) || Meet(b.lasting_ids, a.ids)) return Sameness::kCertain;
  if (ShareAnId(a, b)) return Sameness::kLikely;
  const bool named_alike = std::ranges::find_first_of(a.names, b.names, IsOneName) != a.names.end();
  if (!named_alike || Meet(a.namesakes, b.ids) || Meet(b.namesakes, a.ids))
    return Sameness::kDifferent;
  const bool doubtful = !a.namesakes.empty() || !b.namesakes.empty() || AreNumberedAlike(a, b) ||
                        AreNumberedAlike(b, a);
  return doubtful ? Sameness::kDoubtful : Sameness::kLikely;
}

bool CanBeToldApart(const Author& a, const Author& b) {
  if (!a.names.empty() && !b.names.empty()) return true;
  return std::ranges::any_of(kLastingIds, [&](std::string_view start) {
    const auto is_one = [&](const std::string& id) { return id.starts_with(start); };
    return std::ranges::any_of(a.ids, is_one) && std::ranges::any_of(b.ids, is_one);
  });
}

void Absorb(Author& author, const Author& other) {
  for (const auto& [tag, member] : kLists) Unite(author.*member, other.*member);
  Unite(author.lasting_ids, other.lasting_ids);
}

std::string EncodeAuthor(const Author& author) {
  std::string encoded = WithoutSeparator(author.name);
  for (const auto& [tag, member] : kLists) {
    for (const std::string& value : author.*member)
      encoded += fmt::format("{}{}{}", kSeparator, tag, WithoutSeparator(value));
  }
  return encoded;
}

Author DecodeAuthor(std::string_view encoded) {
  size_t at = encoded.find(kSeparator);
  Author author{.name = std::string(encoded.substr(0, at))};
  if (at == encoded.npos) {
    if (std::string folded = FoldName(encoded); !folded.empty()) author.names = {folded};
  }
  while (at != encoded.npos) {
    encoded.remove_prefix(at + 1);
    at = encoded.find(kSeparator);
    const std::string_view field = encoded.substr(0, at);
    for (const auto& [tag, member] : kLists) {
      if (field.starts_with(tag)) (author.*member).emplace_back(field.substr(1));
    }
  }
  return author;
}

}  // namespace nearkin
