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
    {.worth = 4.73F,
     .links = 0.85F,
     .in_step = 0.58F,
     .weakest = 0.00F,
     .unequal_sides = -0.39F,
     .returns = -5.73F,
     .own_details = -3.11F,
     .crosswise = 0.00F,
     .cosine = 2.27F,
     .unequal = -0.52F,
     .mutual = 2.68F,
     .rival = -3.87F,
     .own_subject = -5.12F,
     .background = -4.51F,
     .constant = -12.05F},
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
    {.worth = 1.75F,
     .links = 1.82F,
     .in_step = 4.86F,
     .weakest = 0.52F,
     .unequal_sides = -2.44F,
     .returns = -5.01F,
     .own_details = 0.00F,
     .crosswise = -3.58F,
     .cosine = 0.00F,
     .unequal = -3.42F,
     .mutual = 3.31F,
     .rival = -3.68F,
     .own_subject = -3.50F,
     .background = 0.00F,
     .constant = -7.63F},
};

}  // namespace nearkin
