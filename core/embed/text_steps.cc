#include "core/embed/text_steps.h"

#include <absl/strings/ascii.h>
#include <unicode/normalizer2.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <new>

#include "core/embed/character_map.h"
#include "core/text/code_points.h"

namespace nearkin {
namespace {

// The publishers' tokenizers know the categories of Unicode 8.0, and give later characters none.
bool IsInCategories(UChar32 c, uint32_t categories) {
  if ((U_GET_GC_MASK(c) & categories) == 0) return false;
  UVersionInfo age;
  u_charAge(c, age);
  return age[0] <= 8;
}

// The blocks that BERT was trained to read a character at a time.
bool IsIdeograph(UChar32 c) {
  constexpr std::pair<UChar32, UChar32> kBlocks[] = {
      {0x3400, 0x4DBF},   {0x4E00, 0x9FFF},   {0xF900, 0xFAFF},  {0x20000, 0x2A6DF},
      {0x2A700, 0x2B81F}, {0x2B920, 0x2CEAF}, {0x2F800, 0x2FA1F}};
  return std::ranges::any_of(kBlocks, [c](auto b) { return c >= b.first && c <= b.second; });
}

// `append(c, out)` writes what each code point becomes.
template <typename Append>
RewriteStep ForEachCharacter(Append append) {
  return [append](std::string_view text) {
    std::string out;
    for (size_t at = 0; at < text.size();) append(NextCodePoint(text, at), out);
    return out;
  };
}

void AppendCleaned(UChar32 c, std::string& out) {
  const bool control = IsInCategories(c, U_GC_CC_MASK | U_GC_CF_MASK | U_GC_CO_MASK);
  if ((control && c != '\t' && c != '\n' && c != '\r') || c == 0xFFFD) return;
  AppendCodePoint(u_isUWhiteSpace(c) ? ' ' : c, out);
}

void AppendIdeographApart(UChar32 c, std::string& out) {
  const std::string_view gap = IsIdeograph(c) ? " " : "";
  AppendCodePoint(c, out += gap);
  out += gap;
}

void AppendUnlessAccent(UChar32 c, std::string& out) {
  if (!IsInCategories(c, U_GC_MN_MASK)) AppendCodePoint(c, out);
}

void AppendLowerCase(UChar32 c, std::string& out) {
  AppendCodePoint(u_tolower(c), out);
  if (c == U'İ') AppendCodePoint(0x307, out);  // The one letter that becomes two.
}

std::string Decompose(std::string_view text) {
  UErrorCode error = U_ZERO_ERROR;
  const icu::Normalizer2* form = icu::Normalizer2::getNFDInstance(error);
  if (U_FAILURE(error)) throw std::bad_alloc();
  std::string out;
  return form->normalize(icu::UnicodeString::fromUTF8(text), error).toUTF8String(out);
}

void AddBertSteps(JsonValue json, std::vector<RewriteStep>& steps) {
  const bool lower_case = json["lowercase"].Flag(true);
  if (json["clean_text"].Flag(true)) steps.push_back(ForEachCharacter(AppendCleaned));
  if (json["handle_chinese_chars"].Flag(true))
    steps.push_back(ForEachCharacter(AppendIdeographApart));
  if (json["strip_accents"].Flag(lower_case))
    steps.insert(steps.end(), {Decompose, ForEachCharacter(AppendUnlessAccent)});
  if (lower_case) steps.push_back(ForEachCharacter(AppendLowerCase));
}

std::string ReplaceRunsOfSpaces(std::string_view text, std::string_view replacement) {
  std::string out;
  for (size_t run; (run = text.find("  ")) != std::string_view::npos;) {
    out.append(text.substr(0, run)).append(replacement);
    text.remove_prefix(std::min(text.find_first_not_of(' ', run), text.size()));
  }
  return out.append(text);
}

bool IsPunctuation(UChar32 c) {
  return c < 0x80 ? absl::ascii_ispunct(c) : IsInCategories(c, U_GC_P_MASK);
}

// With `punctuation`, each mark is a word too.
void SplitAtSpaces(std::string_view text, bool punctuation, std::vector<std::string>& words) {
  bool within_word = false;
  for (size_t at = 0; at < text.size();) {
    const UChar32 c = NextCodePoint(text, at);
    const bool space = u_isUWhiteSpace(c), alone = punctuation && IsPunctuation(c);
    if (!space && (alone || !within_word)) words.emplace_back();
    if (!space) AppendCodePoint(c, words.back());
    within_word = !space && !alone;
  }
}

// Each word begins with `mark`, which stands for the space before it.
void SplitWithMarks(std::string_view text, UChar32 mark, std::vector<std::string>& words) {
  for (size_t at = 0; at < text.size();) {
    const bool first = at == 0;
    const UChar32 c = NextCodePoint(text, at);
    const bool space = c == ' ' || c == mark;
    if (first || space) AppendCodePoint(mark, words.emplace_back());
    if (!space) AppendCodePoint(c, words.back());
  }
}

}  // namespace

absl::Status ReadRewriteSteps(JsonValue json, std::string_view path,
                              std::vector<RewriteStep>& steps) {
  const std::string_view type = json["type"].Text();
  if (type == "Sequence") {
    for (const JsonValue step : json["normalizers"].Items())
      NK_RETURN_IF_ERROR(ReadRewriteSteps(step, path, steps));
  } else if (type == "BertNormalizer") {
    AddBertSteps(json, steps);
  } else if (type == "Precompiled") {
    const auto map = CharacterMap::Decode(json["precompiled_charsmap"].Text());
    if (!map) return DamagedModel(path, "its precompiled_charsmap cannot be read");
    steps.emplace_back([map = *map](std::string_view text) { return map.Apply(text); });
  } else if (type == "Replace" && json["pattern"]["Regex"].Text() == " {2,}") {
    steps.emplace_back([by = std::string(json["content"].Text())](std::string_view text) {
      return ReplaceRunsOfSpaces(text, by);
    });
  } else if (type == "Strip") {
    if (json["strip_left"].Flag())
      steps.emplace_back([](std::string_view text) { return std::string(TrimSpaceBefore(text)); });
    if (json["strip_right"].Flag())
      steps.emplace_back([](std::string_view text) { return std::string(TrimSpaceAfter(text)); });
  } else if (json) {
    return UnsupportedModel(path, fmt::format("the normalizer \"{}\"", type));
  }
  return absl::OkStatus();
}

absl::Status ReadSplitSteps(JsonValue json, std::string_view path, std::vector<SplitStep>& steps) {
  const std::string_view type = json["type"].Text();
  if (type == "Sequence") {
    for (const JsonValue step : json["pretokenizers"].Items())
      NK_RETURN_IF_ERROR(ReadSplitSteps(step, path, steps));
  } else if (const bool bert = type == "BertPreTokenizer"; bert || type == "WhitespaceSplit") {
    steps.emplace_back([bert](std::string_view text, std::vector<std::string>& words) {
      SplitAtSpaces(text, bert, words);
    });
  } else if (type == "Metaspace" && json["add_prefix_space"].Flag(true) &&
             json["split"].Flag(true) &&
             (!json["prepend_scheme"] || json["prepend_scheme"].Text() == "always")) {
    const UChar32 mark = FirstCodePoint(json["replacement"].Text());
    steps.emplace_back([mark](std::string_view text, std::vector<std::string>& words) {
      SplitWithMarks(text, mark, words);
    });
  } else {
    return UnsupportedModel(path, fmt::format("the pre_tokenizer \"{}\" as set here", type));
  }
  return absl::OkStatus();
}

}  // namespace nearkin
