#include "python/native/arrow_value.h"

#include <absl/strings/escaping.h>
#include <fmt/format.h>

#include <algorithm>
#include <ctime>

#include "core/base/bytes.h"
#include "core/base/half.h"
#include "indexer/input/streams/encoding.h"

namespace nearkin {
namespace {

template <typename T>
T Load(const void* buffer, int64_t i) {
  return LoadFixed<T>(static_cast<const char*>(buffer) + i * sizeof(T));
}

bool Bit(const void* bits, int64_t i) { return (Load<uint8_t>(bits, i / 8) >> (i % 8) & 1) != 0; }

bool IsOneOf(std::string_view format, std::string_view letters) {
  return format.size() == 1 && letters.find(format[0]) != letters.npos;
}

bool IsString(std::string_view format) {
  return IsOneOf(format, "uUzZ") || format == "vu" || format == "vz";
}

// The integer type that stores a value: its own, or that of a date, time or duration. Else 0.
char IntegerKind(std::string_view format) {
  if (IsOneOf(format, "cCsSiIlL")) return format[0];
  if (format == "tdD" || format == "tts" || format == "ttm") return 'i';
  return format.starts_with('t') && !format.starts_with("ti") ? 'l' : '\0';
}

ValueKind KindOf(std::string_view format) {
  if (IsString(format) || format.starts_with("w:")) return ValueKind::kText;
  if (IntegerKind(format) != 0 || IsOneOf(format, "efg") || format.starts_with("d:"))
    return ValueKind::kNumber;
  if (format == "+s") return ValueKind::kObject;
  if (format == "+l" || format == "+L" || format == "+m" || format.starts_with("+v") ||
      format.starts_with("+w:")) {
    return ValueKind::kList;
  }
  return format == "n" ? ValueKind::kNull : format == "b" ? ValueKind::kBoolean : ValueKind::kOther;
}

float LoadHalf(const void* values, int64_t i) { return FromFloat16(Load<uint16_t>(values, i)); }

__int128 LoadInteger(char kind, const void* values, int64_t i) {
  switch (kind) {
    case 'c':
      return Load<int8_t>(values, i);
    case 'C':
      return Load<uint8_t>(values, i);
    case 's':
      return Load<int16_t>(values, i);
    case 'S':
      return Load<uint16_t>(values, i);
    case 'i':
      return Load<int32_t>(values, i);
    case 'I':
      return Load<uint32_t>(values, i);
    case 'L':
      return Load<uint64_t>(values, i);
    default:
      return Load<int64_t>(values, i);
  }
}

// Its format is "d:PRECISION,SCALE", and then ",BITS" unless they are 128. 1.50 gives "150e-2".
std::string SpellDecimal(std::string_view format, const void* values, int64_t i) {
  const size_t first = format.find(','), last = format.rfind(',');
  const int scale = std::atoi(&format[first + 1]);
  const int64_t size = (first == last ? 128 : std::atoi(&format[last + 1])) / 32;
  const bool negative = Load<int32_t>(values, (i + 1) * size - 1) < 0;
  std::vector<uint32_t> parts(size);  // Of its magnitude, highest first.
  uint64_t carry = negative;
  for (int64_t k = 0; k < size; ++k, carry >>= 32) {
    const auto part = Load<uint32_t>(values, i * size + k);
    parts[size - 1 - k] = carry += negative ? ~part : part;
  }
  std::string text;
  do {
    uint64_t rest = 0;
    for (uint32_t& part : parts) {
      rest = rest << 32 | part;
      part = rest / 10;
      rest %= 10;
    }
    text += static_cast<char>('0' + rest);
  } while (std::ranges::max(parts) > 0);
  if (negative) text += '-';
  std::ranges::reverse(text);
  return scale == 0 ? text : fmt::format("{}e{}", text, -scale);
}

// A scalar that is not text, as text.
std::string Spell(std::string_view format, const void* values, int64_t i) {
  if (const char kind = IntegerKind(format)) return fmt::format("{}", LoadInteger(kind, values, i));
  if (format == "b") return Bit(values, i) ? "true" : "false";
  if (format == "e") return fmt::format("{}", LoadHalf(values, i));
  if (format == "f") return fmt::format("{}", Load<float>(values, i));
  if (format == "g") return fmt::format("{}", Load<double>(values, i));
  if (format.starts_with("w:")) {
    const size_t width = std::atoi(&format[2]);
    return absl::BytesToHexString({static_cast<const char*>(values) + i * width, width});
  }
  return SpellDecimal(format, values, i);
}

template <typename Offset>
std::string_view LoadString(const ArrowArray& array, int64_t i) {
  const auto begin = Load<Offset>(array.buffers[1], i);
  return {static_cast<const char*>(array.buffers[2]) + begin,
          static_cast<size_t>(Load<Offset>(array.buffers[1], i + 1) - begin)};
}

// A view is a length, and then either 12 bytes of text or a prefix, a buffer and an offset.
std::string_view LoadView(const ArrowArray& array, int64_t i) {
  const char* view = static_cast<const char*>(array.buffers[1]) + 16 * i;
  const size_t size = Load<uint32_t>(view, 0);
  if (size <= 12) return {view + 4, size};
  const void* data = array.buffers[2 + Load<int32_t>(view, 2)];
  return {static_cast<const char*>(data) + Load<int32_t>(view, 3), size};
}

// A date ("tdD", "tdm") or a timestamp ("tsu:zone"). Empty if the calendar cannot hold it.
std::string SpellTime(std::string_view format, int64_t count) {
  constexpr int64_t kTicks[] = {1, 1000, 1'000'000, 1'000'000'000};
  if (format == "tdD") count *= 86400;
  const size_t unit = format == "tdD" ? 0 : std::string_view("smun").find(format[2]);
  const int64_t fraction = (count % kTicks[unit] + kTicks[unit]) % kTicks[unit];
  const time_t seconds = count / kTicks[unit] - (count % kTicks[unit] < 0);
  tm time{};
  if (gmtime_r(&seconds, &time) == nullptr) return "";
  std::string text =
      fmt::format("{:04}-{:02}-{:02}", time.tm_year + int64_t{1900}, time.tm_mon + 1, time.tm_mday);
  if (format[1] == 'd') return text;
  text += fmt::format("T{:02}:{:02}:{:02}", time.tm_hour, time.tm_min, time.tm_sec);
  if (fraction != 0) text += fmt::format(".{:0{}}", fraction, 3 * unit);
  // With any zone, the count is in UTC.
  return format.ends_with(':') ? text : text + "Z";
}

}  // namespace

ArrowType::ArrowType(const ArrowSchema& schema, int64_t& leaves)
    : name(schema.name != nullptr ? schema.name : ""),
      format(schema.format),
      kind(KindOf(format)),
      first_leaf(leaves),
      dictionary(schema.dictionary != nullptr) {
  if (dictionary) kind = children.emplace_back(*schema.dictionary, leaves).kind;
  for (const ArrowSchema* child : std::span(schema.children, schema.n_children))
    children.emplace_back(*child, leaves);
  leaves += children.empty();
  if (format == "+m" && children[0].children[0].kind == ValueKind::kText) kind = ValueKind::kObject;
}

ArrowValue::ArrowValue(const ArrowType& type, const ArrowArray& array, int64_t row)
    : type_(&type), array_(&array), at_(array.offset + row), stored_at_(at_) {
  // The first buffer of other kinds, such as unions, says nothing of nulls.
  null_ =
      type.kind == ValueKind::kNull || (type.kind != ValueKind::kOther &&
                                        array.buffers[0] != nullptr && !Bit(array.buffers[0], at_));
  if (null_ || !type.dictionary) return;
  const auto entry = static_cast<int64_t>(LoadInteger(type.format[0], array.buffers[1], at_));
  null_ = entry < 0 || entry >= array.dictionary->length;
  if (null_) return;
  *this = ArrowValue(type.children[0], *array.dictionary, entry);
  stored_at_ = array.offset + row;
}

std::pair<int64_t, int64_t> ArrowValue::Range() const {
  const std::string_view format = type_->format;
  if (format[1] == 'w') {
    const int64_t size = std::atoi(&format[3]);
    return {at_ * size, (at_ + 1) * size};
  }
  const auto load = [&](int buffer, int64_t i) {
    return format.back() == 'L' ? Load<int64_t>(array_->buffers[buffer], i)
                                : Load<int32_t>(array_->buffers[buffer], i);
  };
  const int64_t begin = load(1, at_);
  return {begin, format[1] == 'v' ? begin + load(2, at_) : load(1, at_ + 1)};
}

void ArrowValue::ForEachMember(
    absl::FunctionRef<void(std::string_view, const ArrowValue&)> take) const {
  if (type_->format[1] == 's') {
    for (size_t i = 0; i < type_->children.size(); ++i)
      take(type_->children[i].name, ArrowValue(type_->children[i], *array_->children[i], at_));
    return;
  }
  ValueScratch scratch;
  ForEachElement([&](const ArrowValue& entry) {
    const auto half = [&](int i) {
      return ArrowValue(entry.type_->children[i], *entry.array_->children[i], entry.at_);
    };
    take(half(0).Text(scratch), half(1));
  });
}

void ArrowValue::ForEachElement(absl::FunctionRef<void(const ArrowValue&)> take) const {
  for (auto [i, end] = Range(); i < end; ++i)
    take(ArrowValue(type_->children[0], *array_->children[0], i));
}

bool ArrowValue::is_string() const { return !null_ && IsString(type_->format); }

std::string_view ArrowValue::Text(ValueScratch& scratch) const {
  const std::string_view format = type_->format;
  if (format == "u" || format == "z") return LoadString<int32_t>(*array_, at_);
  if (format == "U" || format == "Z") return LoadString<int64_t>(*array_, at_);
  if (format[0] == 'v') return LoadView(*array_, at_);
  return scratch.NewString() = Spell(format, array_->buffers[1], at_);
}

bool ArrowValue::AppendFloats(std::vector<float>& floats) const {
  const ArrowArray& numbers = *array_->children[0];
  const std::string_view format = type_->children[0].format;
  if (type_->children[0].dictionary || !IsOneOf(format, "efgcCsSiIlL")) return false;
  const auto [begin, end] = Range();
  const void* const values = numbers.buffers[1];
  for (int64_t i = numbers.offset + begin; i < numbers.offset + end; ++i) {
    if (numbers.buffers[0] != nullptr && !Bit(numbers.buffers[0], i)) return false;
    floats.push_back(format[0] == 'f'   ? Load<float>(values, i)
                     : format[0] == 'g' ? static_cast<float>(Load<double>(values, i))
                     : format[0] == 'e' ? LoadHalf(values, i)
                                        : static_cast<float>(LoadInteger(format[0], values, i)));
  }
  return true;
}

void ArrowValue::WriteJson(JsonWriter& json, ValueScratch& scratch) const {
  const std::string_view format = type_->format;
  if (kind() == ValueKind::kObject) {
    json.BeginObject();
    ForEachMember([&](std::string_view name, const ArrowValue& member) {
      member.WriteJson(json.Key(EscapeName(name)), scratch);
    });
    json.EndObject();
  } else if (kind() == ValueKind::kList) {
    json.BeginArray();
    ForEachElement([&](const ArrowValue& element) { element.WriteJson(json, scratch); });
    json.EndArray();
  } else if (kind() == ValueKind::kNull || kind() == ValueKind::kOther) {
    json.Null();
  } else if (kind() == ValueKind::kText) {
    const std::string_view text = Text(scratch);
    IsUtf8(text) ? json.Value(text) : json.Null();
  } else if (format.starts_with("td") || format.starts_with("ts")) {
    const auto count = LoadInteger(IntegerKind(format), array_->buffers[1], at_);
    json.Value(SpellTime(format, static_cast<int64_t>(count)));
  } else {
    const std::string spelled = Spell(format, array_->buffers[1], at_);
    spelled.find('n') == spelled.npos ? json.Raw(spelled) : json.Null();  // nan or inf.
  }
}

}  // namespace nearkin
