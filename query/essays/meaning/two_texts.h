// Leads between two texts, with no class to tell what anyone might write.
#pragma once

#include <string>
#include <vector>

#include "query/essays/align/comparison.h"
#include "query/essays/meaning/encoding.h"

namespace nearkin {

// `comparison` is that of `a` and `b` by words, with the same `text` options. Gives it its leads.
absl::Status CompareByMeaning(NamedText a, NamedText b, const TextOptions& text,
                              const MeaningOptions& options, Workers& workers,
                              Comparison& comparison, std::vector<std::string>& notes);

}  // namespace nearkin
