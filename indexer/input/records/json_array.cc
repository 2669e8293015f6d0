#include "indexer/input/records/json_array.h"

#include <algorithm>

#include "indexer/input/streams/names.h"

namespace nearkin {

bool BeginsAsJsonArray(std::string_view head) {
  head = Trim(head);
  if (!head.starts_with('[')) return false;
  head = Trim(head.substr(1));
  return head.starts_with('{') || head == "]";
}

bool ArrayScanner::ScanString(std::string_view text, size_t& at) {
  while (at < text.size()) {
    const size_t stop = std::min(text.find('"', at), text.size());
    size_t run = stop;
    while (run > at && text[run - 1] == '\\') --run;
    escaped_ = ((stop - run) % 2 == 1) != (run == at && escaped_);
    at = stop;
    if (at == text.size()) break;
    ++at;
    if (!escaped_) return true;
    escaped_ = false;
  }
  return false;
}

bool ArrayScanner::Scan(std::string_view text, size_t& at) {
  if (closed_) at = text.size();
  while (at < text.size()) {
    if (in_string_) {
      in_string_ = !ScanString(text, at);
      if (!in_string_ && depth_ == 1 && !in_scalar_) return true;
      continue;
    }
    const char c = text[at];
    if (in_scalar_ && (c == ',' || c == ']' || c == '{' || c == '[')) {
      in_scalar_ = false;
      return true;
    }
    ++at;
    if (c == '"') {
      in_string_ = true;
    } else if (c == '{' || c == '[') {
      ++depth_;
    } else if (depth_ > 1) {
      if ((c == '}' || c == ']') && --depth_ == 1) return true;
    } else if (c == ']') {
      return closed_ = true;
    } else {
      in_scalar_ |= depth_ == 1 && c != ',' && c != ' ' && c != '\n' && c != '\r' && c != '\t';
    }
  }
  return false;
}

}  // namespace nearkin
