#include "indexer/input/formats/pdf/wire.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/base/bytes.h"

namespace nearkin {
namespace {

// Names each field once, for both directions. `io` is called with the fields in order.
template <typename Io, typename Box>
void BoxFields(Io& io, Box& box) {
  io(box.left, box.top, box.right, box.bottom);
}

template <typename Io, typename Line>
void LineFields(Io& io, Line& line) {
  BoxFields(io, line.box);
  io(line.text, line.size, line.begins_part, line.footnote, line.draws_spaces, line.ends_in_space,
     line.cells, line.artifact, line.turned);
  io.List(line.hidden, [&](auto& hidden) { io(hidden.at, hidden.text, hidden.visibility); });
  io.List(line.note_marks, [&](auto& at) { io(at); });
}

template <typename Io, typename Page>
void PageFields(Io& io, Page& page) {
  auto& evidence = page.evidence;
  io(page.width, page.height, page.quarter_turns, page.damaged, evidence.glyphs, evidence.unknown,
     evidence.contradicted, evidence.unpainted, evidence.outlines, evidence.claimed);
  io.List(evidence.pictures, [&](auto& box) { BoxFields(io, box); });
  io.List(page.lines, [&](auto& line) { LineFields(io, line); });
}

struct Encoder {
  std::string& out;

  void Put(float value) { PutFixed(out, value); }
  void Put(const std::string& text) { PutString(out, text); }
  void Put(auto value) { PutVarint(out, static_cast<uint64_t>(value)); }
  void operator()(const auto&... fields) { (Put(fields), ...); }
  void List(const auto& items, auto each) {
    PutVarint(out, items.size());
    for (const auto& item : items) each(item);
  }
};

struct Decoder {
  ByteReader in;

  void Take(float& value) {
    constexpr float kFarthest = 1e7;
    value = in.Fixed<float>();
    if (!(std::abs(value) < kFarthest)) value = 0;
  }
  void Take(std::string& text) { text = in.String(); }
  template <typename T>
  void Take(T& value) {
    value = static_cast<T>(in.Varint());
  }
  void operator()(auto&... fields) { (Take(fields), ...); }
  void List(auto& items, auto each) {
    for (uint64_t count = in.Varint(); count > 0 && in.ok(); --count) each(items.emplace_back());
  }
};

bool IsSound(const PdfLine& line) {
  const auto in_order = [&](const auto& items, auto place) {
    return std::ranges::is_sorted(items, {}, place) &&
           (items.empty() || std::invoke(place, items.back()) <= line.text.size());
  };
  return in_order(line.hidden, &PdfLine::Hidden::at) && in_order(line.note_marks, std::identity());
}

}  // namespace

void EncodePdfHead(const PdfHead& head, std::string& out) {
  Encoder{out}(head.locked, head.author);
}

PdfHead TakePdfHead(std::string_view& bytes) {
  PdfHead head;
  Decoder decoder = {ByteReader(bytes)};
  decoder(head.locked, head.author);
  bytes = decoder.in.rest();
  return head;
}

void EncodePdfPage(const PdfPage& page, std::string& out) {
  Encoder encoder = {out};
  PageFields(encoder, page);
}

std::optional<std::vector<PdfPage>> DecodePdfPages(std::string_view bytes) {
  Decoder decoder = {ByteReader(bytes)};
  std::vector<PdfPage> pages;
  while (!decoder.in.done()) {
    PdfPage& page = pages.emplace_back();
    PageFields(decoder, page);
    if (!decoder.in.ok() || !std::ranges::all_of(page.lines, IsSound)) return std::nullopt;
    page.quarter_turns %= 4;
  }
  return pages;
}

}  // namespace nearkin
