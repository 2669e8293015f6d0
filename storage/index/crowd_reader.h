// Among many near-copies, signatures cannot tell which are the closest to a query. So a segment
// keeps each crowd's common shingles, its base, and the marks of the few in which a member differs
// from it. Query and member then differ in all that just one of them differs from the base in.
//
//   base     its shingles, ascending, as fixed64
//   members  257 fixed32: where each of 256 documents begins, and the last ends, counted in the
//            fixed16 that follow. A member has its crowd and then its marks; another has nothing
#pragma once

#include <absl/container/flat_hash_map.h>

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "core/sketch/crowds.h"
#include "core/sketch/marks.h"
#include "storage/index/snapshot.h"

namespace nearkin {

// Each window of kMostCrowdDocuments has crowds of its own. Documents count from the segment's
// first.
struct CrowdPages {
  static constexpr uint32_t kMembers = 256;
  static constexpr uint32_t kBases = kMostCrowdDocuments / kLeastCrowd;

  static uint32_t OfBase(uint32_t document, uint32_t crowd) {
    return document / kMostCrowdDocuments * 2 * kBases + crowd;
  }
  static uint32_t OfMember(uint32_t document) {
    return OfBase(document, kBases) + document % kMostCrowdDocuments / kMembers;
  }
};

// One for each thread, and fastest in order of number.
class CrowdReader {
 public:
  explicit CrowdReader(const Snapshot& snapshot) : snapshot_(snapshot) {}

  // `query` is distinct and ascending, and lasts until the next call.
  void SetQuery(std::span<const uint64_t> query);
  // At least as many shingles as the query shares with a document of so many, and seldom more if
  // that is in a crowd. An answer below `least` may be rougher.
  absl::StatusOr<uint64_t> MostShared(DocumentNumber number, uint64_t shingles, double least);

 private:
  // What the query differs from a base in.
  struct Difference {
    uint64_t size;
    MarkTable marks;
  };

  absl::Status LoadMembers(DocumentNumber number);
  absl::StatusOr<const Difference*> DifferenceFrom(uint32_t base_page);

  const Snapshot& snapshot_;
  std::span<const uint64_t> query_;
  // By segment and page of the base. They point into `differences_`, which later queries reuse.
  absl::flat_hash_map<std::pair<size_t, uint32_t>, const Difference*> bases_;
  std::deque<Difference> differences_;
  std::vector<uint64_t> shingles_;

  // The page of members in hand.
  size_t segment_ = 0;
  DocumentNumber first_ = 0;
  DocumentNumber end_ = 0;
  std::string scratch_;
  std::span<const uint32_t> starts_;  // Empty if the page is absent.
  std::span<const uint16_t> fields_;
};

}  // namespace nearkin
