// What a word is to the aligner: its stem, and how much it says.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

struct sb_stemmer;

namespace nearkin {

enum class WordClass : uint8_t {
  kFunction,   // "the", "und", "的": says little unless it is part of a phrase.
  kContent,    // Any other word.
  kCharacter,  // Han or kana: about half of a word elsewhere.
};

struct Stem {
  uint64_t hash;
  WordClass word_class;
};

// Stems each distinct word once. English endings go by Snowball's rules, and a word of any language
// is then cut to its first letters. Make one a thread.
class Lexicon {
 public:
  Lexicon();

  // The number of a word's stem. `spell` gives the folded word, and is called only for a new one.
  template <typename Spell>
  uint32_t Find(uint64_t word, Spell spell) {
    const auto found = by_word_.find(word);
    return found != by_word_.end() ? found->second : Learn(word, spell());
  }
  const Stem& stem(uint32_t number) const { return stems_[number]; }
  size_t size() const { return stems_.size(); }

 private:
  uint32_t Learn(uint64_t word, std::string_view folded);
  uint32_t Add(uint64_t word, Stem stem);

  std::unique_ptr<sb_stemmer, void (*)(sb_stemmer*)> stemmer_;
  // Word hashes are uniform already.
  absl::flat_hash_map<uint64_t, uint32_t, std::hash<uint64_t>> by_word_;
  absl::flat_hash_map<uint64_t, uint32_t, std::hash<uint64_t>> by_stem_;
  std::vector<Stem> stems_;
};

}  // namespace nearkin
