#include "indexer/key_maker.h"

namespace nearkin {

Bander MakeBander(const IndexParameters& parameters, Family family) {
  return {family, parameters.bands(family), parameters.measure.weights, parameters.seed,
          Signature::kHashes};
}

KeyMaker::KeyMaker(const IndexParameters& parameters)
    : analyzer_(parameters.text),
      minhash_(MakeBander(parameters, Family::kMinHash)),
      simhash_(MakeBander(parameters, Family::kSimHash)) {}

DocumentKeys KeyMaker::Make(std::string_view label, std::string_view id, std::string_view text) {
  analyzer_.Analyze(text, Analyzer::Detail::kWords);
  distinct_.Assign(analyzer_.shingles());
  id_key_ = IdKey(label, id);
  passage_keys_.clear();
  fingerprinter_.AppendStored(analyzer_, passage_keys_);

  DocumentKeys made;
  made.keys[Table::kIds] = {&id_key_, 1};
  made.keys[Table::kMinHash] = minhash_.Keys(distinct_.hashes());
  made.keys[Table::kSimHash] = simhash_.Keys(analyzer_.shingles());
  made.keys[Table::kPassages] = passage_keys_;
  made.summary = {distinct_.size(), Signature::Of(minhash_.minima())};
  return made;
}

}  // namespace nearkin
