#include "query/search/ranking.h"

#include <algorithm>

namespace nearkin {
namespace {

bool IsBetter(const Match& a, const Match& b) {
  return a.similarity != b.similarity ? a.similarity > b.similarity : a.number < b.number;
}

}  // namespace

void Ranking::Offer(DocumentNumber number, std::string_view label, std::string_view id,
                    std::string_view fields, double similarity) {
  if (!Wants(similarity, number)) return;
  std::vector<Match>& matches = answer_->matches;
  matches.push_back({number, std::string(label), std::string(id), similarity, std::string(fields)});
  answer_->survived += !answer_->more;
  if (top_ == 0) return;
  std::ranges::push_heap(matches, IsBetter);
  if (matches.size() <= top_) return;
  std::ranges::pop_heap(matches, IsBetter);
  matches.pop_back();
  answer_->more = answer_->survived - top_ >= kCounted;
}

void Ranking::Close() {
  std::ranges::sort(answer_->matches, IsBetter);
  for (Match& match : answer_->matches) match.fields = UnpackFields(match.fields);
}

}  // namespace nearkin
