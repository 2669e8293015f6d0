#include "companions/pdf/lexer.h"

#include <algorithm>
#include <array>
#include <cstdint>

namespace nearkin {
namespace {

using Kind = PdfToken::Kind;

enum Class : uint8_t { kRegular, kWhite, kDelimiter };

constexpr std::array<Class, 256> kClasses = [] {
  std::array<Class, 256> classes = {};
  for (const uint8_t c : {'\0', '\t', '\n', '\f', '\r', ' '}) classes[c] = kWhite;
  for (const uint8_t c : std::string_view("()<>[]{}/%")) classes[c] = kDelimiter;
  return classes;
}();

Class ClassOf(char c) { return kClasses[static_cast<uint8_t>(c)]; }
bool IsDigit(char c) { return c >= '0' && c <= '9'; }

int HexDigit(char c) {
  if (IsDigit(c)) return c - '0';
  const int letter = (c | 0x20) - 'a';
  return letter >= 0 && letter < 6 ? letter + 10 : -1;
}

// As viewers do, it takes "--5" for -5, and ends "3.4-5" at the second sign.
const char* ParseNumber(const char* at, const char* end, float& number) {
  constexpr double kLargest = 1e9;
  bool negative = false;
  for (; at < end && (*at == '-' || *at == '+'); ++at) negative |= *at == '-';
  double value = 0, unit = 1;
  for (; at < end && IsDigit(*at); ++at) value = std::min(kLargest, value * 10 + (*at - '0'));
  if (at < end && *at == '.') {
    for (++at; at < end && IsDigit(*at); ++at) value += (*at - '0') * (unit *= 0.1);
  }
  number = static_cast<float>(negative ? -value : value);
  while (at < end && (IsDigit(*at) || *at == '-' || *at == '.')) ++at;
  return at;
}

void DecodeHex(std::string_view raw, std::string& out) {
  bool high = true;
  for (const char c : raw) {
    const int digit = HexDigit(c);
    if (digit < 0) continue;
    if (high) out += '\0';
    out.back() = static_cast<char>(out.back() | (high ? digit << 4 : digit));
    high = !high;
  }
}

void DecodeName(std::string_view raw, std::string& out) {
  for (size_t i = 0; i < raw.size(); ++i) {
    if (raw[i] == '#' && i + 2 < raw.size()) {
      DecodeHex(raw.substr(i + 1, 2), out);
      i += 2;
    } else {
      out += raw[i];
    }
  }
}

void DecodeLiteral(std::string_view raw, std::string& out) {
  constexpr std::string_view kEscapes = "nrtbf", kEscaped = "\n\r\t\b\f";
  const auto octal = [&](size_t i) { return i < raw.size() && raw[i] >= '0' && raw[i] <= '7'; };
  for (size_t i = 0; i < raw.size();) {
    const char c = raw[i++];
    if (c != '\\' || i == raw.size()) {
      out += c;
    } else if (octal(i)) {
      int value = 0;
      for (const size_t end = i + 3; i < end && octal(i); ++i) value = value * 8 + (raw[i] - '0');
      out += static_cast<char>(value);
    } else if (raw[i] == '\r' || raw[i] == '\n') {
      i += raw.substr(i).starts_with("\r\n") ? 2 : 1;
    } else {
      const size_t which = kEscapes.find(raw[i]);
      out += which == kEscapes.npos ? raw[i] : kEscaped[which];
      ++i;
    }
  }
}

}  // namespace

std::string_view PdfToken::Bytes(std::string& scratch) const {
  if (kind != Kind::kHexString && raw.find(kind == Kind::kName ? '#' : '\\') == raw.npos)
    return raw;
  scratch.clear();
  (kind == Kind::kHexString ? DecodeHex
   : kind == Kind::kName    ? DecodeName
                            : DecodeLiteral)(raw, scratch);
  return scratch;
}

PdfToken PdfLexer::Next() {
  while (at_ < end_ && (ClassOf(*at_) == kWhite || *at_ == '%')) {
    if (*at_++ == '%') at_ = std::find_if(at_, end_, [](char c) { return c == '\n' || c == '\r'; });
  }
  if (at_ == end_) return {};
  const char* const begin = at_;
  const char c = *at_++;
  if (IsDigit(c) || c == '-' || c == '.' || c == '+') {
    PdfToken token = {Kind::kNumber};
    at_ = ParseNumber(begin, end_, token.number);
    return token;
  }
  if (c == '(') return LiteralString();
  if (c == '/' || ClassOf(c) == kRegular) {
    while (at_ < end_ && ClassOf(*at_) == kRegular) ++at_;
    return {c == '/' ? Kind::kName : Kind::kWord, {begin, at_}};
  }
  if ((c == '<' || c == '>') && at_ < end_ && *at_ == c) {
    ++at_;
  } else if (c == '<') {
    const char* const close = std::find(at_, end_, '>');
    at_ = close + (close < end_);
    return {Kind::kHexString, {begin + 1, close}};
  }
  return {Kind::kBracket, {begin, at_}};
}

PdfToken PdfLexer::LiteralString() {
  const char* const begin = at_;
  for (size_t depth = 1; at_ < end_; ++at_) {
    if (*at_ == '\\' && at_ + 1 < end_) {
      ++at_;
    } else if (*at_ == '(') {
      ++depth;
    } else if (*at_ == ')' && --depth == 0) {
      return {Kind::kString, {begin, at_++}};
    }
  }
  return {Kind::kString, {begin, at_}};
}

void PdfLexer::SkipInlineImage() {
  // The bytes may hold "EI" by chance, but hardly with this much plain text after it.
  constexpr size_t kPlainBytes = 10;
  const auto plain = [](char c) { return (c >= ' ' && c <= '~') || (c >= '\t' && c <= '\r'); };
  const std::string_view rest(at_, end_);
  for (size_t at = 0; (at = rest.find("EI", at)) != rest.npos; ++at) {
    const std::string_view after = rest.substr(at + 2, kPlainBytes);
    if (after.empty() || (ClassOf(after[0]) == kWhite && std::ranges::all_of(after, plain))) {
      at_ += at + 2;
      return;
    }
  }
  at_ = end_;
}

}  // namespace nearkin
