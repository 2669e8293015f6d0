// Written by `bench/leads.py DATA --fit`.
#include "query/essays/meaning/model.h"

namespace nearkin {

const LeadWeights kRewriteWeights = {
    {.cosine = 20.89F,
     .length = -2.71F,
     .cosine_by_length = 5.54F,
     .rare_words = 2.29F,
     .unequal = 0.00F,
     .own_subject = -6.79F,
     .other_subject = -7.37F,
     .background = -18.43F,
     .constant = -2.85F},
    {.worth = 5.57F,
     .links = 0.00F,
     .in_step = 0.53F,
     .weakest = 0.12F,
     .unequal_sides = -0.71F,
     .unequal = -0.13F,
     .rival = 0.00F,
     .own_subject = -9.49F,
     .background = -4.12F,
     .constant = -10.81F},
};

const LeadWeights kTranslationWeights = {
    {.cosine = 23.54F,
     .length = -1.92F,
     .cosine_by_length = 4.61F,
     .rare_words = 0.00F,
     .unequal = -0.66F,
     .own_subject = -5.73F,
     .other_subject = -16.04F,
     .background = -25.65F,
     .constant = 0.32F},
    {.worth = 0.93F,
     .links = 1.61F,
     .in_step = 5.56F,
     .weakest = 0.67F,
     .unequal_sides = -3.31F,
     .unequal = -3.35F,
     .rival = -6.70F,
     .own_subject = -0.47F,
     .background = 0.00F,
     .constant = -2.75F},
};

}  // namespace nearkin
