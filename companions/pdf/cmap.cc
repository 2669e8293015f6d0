#include "companions/pdf/cmap.h"

#include <unicode/utf16.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "companions/pdf/encodings.h"

namespace nearkin {
namespace {

using Kind = PdfToken::Kind;

constexpr size_t kMostCodeSpaces = 64, kLongestText = 64;

uint32_t BigEndian(std::string_view bytes) {
  uint32_t value = 0;
  for (const uint8_t byte : bytes) value = value << 8 | byte;
  return value;
}

std::u32string TextOf(const PdfToken& token) {
  std::string scratch;
  const std::string_view bytes = token.Bytes(scratch).substr(0, 2 * kLongestText);
  if (token.kind == Kind::kName) return TextOfGlyphName(bytes.substr(1));
  std::u32string text;
  for (size_t at = 0; at < bytes.size(); at += 2) {
    const char32_t unit = BigEndian(bytes.substr(at, 2));
    if (U16_IS_TRAIL(unit) && !text.empty() && U16_IS_LEAD(text.back())) {
      text.back() = U16_GET_SUPPLEMENTARY(text.back(), unit);
    } else {
      text += unit;
    }
  }
  return text;
}

}  // namespace

void CMap::Read(std::string_view source, int depth) {
  PdfLexer lexer(source);
  std::vector<PdfToken> operands;
  std::string low, high;
  for (PdfToken token; (token = lexer.Next()).kind != Kind::kEnd;) {
    if (token.kind != Kind::kWord) {
      operands.push_back(token);
      continue;
    }
    if (token.raw == "endbfchar" || token.raw == "endcidchar") {
      AddRanges(operands, 1);
    } else if (token.raw == "endbfrange" || token.raw == "endcidrange") {
      AddRanges(operands, 2);
    } else if (token.raw == "endcodespacerange") {
      for (size_t i = 0; i + 1 < operands.size() && spaces_.size() < kMostCodeSpaces; i += 2) {
        CodeSpace space = {std::string(operands[i].Bytes(low)),
                           std::string(operands[i + 1].Bytes(high))};
        const size_t size = space.low.size();
        if (size == space.high.size() && size >= 1 && size <= 4)
          spaces_.push_back(std::move(space));
      }
    } else if (token.raw == "usecmap" && !operands.empty() && ranges_.empty()) {
      ReadNamed(operands.back().raw, depth + 1);
    } else if (token.raw == "def" && operands.size() == 2 && operands[0].raw == "/WMode") {
      vertical_ = operands[1].number == 1;
    }
    operands.clear();
  }
  std::ranges::stable_sort(ranges_, {}, &Range::low);
  uint32_t reach = 0;
  for (Range& range : ranges_) range.reach = reach = std::max(reach, range.high);
}

void CMap::ReadNamed(std::string_view name, int depth) {
  constexpr int kMostDepth = 4;
  if (name == "/Identity-H" || name == "/Identity-V") {
    identity_ = true;
    vertical_ = name.ends_with('V');
    return;
  }
  // The name is the file's to choose, and must not lead out of the folder.
  if (depth > kMostDepth || name.rfind('/') != 0 || name.find('.') != name.npos) return;
  for (const char* collection : {"Japan1", "GB1", "CNS1", "Korea1", "KR"}) {
    const std::ifstream file(NEARKIN_CMAPS "/Adobe-" + (collection + std::string(name)));
    if (!file) continue;
    std::ostringstream source;
    source << file.rdbuf();
    return Read(source.view(), depth);
  }
}

// Each entry is one or two codes, and then a number, a text or an array of texts.
void CMap::AddRanges(const std::vector<PdfToken>& operands, size_t codes) {
  std::string scratch;
  for (size_t i = 0; i + codes < operands.size(); ++i) {
    uint32_t low = BigEndian(operands[i].Bytes(scratch));
    const uint32_t high = BigEndian(operands[i + codes - 1].Bytes(scratch));
    const PdfToken& value = operands[i += codes];
    if (value.kind == Kind::kNumber) {
      ranges_.push_back({low, high, static_cast<uint32_t>(std::max(0.0F, value.number))});
    } else if (value.kind != Kind::kBracket) {
      ranges_.push_back({low, high, 0, TextOf(value)});
    } else {
      for (; ++i < operands.size() && operands[i].kind != Kind::kBracket; ++low) {
        ranges_.push_back({low, low, 0, TextOf(operands[i])});
      }
    }
  }
}

uint32_t CMap::TakeCode(std::string_view& bytes) const {
  size_t size = 2;
  for (const CodeSpace& space : spaces_) {
    const auto inside = [&](size_t i) {
      const auto byte = static_cast<uint8_t>(bytes[i]);
      return byte >= static_cast<uint8_t>(space.low[i]) &&
             byte <= static_cast<uint8_t>(space.high[i]);
    };
    size_t matched = 0;
    while (matched < std::min(bytes.size(), space.low.size()) && inside(matched)) ++matched;
    if (matched > 0) size = space.low.size();
    if (matched == space.low.size()) break;
  }
  const std::string_view code = bytes.substr(0, size);
  bytes.remove_prefix(code.size());
  return BigEndian(code);
}

const CMap::Range* CMap::Find(uint32_t code) const {
  auto range = std::ranges::upper_bound(ranges_, code, {}, &Range::low);
  while (range != ranges_.begin() && (--range)->reach >= code) {
    if (range->high >= code) return &*range;
  }
  return nullptr;
}

std::optional<uint32_t> CMap::Cid(uint32_t code) const {
  if (const Range* range = Find(code)) return range->cid + (code - range->low);
  return identity_ ? std::optional(code) : std::nullopt;
}

std::optional<std::u32string> CMap::Text(uint32_t code) const {
  const Range* range = Find(code);
  if (range == nullptr) return identity_ ? std::optional(std::u32string(1, code)) : std::nullopt;
  std::u32string text = range->text;
  if (!text.empty()) text.back() += code - range->low;
  return text;
}

std::vector<uint32_t> CMap::CodesOf(char32_t first, char32_t last) const {
  std::vector<uint32_t> codes;
  for (const Range& range : ranges_) {
    if (range.text.size() != 1 || range.high < range.low) continue;
    const char32_t base = range.text[0];
    for (char32_t c = std::max(first, base); c <= last && c - base <= range.high - range.low; ++c) {
      codes.push_back(range.low + (c - base));
    }
  }
  return codes;
}

}  // namespace nearkin
