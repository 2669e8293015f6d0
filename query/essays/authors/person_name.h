// People's names, however they are written.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace nearkin {

// The words of a name or a path, without case, accents or apostrophes.
std::vector<std::string> NameWords(std::string_view text);
// Those end to end: "Ann Lee" gives "annlee".
std::string NameLetters(std::string_view text);

// A cell with a number or a code, as spreadsheets leave it: "007" and "7.0" both give "7".
std::string FoldCode(std::string_view cell);
// The same for a student's id, which may be an address: "007@school.example" gives "7".
std::string FoldId(std::string_view cell);

// Such a number in a file's name is no student's.
bool IsYear(std::string_view word);

// "Zoë O'Neil" and "ONEIL, Zoe" both give "zoe oneil".
std::string FoldName(std::string_view name);
// Each way to run a folded name's words together: "ann lee" gives "annlee" and, as Canvas writes
// it, "leeann".
std::vector<std::string> RunTogether(std::string_view folded);
// Of folded names. "leeann" is "ann lee", but "lee ann" may be someone else.
bool IsOneName(std::string_view a, std::string_view b);
// Whether `name` is to `run_together` what "Ann Lee" is to "leeann".
bool IsSpelledOut(std::string_view name, std::string_view run_together);

// Whether a name has the form of "Group 3" or "Grupa A", in any language: it ends in a lone letter,
// or has a number in it. Next year's class has those too.
bool IsLabel(std::string_view name);
// Whether it has the form of a given and a family name: "Ann Li" or "李安", but not "Participant".
bool IsFullName(std::string_view name);

}  // namespace nearkin
