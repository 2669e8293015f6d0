// The first step towards a lead: which sentences of two texts may be counterparts.
#pragma once

#include <cstdint>
#include <vector>

#include "query/essays/meaning/model.h"
#include "query/essays/meaning/sentence_text.h"

namespace nearkin {

// A sentence on each side, or two in a row on one, since rewriting splits and merges them.
struct SentenceLink {
  Span a{};  // In sentences.
  Span b{};
  float cosine = 0;
  // The cosine with the nearest sentence elsewhere in the other text. It is high if the two texts
  // only have a subject in common.
  float rival = 0;
  float other_subject = 0;  // This and the next are as in LinkFacts.
  float rare_words = 0;
  bool mutual = false;   // Neither side has a nearer sentence in the other text.
  bool foreign = false;  // The two seem to be in different languages.
};

// Links each sentence of `a` to its two nearest of `b`. They come in the order of `a`.
std::vector<SentenceLink> LinkSentences(const SentenceText& a, const SentenceText& b,
                                        const StemWeights& weights, const MeaningModel& model);

}  // namespace nearkin
