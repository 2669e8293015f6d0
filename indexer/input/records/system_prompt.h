// Many conversations share one system prompt, which can be far longer than they are. Compared as
// whole texts, they would all be near-duplicates.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/base/status.h"

namespace nearkin {

struct Document;

// Whether a member of a turn, with this text, makes the turn a system prompt.
bool NamesRole(std::string_view member);
bool IsPromptRole(std::string_view role);
// Whether a text field holds nothing but a system prompt, to judge by its name.
bool IsPromptField(std::string_view field);

bool HasPromptAndTurns(const Document& document);

struct Conversation {
  // A document with no system prompt, or with nothing else, is all `turns`. They are a view of the
  // document or of `storage`.
  static Conversation Of(const Document& document, std::string& storage);

  std::string_view turns;
  uint64_t prompt = 0;  // A hash; 0 for none.
};

// For a caller that drops a document if its whole text is like one in an index.
absl::Status CheckNoPrompt(const Document& document);

}  // namespace nearkin
