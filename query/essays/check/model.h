// The weights and limits of the score. bench/accuracy.py measures and fits them.
#pragma once

#include "query/essays/align/model.h"

namespace nearkin {

// Weights are in content words: an English sentence of 20 words weighs about 13.
struct ScoringModel {
  // What a word says. Function words add a little, so that a long run of them still counts.
  float function_word = 0.3F;
  float number = 0.3F;     // Tables of honest measurements agree in many digits.
  float character = 0.5F;  // Han or kana. It is also this share of a word in length.

  // Close wording: shared words add their weight, and the writer's own cost this share of theirs.
  float own_word = 0.3F;
  float changed_number = 3;  // The cost of another number in the same frame.
  // Classmates were taught the same frames. Where each finishes a sentence with their own words, of
  // this weight or more, a stretch ends.
  float blank = 2.5F;
  float drop = 5;          // A stretch ends where it has lost this much.
  float by_chance = 6.5F;  // So much of any stretch is no evidence: ten words, a set phrase.
  // The same with a supplied source: there are few of those, and no lesson in common.
  float by_chance_supplied = 5;
  // A sentence is the writer's own if their own words in a row make up this share of its weight.
  float own_sentence = 0.5F;

  // Wording that a third author has is no evidence, unless it is in a stretch of this many shared
  // words. There it has half of its weight, and none if a fourth has it.
  float trio_words = 24;
  // In a stretch of this many, it keeps that half while at most `circle_share` of the class has it,
  // and they have it whole. A definition is learnt by most, and a set text is quoted in pieces.
  float circle_words = 30;
  float circle_share = 0.25F;
  // A word that over this share of the class uses is a word of the subject. Outside three shared
  // words in a row it keeps only `topical_word` of its weight.
  float topical_share = 0.3F;
  float topical_word = 0.2F;
  // What lies between phrases that others have too is likely from the same third text, so a weak
  // pair ranks lower by up to this share.
  float familiar_cost = 0.7F;

  // Stretches of this many shared words are copied, not quoted or remembered. Those who have
  // wording only in such stretches are a ring, and do not make it common.
  float long_words = 50;
  float long_pair_words = 150;  // The same, for all the stretches of a pair.
  float whole_share = 0.8F;     // Two texts that share this much of both are one text.

  // A pair's words count once their weight beyond chance reaches `least_evidence`. In a class that
  // draws on a set text, two students also share lines of it that nobody else took. There they must
  // clear a bar by length too. It rises with the share of the class's words that are seen to be
  // such lines, and with the weight of the best pair that a third of the students have, up to
  // `most_evidence`, which a paragraph of 50 words passes.
  float least_evidence = 0.5F;
  float per_set_text = 850;
  float per_usual_pair = 4;
  float most_by_pairs = 3;  // The second rise is at most so many times the first.
  float most_evidence = 24;
};

struct CheckModel {
  AlignmentModel alignment;
  ScoringModel scoring;
};

}  // namespace nearkin
