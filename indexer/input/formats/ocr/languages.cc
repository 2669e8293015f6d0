#include "indexer/input/formats/ocr/languages.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "indexer/input/streams/names.h"

namespace nearkin {
namespace {

// clang-format off
constexpr Language kLanguages[] = {
    {"eng", "en", "English", "Latin",
     " the of and to in is that it was for with as are this be by not have from which they i my "},
    {"spa", "es", "Spanish", "Latin",
     " de la que el en y los del se las por un para con una su al es lo como pero sus "},
    {"fra", "fr", "French", "Latin",
     " de la le et les des en un du une que est pour qui dans par plus pas au sur ne ce il "},
    {"deu", "de", "German", "Latin",
     " der die und in den von zu das mit sich des auf ist im dem nicht ein eine als auch es "},
    {"por", "pt", "Portuguese", "Latin",
     " de que e o do da em um para com uma os no se na por mais as dos como ao das foi "},
    {"ita", "it", "Italian", "Latin",
     " di e il la che in per un del non una della le si con da sono al gli nel anche dei "},
    {"nld", "nl", "Dutch", "Latin",
     " de van het een en in is dat op te zijn voor met die niet aan er ook als maar om "},
    {"pol", "pl", "Polish", "Latin",
     " w i z na do nie to o jest od po przez ale jak za dla oraz tylko czy przy sie się ze że "},
    {"tur", "tr", "Turkish", "Latin",
     " ve bir bu da de ile olarak daha olan gibi en ama kadar sonra her ise için çok ancak "},
    {"ind", "id", "Indonesian", "Latin",
     " yang dan di dengan untuk dari ini itu tidak dalam pada ke akan adalah juga oleh "},
    {"vie", "vi", "Vietnamese", "Latin",
     " va và cua của la là cac các nhung những trong cho khong không mot một nguoi người khi "},
    {"ron", "ro", "Romanian", "Latin",
     " de si și in în la cu pe care din un o nu este pentru mai ca sa să sunt au prin "},
    {"swe", "sv", "Swedish", "Latin",
     " och i att det som en av den med till har de inte om ett men var ar är pa på "},
    {"dan", "da", "Danish", "Latin",
     " og i at det en den til er som de med af for ikke der et har pa på men blev "},
    {"nor", "no", "Norwegian", "Latin",
     " og i at det en den til er som de med av for ikke å et har pa på men ble "},
    {"fin", "fi", "Finnish", "Latin",
     " ja on ei se oli kun mutta ovat tai joka niin kuin sen myös että etta ole jos vain "},
    {"ces", "cs", "Czech", "Latin",
     " a se v na je s z do o to k ve pro ale jako jsou za od po nebo že ze byl "},
    {"hun", "hu", "Hungarian", "Latin",
     " a az és hogy nem is egy volt meg csak de van vagy mint ez el ki már még "},
    {"hrv", "hr", "Croatian", "Latin",
     " i je u se na da su za od s a koji ne iz kao ili bi ali koje nije sa "},
    {"cat", "ca", "Catalan", "Latin",
     " de la i el que en les els del per un una amb es al dels no com més és "},
    {"rus", "ru", "Russian", "Cyrillic",
     " и в не на что с по как это к из но за от для он о его все или уже "},
    {"ukr", "uk", "Ukrainian", "Cyrillic",
     " і i в не на що з у до та як це за від для але про його або вже "},
    {"bul", "bg", "Bulgarian", "Cyrillic",
     " и в не на да се от за с е че по са като това ще които към но "},
    {"ara", "ar", "Arabic", "Arabic",
     " في من على إلى أن عن التي الذي هذا هذه مع ما لا كان بين أو "},
    {"fas", "fa", "Persian", "Arabic", " و در به از که این را با است برای آن یک "},
    {"urd", "ur", "Urdu", "Arabic"},
    {"hin", "hi", "Hindi", "Devanagari", " के है में की और से का को पर हैं कि भी ने एक "},
    {"mar", "mr", "Marathi", "Devanagari"},
    {"nep", "ne", "Nepali", "Devanagari"},
    {"chi_sim", "zh", "Chinese", "Han"},
    {"chi_tra", "zh-tw", "traditional Chinese", "Han"},
    {"jpn", "ja", "Japanese", "Japanese"},
    {"kor", "ko", "Korean", "Korean"},
    {"tha", "th", "Thai", "Thai"},
    {"ell", "el", "Greek", "Greek"},
    {"heb", "he", "Hebrew", "Hebrew"},
    {"ben", "bn", "Bengali", "Bengali"},
    {"tam", "ta", "Tamil", "Tamil"},
    {"tel", "te", "Telugu", "Telugu"},
    {"kan", "kn", "Kannada", "Kannada"},
    {"mal", "ml", "Malayalam", "Malayalam"},
};
// clang-format on

std::vector<std::string_view> Split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  for (size_t at = 0; (at = text.find_first_not_of(separators, at)) != text.npos;) {
    at += parts.emplace_back(text.substr(at, text.find_first_of(separators, at) - at)).size();
  }
  return parts;
}

const Language* FindLanguage(std::string_view name) {
  const auto found = std::ranges::find_if(kLanguages, [&](const Language& language) {
    return EqualIgnoringCase(name, language.code) || EqualIgnoringCase(name, language.brief) ||
           EqualIgnoringCase(name, language.name);
  });
  return found == std::end(kLanguages) ? nullptr : found;
}

}  // namespace

std::vector<std::string> LanguageCodes(std::span<const std::string> names) {
  std::vector<std::string> codes;
  for (const std::string& list : names) {
    for (const std::string_view name : Split(list, "+, ")) {
      const Language* known = FindLanguage(name);
      codes.emplace_back(known ? known->code : name);
    }
  }
  return codes;
}

std::string_view LanguageName(std::string_view code) {
  const Language* known = FindLanguage(code);
  return known ? known->name : code;
}

std::string LanguagePackage(std::string_view code) {
  std::string package = fmt::format("tesseract-ocr-{}", code);
  std::ranges::replace(package, '_', '-');
  return package;
}

std::vector<const Language*> LanguagesOfScript(std::string_view script) {
  if (script == "Hangul") script = "Korean";
  if (script == "Hiragana" || script == "Katakana") script = "Japanese";
  std::vector<const Language*> languages;
  for (const Language& language : kLanguages) {
    if (language.script == script) languages.push_back(&language);
  }
  return languages;
}

std::vector<std::string> OneForEachScript(std::span<const std::string> codes) {
  std::set<std::string_view> scripts;
  std::vector<std::string> chosen;
  for (const Language& language : kLanguages) {
    if (std::ranges::count(codes, language.code) > 0 && scripts.insert(language.script).second) {
      chosen.emplace_back(language.code);
    }
  }
  return chosen;
}

std::vector<std::string_view> BareWords(std::string_view text) {
  std::vector<std::string_view> words = Split(text, " \t\r\n");
  for (std::string_view& word : words) {
    while (!word.empty() && absl::ascii_ispunct(word.front())) word.remove_prefix(1);
    while (!word.empty() && absl::ascii_ispunct(word.back())) word.remove_suffix(1);
  }
  std::erase(words, "");
  return words;
}

const Language* GuessLanguage(std::string_view text, std::span<const std::string> preferred) {
  constexpr double kLeastShare = 0.1, kPreference = 1.5;
  // Formulas and lists repeat a few letters that are words somewhere.
  constexpr size_t kLeastDifferent = 5, kEnoughWords = 500;
  std::vector<std::string> words;
  for (const std::string_view word : BareWords(text)) {
    if (words.size() == kEnoughWords) break;
    absl::AsciiStrToLower(&words.emplace_back(fmt::format(" {} ", word)));
  }
  const Language* best = nullptr;
  double most = 0;
  for (const Language& language : kLanguages) {
    std::vector<size_t> places;
    for (const std::string& word : words) places.push_back(language.function_words.find(word));
    std::erase(places, std::string_view::npos);
    auto hits = static_cast<double>(places.size());
    const size_t different = std::set(places.begin(), places.end()).size();
    if (different < kLeastDifferent || hits < kLeastShare * words.size()) continue;
    if (std::ranges::count(preferred, language.code) > 0) hits *= kPreference;
    if (hits > most) best = &language;
    most = std::max(most, hits);
  }
  return best;
}

}  // namespace nearkin
