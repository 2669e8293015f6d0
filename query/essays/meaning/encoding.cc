#include "query/essays/meaning/encoding.h"

#include <fmt/format.h>

namespace nearkin {

absl::StatusOr<std::vector<TextMeaning>> ReadMeanings(const MeaningOptions& options,
                                                      std::span<const TextToEncode> texts,
                                                      Workers& workers, Observer& observer,
                                                      std::vector<std::string>& notes) {
  NK_ASSIGN_OR_RETURN(const Encoder encoder, options.model.Get());
  std::vector<std::string_view> views;
  for (const auto& [id, text] : texts) {
    const bool too_long = text.size() > kMostMeaningBytes;
    views.push_back(too_long ? std::string_view() : text);
    if (!too_long) continue;
    notes.push_back(fmt::format(
        "{}: has over {} MiB of text, so it was compared by words alone. Split it to compare it by "
        "meaning.",
        id, kMostMeaningBytes >> 20));
  }
  return options.cache.Read(encoder, views, workers, observer);
}

}  // namespace nearkin
