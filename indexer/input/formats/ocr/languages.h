// The languages of OCR, by Tesseract's names, and how to tell which one a text is in.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace nearkin {

struct Language {
  std::string_view code;    // Tesseract's: "deu".
  std::string_view brief;   // ISO 639-1: "de".
  std::string_view name;    // "German".
  std::string_view script;  // As Tesseract calls it.
  // Frequent words that even another language's model reads well, with a space on each side.
  std::string_view function_words;
};

// Takes lists such as "deu+eng", "de,en" or "German". A name that is not known is kept as it is.
std::vector<std::string> LanguageCodes(std::span<const std::string> names);
// The code itself if it is not known.
std::string_view LanguageName(std::string_view code);
// The Debian package.
std::string LanguagePackage(std::string_view code);

// The most widely used first.
std::vector<const Language*> LanguagesOfScript(std::string_view script);

// Of `codes`, the most widely used language of each script.
std::vector<std::string> OneForEachScript(std::span<const std::string> codes);

// Null unless the text has as many of a language's function words as prose does. Among languages
// that are about as likely, one of `preferred` wins.
const Language* GuessLanguage(std::string_view text, std::span<const std::string> preferred = {});

// The runs between white space, without ASCII punctuation at their ends.
std::vector<std::string_view> BareWords(std::string_view text);

}  // namespace nearkin
