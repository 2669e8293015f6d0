#include "python/native/signatures.h"

#include <deque>

#include "core/base/bytes.h"
#include "indexer/input/reader.h"

namespace nearkin {
namespace {

class Signer {
 public:
  explicit Signer(const SignatureOptions& options)
      : weights_(options.weights), analyzer_(options.text) {
    if (options.family == Family::kMinHash) {
      minhash_.emplace(options.size, options.seed);
    } else {
      simhash_.emplace(options.size, options.seed);
    }
  }

  // Lasts until the next call.
  std::string_view Sign(std::string_view text) {
    analyzer_.Analyze(text);
    if (minhash_) return AsBytes(minhash_->Sketch(analyzer_.shingles()));
    if (weights_ == Weights::kCount) return AsBytes(simhash_->Sketch(analyzer_.shingles()));
    distinct_.Assign(analyzer_.shingles());
    return AsBytes(simhash_->Sketch(distinct_.hashes()));
  }

 private:
  Weights weights_;
  Analyzer analyzer_;
  ShingleSet distinct_;
  std::optional<MinHash> minhash_;
  std::optional<SimHash> simhash_;
};

}  // namespace

absl::StatusOr<Buffer<char>> Signatures(std::span<const Input> inputs, const InputOptions& input,
                                        const SignatureOptions& options, Workers& workers,
                                        Observer& observer) {
  const bool minhash = options.family == Family::kMinHash;
  if (minhash && options.weights == Weights::kCount)
    return BadRequest("MinHash ignores counts. With --weights count, use --hash simhash.");
  if (!minhash && options.size % 64 != 0)
    return BadRequest("for SimHash, --size must be a multiple of 64.");
  const size_t row_bytes = minhash ? options.size * sizeof(uint32_t) : options.size / 8;

  std::deque<Signer> signers;
  for (int i = 0; i < workers.slots(); ++i) signers.emplace_back(options);
  std::vector<Buffer<char>> rows(workers.slots());
  Buffer<char> all;
  const auto sign = [&](Block& block, int slot) {
    rows[slot].clear();
    for (size_t i = 0; i < block.size(); ++i) {
      const Document& document = block.Parse(i);
      NK_RETURN_IF_ERROR(document.problem);
      Append(rows[slot], signers[slot].Sign(document.text).substr(0, row_bytes));
    }
    return absl::OkStatus();
  };
  NK_RETURN_IF_ERROR(ReadBlocks(inputs, input, workers, observer, sign, [&](Block&, int slot) {
    Append(all, rows[slot]);
    return absl::OkStatus();
  }));
  return all;
}

}  // namespace nearkin
