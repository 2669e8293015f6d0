// What a self-join compares of a document.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/base/hash.h"
#include "indexer/input/formats/document.h"
#include "indexer/input/records/system_prompt.h"
#include "query/corpus/dedup/options.h"

namespace nearkin {

struct Compared {
  // `text` is a view of the document or of `storage`. `pairs` says that nothing is to be removed.
  static Compared Of(const Document& document, const JoinOptions& options, bool pairs,
                     std::string& storage) {
    if (options.identical || (!pairs && document.shows_more_than_its_text()))
      return {document.text, document.layout == nullptr ? 0 : HashBytes(document.raw)};
    if (!options.input.vector_field.empty()) return {document.text};
    const Conversation conversation = Conversation::Of(document, storage);
    return {conversation.turns, conversation.prompt};
  }

  std::string_view text;
  // A hash of what two documents must also have in common to match; 0 for nothing. It is a
  // conversation's system prompt, or the whole of a file whose text is only part of it: such a
  // scan, or with `identical` any formatted file.
  uint64_t setting = 0;
};

}  // namespace nearkin
