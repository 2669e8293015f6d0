#include "query/search/scan.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

namespace nearkin {

absl::Status Scan(const Snapshot& index, const SearchPlan& plan, std::span<const ScanQuery> queries,
                  Workers& workers) {
  struct Holder {
    uint32_t query;
    uint32_t weight;
  };
  absl::flat_hash_map<uint64_t, absl::InlinedVector<Holder, 1>> holders;
  for (uint32_t query = 0; query < queries.size(); ++query) {
    const ShingleSet& set = queries[query].shingles;
    for (size_t i = 0; i < set.size(); ++i) {
      holders[set.hashes()[i]].push_back({query, static_cast<uint32_t>(set.weight(i))});
    }
  }

  struct Slot {
    Analyzer analyzer;
    std::vector<uint64_t> overlaps;
    std::vector<uint32_t> touched;
    std::vector<uint64_t> held;
    ShingleSet set;
    std::vector<std::pair<Answer*, Match>> matches;
  };
  std::vector<Slot> slots;
  for (int i = 0; i < workers.slots(); ++i) {
    slots.push_back({Analyzer(index.parameters().text), std::vector<uint64_t>(queries.size())});
  }
  const Measure measure = plan.measure();
  const auto compare = [&](DocumentNumber number, const StoredRecord& record, std::string_view text,
                           int position) {
    Slot& slot = slots[position];
    if (plan.request().label && record.label != *plan.request().label) return absl::OkStatus();
    slot.analyzer.Analyze(text);
    // Most texts share nothing with any query, and then need no sorting.
    slot.held.clear();
    for (const uint64_t shingle : slot.analyzer.shingles()) {
      if (holders.contains(shingle)) slot.held.push_back(shingle);
    }
    if (slot.held.empty()) return absl::OkStatus();
    slot.set.Assign(slot.held, measure.weights);
    for (size_t i = 0; i < slot.set.size(); ++i) {
      for (const auto [query, weight] : holders.find(slot.set.hashes()[i])->second) {
        if (slot.overlaps[query] == 0) slot.touched.push_back(query);
        slot.overlaps[query] += weight * slot.set.weight(i);
      }
    }
    slot.set.Assign(slot.analyzer.shingles(), measure.weights);
    for (const uint32_t query : slot.touched) {
      const double similarity = Similarity(measure.metric, std::exchange(slot.overlaps[query], 0),
                                           queries[query].shingles.mass(), slot.set.mass());
      if (similarity < plan.threshold()) continue;
      slot.matches.emplace_back(queries[query].answer, Match{number, std::string(record.label),
                                                             std::string(record.id), similarity});
    }
    slot.touched.clear();
    return absl::OkStatus();
  };
  Observer quiet;
  return index.ForEachDocument(workers, quiet, compare, [&](int position) {
    for (auto& [answer, match] : slots[position].matches)
      answer->matches.push_back(std::move(match));
    slots[position].matches.clear();
    return absl::OkStatus();
  });
}

}  // namespace nearkin
