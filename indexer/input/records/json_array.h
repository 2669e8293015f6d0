// Finds the elements of a file that is one JSON array, in text that comes in pieces.
#pragma once

#include <cstddef>
#include <string_view>

namespace nearkin {

// Whether a text that begins so is an array of records, or an empty one.
bool BeginsAsJsonArray(std::string_view head);

class ArrayScanner {
 public:
  // Goes on from `at`, and moves it past an element or the closing bracket (true), or to the end of
  // `text`.
  bool Scan(std::string_view text, size_t& at);
  bool closed() const { return closed_; }

 private:
  bool ScanString(std::string_view text, size_t& at);

  size_t depth_ = 0;
  bool in_string_ = false;
  bool escaped_ = false;
  bool in_scalar_ = false;  // A number or the like that is an element by itself.
  bool closed_ = false;
};

}  // namespace nearkin
