#include "indexer/input/records/system_prompt.h"

#include <algorithm>

#include "core/base/hash.h"
#include "indexer/input/formats/document.h"
#include "indexer/input/streams/names.h"

namespace nearkin {
namespace {

bool IsAmong(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::any_of(names, [&](std::string_view each) {
    return name.size() == each.size() && EqualIgnoringCase(name, each);
  });
}

}  // namespace

bool NamesRole(std::string_view member) { return IsAmong(member, {"role", "from"}); }

bool IsPromptRole(std::string_view role) { return IsAmong(role, {"system", "developer"}); }

bool IsPromptField(std::string_view field) {
  return IsAmong(field, {"system", "system_prompt", "system_message"});
}

bool HasPromptAndTurns(const Document& document) {
  const size_t prompts = std::ranges::count(document.parts, true, &TextPart::prompt);
  return prompts > 0 && prompts < document.parts.size();
}

Conversation Conversation::Of(const Document& document, std::string& storage) {
  if (!HasPromptAndTurns(document)) return {document.text};
  uint64_t prompt = 0;
  storage.clear();
  for (const TextPart& part : document.parts) {
    const std::string_view text = document.text.substr(part.span.begin, part.span.size());
    if (part.prompt) {
      prompt = HashBytes(Trim(text), prompt);
    } else {
      storage.append(storage.empty() ? "" : kPartSeparator).append(text);
    }
  }
  return {storage, prompt};
}

absl::Status CheckNoPrompt(const Document& document) {
  if (!HasPromptAndTurns(document)) return absl::OkStatus();
  return BadRequest(
      "{}:{}: its text has a system prompt. An index compares whole texts, so conversations that "
      "share a prompt would pass for duplicates. Leave it out, here and in the index, as with "
      "`text_field=messages[?role!=system].content`.",
      document.file, document.line);
}

}  // namespace nearkin
