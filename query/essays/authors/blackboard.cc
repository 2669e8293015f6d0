// Blackboard names a file "Assignment_USER_attempt_YYYY-MM-DD-HH-MM-SS_original", with the word
// "attempt" in the course's language, and adds a receipt that ends in "SS.txt". USER is the
// student's user name or the group's name.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "query/essays/authors/downloads.h"
#include "query/essays/authors/receipt.h"

namespace nearkin {
namespace {

using Receipts = std::map<std::string_view, Receipt>;  // By "Assignment_USER".

bool IsReceipt(const Entry& entry) { return entry.rest == ".txt" && !entry.file->text.empty(); }

bool Names(const Receipt& receipt, const Entry& entry) {
  return !receipt.user.empty() && entry.name.ends_with("_" + receipt.user);
}

// In "essay_final_ann_2025-01-02-10-00-00_x" the word before the time is a name. Blackboard's is
// the same for several users, or comes with a receipt.
bool IsBlackboard(const Download& download) {
  const Entry& first = download.front();
  bool one_word = true;
  bool one_user = true;
  for (const Entry& entry : download) {
    if (entry.id == "attempt" || (IsReceipt(entry) && Names(ParseReceipt(entry.file->text), entry)))
      return true;
    one_word &= entry.id == first.id;
    one_user &= entry.name == first.name;
  }
  return download.size() == 1 || (one_word && !one_user);
}

// Both halves of "Assignment_USER" may hold underscores: the first is what the names share.
class Users {
 public:
  explicit Users(const Download& download) {
    for (const Entry& entry : download) {
      std::string_view& shared = assignments_.emplace(Start(entry), entry.name).first->second;
      shared = {shared.begin(), std::ranges::mismatch(shared, entry.name).in1};
    }
  }

  std::string_view Of(const Entry& entry) const {
    return entry.name.substr(assignments_.at(Start(entry)).rfind('_') + 1);
  }

 private:
  static std::string_view Start(const Entry& entry) {
    return entry.name.substr(0, entry.name.find('_'));
  }

  std::map<std::string_view, std::string_view> assignments_;
};

}  // namespace

void ReadBlackboard(const Download& download) {
  if (!IsBlackboard(download)) return;
  Receipts receipts;
  std::set<std::string_view> with_essay;
  for (const Entry& entry : download) {
    if (IsReceipt(entry)) {
      const Receipt& receipt = receipts[entry.name] = ParseReceipt(entry.file->text);
      entry.found->essay = receipt.essay;
      if (receipt.essay.empty()) continue;
    }
    with_essay.insert(entry.name);
  }
  const Users users(download);
  for (const Entry& entry : download) {
    Attribution& found = *entry.found;
    const auto receipt = receipts.find(entry.name);
    const bool named = receipt != receipts.end() && Names(receipt->second, entry);
    const std::string_view user = named ? receipt->second.user : users.Of(entry);
    found.author.name = named && !receipt->second.name.empty() ? receipt->second.name : user;
    // Every course has a "Group 1". A user name has no space, and stands in its receipt.
    const bool group = !named && (receipt != receipts.end() || user.find(' ') != user.npos);
    found.author.ids = {fmt::format("blackboard:{}:{}", group ? entry.download : "", user)};
    if (!group) found.author.number = user;
    if (named) found.author.lasting_ids = found.author.ids;
    found.loose_fit = !named && download.size() == 1;
    if (found.essay && found.essay->empty() && with_essay.contains(entry.name))
      found.role = Attribution::Role::kPaperwork;
  }
}

}  // namespace nearkin
