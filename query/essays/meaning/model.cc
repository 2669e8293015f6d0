// Written by `bench/leads.py DATA --fit`.
#include "query/essays/meaning/model.h"

namespace nearkin {

const LeadWeights kRewriteWeights = {
    {.cosine = 20.89F,
     .length = -2.71F,
     .cosine_by_length = 5.54F,
     .rare_words = 2.29F,
     .unequal = 0.00F,
     .own_subject = -6.80F,
     .other_subject = -7.36F,
     .background = -18.44F,
     .constant = -2.85F},
    {.worth = 4.13F,
     .links = 0.53F,
     .in_step = 0.94F,
     .weakest = 0.04F,
     .unequal_sides = -0.05F,
     .returns = -5.45F,
     .own_details = -3.14F,
     .crosswise = -2.72F,
     .cosine = 3.10F,
     .unequal = -0.73F,
     .mutual = 2.15F,
     .rival = -3.88F,
     .own_subject = -1.28F,
     .background = -0.14F,
     .constant = -12.65F},
};

const LeadWeights kTranslationWeights = {
    {.cosine = 23.54F,
     .length = -1.93F,
     .cosine_by_length = 4.61F,
     .rare_words = 0.00F,
     .unequal = -0.66F,
     .own_subject = -5.73F,
     .other_subject = -16.03F,
     .background = -25.67F,
     .constant = 0.33F},
    {.worth = 1.54F,
     .links = 2.35F,
     .in_step = 4.83F,
     .weakest = 0.54F,
     .unequal_sides = -2.52F,
     .returns = -4.94F,
     .own_details = 0.00F,
     .crosswise = -5.18F,
     .cosine = 0.00F,
     .unequal = -3.41F,
     .mutual = 3.11F,
     .rival = -2.78F,
     .own_subject = -2.09F,
     .background = 0.00F,
     .constant = -7.55F},
};

}  // namespace nearkin
