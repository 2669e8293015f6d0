// How texts come by their meanings.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/embed/models.h"
#include "query/essays/meaning/model.h"
#include "storage/models/meaning_cache.h"

namespace nearkin {

struct MeaningOptions {
  bool on = false;
  LazyModel model;
  MeaningCache cache = MeaningCache::OfUser();
  MeaningModel weights;  // For fitting: no command changes it.
};

struct TextToEncode {
  std::string_view id;
  std::string_view text;
};

// Texts are compared sentence by sentence, at a cost that grows with the product of their lengths.
inline constexpr size_t kMostMeaningBytes = 4 << 20;

// A longer text gets no sentences, and a note in `notes`.
absl::StatusOr<std::vector<TextMeaning>> ReadMeanings(const MeaningOptions& options,
                                                      std::span<const TextToEncode> texts,
                                                      Workers& workers, Observer& observer,
                                                      std::vector<std::string>& notes);

}  // namespace nearkin
