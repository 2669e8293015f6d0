#include "companions/pdf/pages.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "companions/pdf/content.h"
#include "indexer/input/formats/pdf/letters.h"
#include "indexer/input/formats/pdf/notes.h"
#include "indexer/input/formats/pdf/wire.h"

namespace nearkin {
namespace {

// An unknown glyph with no letter beside it is a bullet or a sign, unless there are many such.
void ExcuseOrnaments(std::vector<PdfGlyph>& glyphs) {
  const auto beside_letter = [&](size_t i, size_t j) {
    if (j >= glyphs.size() || !(IsLetter(glyphs[j].first()) || IsMark(glyphs[j].first()) ||
                                glyphs[j].text == kUnknownLetter))
      return false;
    const PdfGlyph &a = glyphs[i], &b = glyphs[j];
    const float room = std::hypot(a.x - b.x, a.y - b.y) - glyphs[std::min(i, j)].width;
    return room < (IsUnspaced(b.first()) || IsRightToLeft(b.first()) ? 1 : 0.15) * a.size;
  };
  std::vector<size_t> alone;
  for (size_t i = 0; i < glyphs.size(); ++i) {
    if (glyphs[i].text == kUnknownLetter && !beside_letter(i, i - 1) && !beside_letter(i, i + 1)) {
      alone.push_back(i);
    }
  }
  if (10 * alone.size() > glyphs.size()) return;
  for (const size_t i : alone) glyphs[i].text = {};
}

void AddPatches(const std::vector<PdfPatch>& patches, PdfEvidence& evidence) {
  constexpr float kTallestLetter = 40;  // Points.
  constexpr float kLettersAPath = 0.7;  // A letter with a hole takes two.
  constexpr size_t kMostPictures = 10'000;
  for (const PdfPatch& patch : patches) {
    if (patch.is_picture && evidence.pictures.size() < kMostPictures) {
      evidence.pictures.push_back(patch.box);
    }
    // One path may hold a whole word, line or page of letters.
    if (patch.curved && (patch.box.height() < kTallestLetter || patch.subpaths > 20)) {
      evidence.outlines += std::max<uint32_t>(1, kLettersAPath * patch.subpaths);
    }
  }
}

// The page's text as its fonts' false maps give it.
std::string Claimed(const PdfCanvas& canvas) {
  std::vector<PdfGlyph> glyphs = canvas.glyphs;
  for (size_t i = 0; i < glyphs.size(); ++i) {
    if (canvas.inks[i].claimed != nullptr) glyphs[i].text = *canvas.inks[i].claimed;
  }
  PdfPage page = {canvas.width, canvas.height};
  EarlierPages earlier;
  LayOutGlyphs(std::move(glyphs), earlier, page);
  std::string text;
  for (const PdfLine& line : page.lines) text += line.text + '\n';
  return text;
}

// Where a file has lost the spelling of Indic syllables, its map gives their glyphs other letters.
// That shows in vowel signs that begin a word, and in ASCII signs within one.
uint32_t CountBrokenSyllables(const std::vector<PdfLine>& lines) {
  constexpr uint32_t kByChance = 2;
  const auto indic = [](char32_t c) { return c >= 0x900 && c < 0xE00; };
  uint32_t count = 0;
  for (const PdfLine& line : lines) {
    if (line.text.find('\xE0') == std::string::npos) continue;  // Their first byte.
    const std::u32string text = U' ' + FromUtf8(line.text);
    for (size_t i = 1; i < text.size(); ++i) {
      if (!indic(text[i])) continue;
      count += IsMark(text[i]) ? text[i - 1] < 0x80
                               : std::u32string_view(U"#$%&*+<=>@").find(text[i - 1]) != text.npos;
    }
  }
  return count > kByChance ? count : 0;
}

PdfPage ReadPage(const PdfObject& object, PdfResources& shared, EarlierPages& earlier) {
  PdfCanvas canvas = PaintPage(object, shared);
  PdfPage page = {canvas.width, canvas.height};
  page.damaged = canvas.damaged;
  PdfEvidence& evidence = page.evidence;
  RemoveDeletions(canvas);
  evidence.unpainted = JudgeVisibility(canvas);
  AddPatches(canvas.patches, evidence);
  ExcuseOrnaments(canvas.glyphs);
  for (size_t i = 0; i < canvas.glyphs.size(); ++i) {
    const PdfGlyph& glyph = canvas.glyphs[i];
    if (glyph.is_space() || !glyph.seen()) continue;
    ++evidence.glyphs;
    evidence.unknown += glyph.text == kUnknownLetter;
    evidence.contradicted += canvas.inks[i].claimed != nullptr;
  }
  if (evidence.contradicted > 0) evidence.claimed = Claimed(canvas);
  LayOutGlyphs(std::move(canvas.glyphs), earlier, page);
  evidence.unknown += CountBrokenSyllables(page.lines);
  return page;
}

}  // namespace

std::string ConvertPdf(const PdfFile& file) {
  using enum PdfFile::State;
  std::string out;
  EncodePdfHead({.locked = file.state() == kLocked, .author = file.Author()}, out);
  PdfResources shared(file.catalog());
  EarlierPages earlier;
  for (const PdfObject& object : file.Pages()) {
    PdfPage page = {.damaged = true};
    try {
      if (object) page = ReadPage(object, shared, earlier);
      // A blank page needs no content, but in a broken file it is more likely lost.
      page.damaged |= file.state() == kRepaired && !object["/Contents"];
    } catch (const std::runtime_error&) {
      page.damaged = true;  // libqpdf gave up on one of its objects.
    }
    EncodePdfPage(page, out);
  }
  return out;
}

}  // namespace nearkin
