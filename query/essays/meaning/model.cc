// As `bench/leads.py DATA --fit` prints them.
#include "query/essays/meaning/model.h"

namespace nearkin {

const LinkFacts kLinkWeights = {.cosine = 17.06F,
                                .shared_words = 9.83F,
                                .length = -2.53F,
                                .cosine_by_length = 5.34F,
                                .nearest_other = -18.97F,
                                .usual_other = 3.52F,
                                .texts = -0.23F,
                                .constant = -5.00F};
const LinkFacts kForeignLinkWeights = {.cosine = 25.25F,
                                       .shared_words = 0.00F,
                                       .length = -3.32F,
                                       .cosine_by_length = 6.21F,
                                       .nearest_other = -16.72F,
                                       .usual_other = -2.43F,
                                       .texts = -0.35F,
                                       .constant = -6.12F};
const ChainFacts kChainWeights = {.link = 0.77F,
                                  .usual_other = 21.83F,
                                  .rival = -6.09F,
                                  .usual_or_rival = -24.23F,
                                  .cosine = 14.86F,
                                  .any_pair = -4.69F,
                                  .links = 4.49F,
                                  .a_paired = 3.26F,
                                  .b_paired = 2.09F,
                                  .unequal = -1.75F,
                                  .constant = -13.44F};

}  // namespace nearkin
