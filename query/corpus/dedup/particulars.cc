#include "query/corpus/dedup/particulars.h"

#include "core/base/bytes.h"
#include "core/base/hash.h"
#include "core/embed/whole_texts.h"
#include "core/text/signs.h"
#include "core/text/utf8.h"

namespace nearkin {
namespace {

// About the 128 tokens after which the models with the shortest sight stop.
constexpr size_t kOpeningShingles = 96;
constexpr size_t kMostOpeningBytes = 4096;

bool AreDuplicates(const ShingleSet& a, const ShingleSet& b) {
  return Similarity(Metric::kJaccard, a, b) >= kDefaultJoinThreshold;
}

}  // namespace

double DuplicateThreshold(Basis basis, Metric metric) {
  if (basis == Basis::kMeaning) return kDefaultMeaningDuplicateThreshold;
  if (basis == Basis::kOwnVectors) return kDefaultVectorThreshold;
  // At any lower share, a page with enough of its site's frame goes, whatever it has of its own.
  return metric == Metric::kContainment ? 1 : kDefaultJoinThreshold;
}

Particulars Particulars::OfWording(std::string_view text, const ShingleSet& shingles,
                                   const Shingler& shingler) {
  Particulars found;
  if (!shingler.IsShort(text)) return found;
  found.shingles_ = HashBytes(AsBytes(shingles.hashes()));
  found.signs_ = SignsOf(text);
  return found;
}

Particulars Particulars::OfEmbedded(Basis basis, std::string_view text, Shingler& shingler) {
  Particulars found;
  if (text.empty()) return found;
  Embedded& embedded = *(found.embedded_ = std::make_unique<Embedded>());
  if (basis == Basis::kMeaning && text.size() <= kShortTextBytes) embedded.short_text = text;
  const std::span<const uint64_t> start = shingler.Shingles(Truncate(text, kMostOpeningBytes));
  embedded.opening.Assign(start.first(std::min(start.size(), kOpeningShingles)));
  embedded.whole.Assign(text.size() > kMostOpeningBytes ? shingler.Shingles(text) : start);
  return found;
}

bool Particulars::TellApart(const Particulars& other) const {
  if (!embedded_ || !other.embedded_) return shingles_ == other.shingles_ && signs_ != other.signs_;
  const Embedded &a = *embedded_, &b = *other.embedded_;
  return AreVariants(a.short_text, b.short_text) ||
         (AreDuplicates(a.opening, b.opening) && !AreDuplicates(a.whole, b.whole));
}

size_t Particulars::bytes() const {
  if (!embedded_) return 0;
  return sizeof(Embedded) + embedded_->short_text.size() + embedded_->opening.bytes() +
         embedded_->whole.bytes();
}

bool AreToldApart(Basis basis, std::string_view text, std::string_view other, Shingler& shingler) {
  const auto of = [&](std::string_view each) {
    return basis == Basis::kWording
               ? Particulars::OfWording(each, ShingleSet(shingler.Shingles(each)), shingler)
               : Particulars::OfEmbedded(basis, each, shingler);
  };
  return text != other && of(text).TellApart(of(other));
}

}  // namespace nearkin
