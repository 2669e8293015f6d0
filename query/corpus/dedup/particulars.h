// What keeps a document from being removed for one that is similar enough.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "core/similarity.h"
#include "query/corpus/dedup/shingler.h"

namespace nearkin {

// What a similarity is computed from.
enum class Basis { kWording, kOwnVectors, kMeaning };

inline Basis BasisOf(const JoinOptions& options, bool vectors) {
  return options.embedder ? Basis::kMeaning : vectors ? Basis::kOwnVectors : Basis::kWording;
}

// The threshold at which a document is removed, if the user names none.
double DuplicateThreshold(Basis basis, Metric metric);

// What a similarity cannot see of a text:
//
//   by wording   the signs of a short text: "C" is not "C++"
//   by vectors   all but the start of a long text, which is as far as most models read
//   by meaning   that too, and a changed word in a short text: see AreVariants()
class Particulars {
 public:
  // `shingler` has just made `shingles` of `text`.
  static Particulars OfWording(std::string_view text, const ShingleSet& shingles,
                               const Shingler& shingler);
  static Particulars OfEmbedded(Basis basis, std::string_view text, Shingler& shingler);

  // Whether both texts stay, however similar they are.
  bool TellApart(const Particulars& other) const;
  size_t bytes() const;

 private:
  struct Embedded {
    std::string short_text;
    ShingleSet opening, whole;
  };

  uint64_t shingles_ = 0;  // Hashes, of a short text.
  uint64_t signs_ = 0;
  std::unique_ptr<Embedded> embedded_;
};

// The same, of two texts.
bool AreToldApart(Basis basis, std::string_view text, std::string_view other, Shingler& shingler);

}  // namespace nearkin
