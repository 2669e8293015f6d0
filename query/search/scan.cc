#include "query/search/scan.h"

#include <deque>

namespace nearkin {

absl::Status Scan(const Snapshot& index, const SearchPlan& plan, const OverlapTable& queries,
                  Workers& workers, absl::FunctionRef<void(uint32_t, const Match&)> take) {
  struct Slot {
    Analyzer analyzer;
    OverlapTable::Scanner scanner;
    std::vector<std::pair<uint32_t, Match>> matches;
  };
  std::deque<Slot> slots;
  for (int i = 0; i < workers.slots(); ++i) {
    slots.push_back({Analyzer(index.parameters().text), OverlapTable::Scanner(queries)});
  }
  const auto compare = [&](DocumentNumber number, const StoredRecord& record, std::string_view text,
                           int position) {
    Slot& slot = slots[position];
    if (!plan.Covers(record.label, record.fields) ||
        (plan.request().skip && plan.request().skip(number))) {
      return absl::OkStatus();
    }
    slot.analyzer.Analyze(text);
    slot.scanner.Compare(slot.analyzer.shingles(), [&](uint32_t query, double similarity) {
      if (similarity < plan.threshold()) return;
      slot.matches.emplace_back(
          query, Match{number, std::string(record.label), std::string(record.id), similarity,
                       std::string(record.fields)});
    });
    return absl::OkStatus();
  };
  Observer quiet;
  return index.ForEachDocument(workers, quiet, compare, [&](int position) {
    for (const auto& [query, match] : slots[position].matches) take(query, match);
    slots[position].matches.clear();
    return absl::OkStatus();
  });
}

}  // namespace nearkin
