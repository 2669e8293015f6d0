// Makes the members of a component ready for exact comparison.
#pragma once

#include <absl/functional/function_ref.h>

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/base/workers.h"
#include "core/vectors/dense_vector.h"
#include "core/vectors/hyperplanes.h"
#include "query/corpus/dedup/messages.h"
#include "query/corpus/dedup/particulars.h"

namespace nearkin {

struct HeldVector {
  DenseVector exact;
  VectorSketch sketch;
};

struct HeldMember {
  Member member() const { return Member::Decode(encoded); }

  std::string encoded;  // Without its text, unless that is what is compared.
  uint64_t setting = 0;
  ShingleSet set;     // Its symmetric difference from the shingles that most members have.
  uint64_t mass = 0;  // Of the whole set.
  std::unique_ptr<HeldVector> vector;  // In place of the two above.
  Particulars particulars;
};

// How vectors are compared, if they are.
struct VectorRules {
  const Hyperplanes* planes = nullptr;
  // A pair that fails it is no match even where it is met directly, as memory decides which are.
  SketchFilter filter{};
};

// Reads members a batch at a time, on all threads. Pages of one template are held as what they add
// to it and lack of it, which takes a fraction of the memory and compares as exactly.
class MemberReader {
 public:
  // The next encoded Member, until the next call; empty at the end.
  using Source = absl::FunctionRef<absl::StatusOr<std::string_view>()>;

  MemberReader(const JoinOptions& options, const TemplateShingles& left_out, VectorRules vectors,
               size_t batch_bytes, Workers& workers);

  // The next batch chooses the common shingles anew. Members from before cannot be compared with
  // it.
  void Restart() { fresh_ = true; }
  // Appends a batch to `held`, and returns its size: 0 at the end.
  absl::StatusOr<size_t> Read(Source source, std::deque<HeldMember>& held);
  // The last batch's members as the source gave them.
  std::string_view encoded(size_t i) const { return batch_[i]; }

  bool holds_differences() const { return !common_.empty(); }

  // Containment is that of `a` in `b`. 0 may stand for any similarity below `threshold`.
  // Thread-safe.
  double SimilarityOf(const HeldMember& a, const HeldMember& b, double threshold) const;

 private:
  struct Scratch {
    Shingler shingler;
    ShingleSet whole;
    std::vector<uint64_t> difference;
    std::optional<VectorSketcher> sketcher;
  };

  void FindCommon(size_t count);
  void Hold(std::string_view encoded, Scratch& scratch, HeldMember& held) const;

  const JoinOptions& options_;
  VectorRules vectors_;
  size_t batch_bytes_;
  Workers& workers_;
  std::deque<Scratch> scratch_;
  std::vector<std::string> batch_;
  bool fresh_ = true;
  std::vector<uint64_t> common_;
};

}  // namespace nearkin
