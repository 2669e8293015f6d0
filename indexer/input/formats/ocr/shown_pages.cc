#include "indexer/input/formats/ocr/shown_pages.h"

#include <algorithm>
#include <string>
#include <utility>

#include "indexer/input/formats/ocr/doubts.h"
#include "indexer/input/formats/ocr/page_drawing.h"
#include "indexer/input/formats/ocr/text_layer.h"
#include "indexer/input/streams/limits.h"

namespace nearkin {
namespace {

// A scanned page may have this much text: a page number, a name, or the scanner's stamp.
constexpr size_t kStampBytes = 60;
// Shares of a page. Three lines of text take the first. A picture past the second is taken for a
// scan whatever it seems to show, since handwriting makes no even lines.
constexpr double kLeastShare = 0.03, kScanShare = 0.7;
// Fewer odd glyphs or outlines than make half a line hide nothing.
constexpr uint32_t kLeastGlyphs = 30;
// A logo or a chart has fewer outlines than three lines of letters have.
constexpr uint32_t kOutlinesOfParagraph = 100;
constexpr double kAgreement = 0.5;  // Of ShareSeen().

// Why a page is looked at.
enum class Reason {
  kNone,
  kPictures,      // They may show text.
  kScan,          // It has next to no text of its own.
  kUnseenText,    // As a searchable scan has.
  kContradicted,  // Its fonts draw other letters than it says.
  kScrambled,     // Its text is no language, and the fonts do not tell why.
  kUnknownLetters,
};

std::string TextOf(const std::vector<PdfLine>& lines) {
  std::string text;
  for (const PdfLine& line : lines) text.append(text.empty() ? "" : " ").append(line.text);
  return text;
}

size_t TextBytes(const PdfPage& page) {
  size_t bytes = 0;
  for (const PdfLine& line : page.lines) bytes += line.text.size();
  return bytes;
}

bool IsBare(const PdfPage& page) { return TextBytes(page) <= kStampBytes; }

// As a searchable scan is.
bool IsMostlyUnpainted(const PdfPage& page) {
  return page.evidence.unpainted >= kLeastGlyphs &&
         2 * page.evidence.unpainted > page.evidence.glyphs;
}

bool IsGarbled(const PdfPage& page) { return 4 * page.evidence.unknown > page.evidence.glyphs; }

double PictureShare(const PdfPage& page) {
  double area = 0;
  for (const PdfBox& box : page.evidence.pictures) area += box.width() * box.height();
  return area / std::max(1.0F, page.width * page.height);
}

bool IsWholeScan(const PdfPage& page, Reason reason) {
  return reason == Reason::kScan && PictureShare(page) > kScanShare;
}

PdfBox AreaOfPictures(const PdfPage& page) {
  const PdfBox whole = WholePage(page);
  const std::vector<PdfBox>& pictures = page.evidence.pictures;
  if (page.evidence.outlines >= kOutlinesOfParagraph || pictures.empty()) return whole;
  PdfBox area = pictures.front();
  for (const PdfBox& box : pictures) area = area.Around(box);
  return area.Within(whole);
}

// Puts what was seen in `area` among the page's own lines.
void Insert(const Sight& sight, const PdfBox& area, PdfPage& page) {
  PdfPage seen = sight.AsPage(std::max(area.width(), area.height()));
  if (seen.lines.empty()) return;
  for (PdfLine& line : seen.lines) {
    const auto [left, top, right, bottom] = line.box;
    line.box = {left + area.left, top + area.top, right + area.left, bottom + area.top};
  }
  const auto below = std::ranges::find_if(page.lines, [&](const PdfLine& line) {
    return line.box.top > seen.lines.front().box.top && line.box.left < area.right &&
           line.box.right > area.left;
  });
  page.lines.insert(below, seen.lines.begin(), seen.lines.end());
  if ((seen.width > seen.height) != (page.width > page.height) &&
      page.lines.size() == seen.lines.size()) {
    page.width = area.left + seen.width;
    page.height = area.top + seen.height;
  }
}

// Hidden text is no part of what is seen, and must still be told of.
void Replace(const Sight& sight, PdfPage& page) {
  std::vector<PdfLine::Hidden> hidden;
  for (PdfLine& line : std::exchange(page.lines, {})) {
    for (PdfLine::Hidden& one : line.hidden) hidden.push_back({0, one.text + " ", one.visibility});
  }
  Insert(sight, WholePage(page), page);
  if (!hidden.empty()) page.lines.push_back({.hidden = std::move(hidden)});
}

class PageJudge {
 public:
  PageJudge(std::vector<PdfPage>& pages, TextBuilder& out)
      : pages_(pages), out_(out), doubts_("page", pages.size()) {
    size_t bytes = 0;
    for (const PdfPage& page : pages) bytes += TextBytes(page);
    mostly_bare_ = 2 * std::ranges::count_if(pages, IsBare) > std::ssize(pages);
    everywhere_ = out.pictures().MatterBeside(bytes);
  }

  Reason ReasonFor(const PdfPage& page) {
    const PdfEvidence& evidence = page.evidence;
    const double share = PictureShare(page);
    const bool shapes = evidence.outlines >= (mostly_bare_ ? kLeastGlyphs : kOutlinesOfParagraph);
    if (evidence.unpainted >= kLeastGlyphs && recognizer().Reads()) return Reason::kUnseenText;
    if (evidence.contradicted >= kLeastGlyphs && recognizer().Reads()) return Reason::kContradicted;
    if (evidence.unknown > 0) return Reason::kUnknownLetters;
    if (IsMostlyUnpainted(page)) return Reason::kNone;
    if (IsBare(page) && (share > kScanShare || shapes || (mostly_bare_ && share >= kLeastShare))) {
      return Reason::kScan;
    }
    if (recognizer().wanted() && LooksScrambled(TextOf(page.lines)) && recognizer().Reads()) {
      return Reason::kScrambled;
    }
    const bool stamped_scan = share > kScanShare && TextBytes(page) <= 5 * kStampBytes;
    const bool matter = everywhere_ || IsBare(page) || stamped_scan;
    return matter && (share >= kLeastShare || shapes) ? Reason::kPictures : Reason::kNone;
  }

  // Whether drawing the page can tell anything.
  bool NeedsDrawing(const PdfPage& page, Reason reason) {
    if (reason == Reason::kNone || reason == Reason::kPictures) return reason == Reason::kPictures;
    return recognizer().Reads() ||
           (reason == Reason::kScan && (PictureShare(page) <= kScanShare || !mostly_bare_));
  }

  // `sight` is null if the page was not drawn.
  void Judge(size_t index, Reason reason, const Sight* sight) {
    PdfPage& page = pages_[index];
    if (IsMostlyUnpainted(page)) {
      for (PdfLine& line : page.lines) line.recognized = true;  // By a scanner.
    }
    // A cover or a plate, among pages that have their own text.
    if (reason == Reason::kScan && !mostly_bare_ && sight->scene && !sight->running_text) {
      page.pictured_lines = 0;
      return;
    }
    const bool no_text = sight == nullptr || (reason == Reason::kPictures &&
                                              sight->lines_of_text == 0 && !sight->running_text);
    if (no_text || !recognizer().Reads()) return JudgeUnread(index, reason, sight);
    if (sight->unread_strokes) page.pictured_lines = 0;
    if (reason == Reason::kPictures || reason == Reason::kScan) {
      if (reason == Reason::kPictures) {
        page.pictured_lines = sight->running_text ? 0 : sight->lines_of_text;
      }
      if (sight->running_text || (reason == Reason::kScan && mostly_bare_)) {
        Insert(*sight, reason == Reason::kScan ? WholePage(page) : AreaOfPictures(page), page);
      }
      return doubts_.Add(index, IsWholeScan(page, reason) ? sight->DoubtAsPage() : sight->doubt);
    }
    JudgeLayer(index, reason, *sight);
  }

  void Doubt(size_t index, std::string_view doubt) { doubts_.Add(index, doubt); }

  void TellLosses() {
    const std::string_view remedy = recognizer().Remedy();
    const auto has_text = [&](const PdfPage& page) {
      return !page.lines.empty() && std::ranges::count(scanned_, &page - pages_.data() + 1) == 0;
    };
    if (!scanned_.empty() && std::ranges::none_of(pages_, has_text)) {
      for (PdfPage& page : pages_) page.lines.clear();
      out_.Lose(BadInput("no text found on {} page{}; it looks like a scan. {}", pages_.size(),
                         pages_.size() == 1 ? "" : "s", remedy));
    } else if (!scanned_.empty()) {
      out_.Lose(BadInput("no text found on {} of {}; that part looks like a scan. {}",
                         ListOf("page", scanned_), pages_.size(), remedy));
    }
    if (!unknown_.empty()) {
      out_.Lose(BadInput("the fonts on {} do not say which letters they show. {}",
                         ListOf("page", unknown_), remedy));
    }
    if (pictured_lines_ > 0) out_.Lose(UnreadPictures(pictured_lines_, remedy));
    out_.Lose(doubts_.Loss());
  }

 private:
  Recognizer& recognizer() { return out_.pictures().recognizer(); }

  void JudgeUnread(size_t index, Reason reason, const Sight* sight) {
    PdfPage& page = pages_[index];
    if (reason == Reason::kUnknownLetters) {
      unknown_.push_back(index + 1);
      if (IsGarbled(page)) page.lines.clear();
    }
    if (reason != Reason::kPictures && reason != Reason::kScan) return;
    if (sight != nullptr && !IsWholeScan(page, reason)) {
      doubts_.Add(index, sight->doubt);
      page.pictured_lines = sight->lines_of_text;
    }
    if (IsBare(page) && page.pictured_lines != 0) {
      scanned_.push_back(index + 1);
    } else {
      pictured_lines_ += page.pictured_lines.value_or(0);
    }
  }

  // Only a reading without doubt can accuse, or outweigh the page's own text.
  void JudgeLayer(size_t index, Reason reason, const Sight& sight) {
    PdfPage& page = pages_[index];
    const std::string layer = TextOf(page.lines);
    const std::string seen = TextOf(sight.AsPage(std::max(page.width, page.height)).lines);
    const bool agrees = ShareSeen(layer, seen) >= kAgreement;
    const bool shows_more = ShowsMore(layer, seen);
    const bool known = page.evidence.unknown == 0 ||
                       (!IsGarbled(page) && !seen.empty() && MendUnknownLetters(page.lines, seen));
    const bool sound = known && agrees && !shows_more;
    if (!sight.doubt.empty()) {
      if (IsGarbled(page)) Replace(sight, page);
      if (!sound || reason == Reason::kUnseenText) doubts_.Add(index, sight.doubt);
      return;
    }
    if (reason == Reason::kUnknownLetters && !known && !IsGarbled(page) && !shows_more) {
      return doubts_.Add(index,
                         "the fonts do not say which letters some signs are, and OCR cannot tell. "
                         "Ask for the original.");
    }
    const bool false_layer =
        reason != Reason::kUnknownLetters && JudgeClaim(index, reason, layer, seen);
    // The letters of a font that contradicts its file have been read from the font already.
    if (!sound || IsMostlyUnpainted(page) || (false_layer && reason != Reason::kContradicted)) {
      Replace(sight, page);
    }
  }

  // Gives whether the file claims text that the page does not show. That is a disguise only if the
  // page shows other text in its place: a tablet's layer may hold handwriting, which Tesseract
  // passes over, and a slide that builds up lays pictures over its earlier text.
  bool JudgeClaim(size_t index, Reason reason, std::string_view layer, std::string_view seen) {
    PdfPage& page = pages_[index];
    const bool unseen = reason == Reason::kUnseenText;
    const std::string_view claimed =
        reason == Reason::kContradicted ? page.evidence.claimed : layer;
    if (!IsFalseLayer(claimed, seen, unseen ? LayerKind::kUnseen : LayerKind::kFont)) return false;
    const bool slide = unseen && page.width > page.height && PictureShare(page) <= kScanShare;
    if (ShowsMore(claimed, seen) && !slide) {
      page.false_layer = claimed;
    } else {
      doubts_.Add(index,
                  "the file has text that OCR does not find on the page, which was left out. It "
                  "may be handwritten or covered, so look at the page.");
    }
    return true;
  }

  std::vector<PdfPage>& pages_;
  TextBuilder& out_;
  Doubts doubts_;
  bool mostly_bare_ = false;
  bool everywhere_ = false;                // Whether the pictures on pages of text are looked at.
  std::vector<size_t> scanned_, unknown_;  // The numbers of pages that were not read.
  uint32_t pictured_lines_ = 0;            // Not read, on other pages.
};

}  // namespace

absl::Status ReadShownPages(const Converter& pdf, std::string_view bytes,
                            std::vector<PdfPage>& pages, TextBuilder& out) {
  // OCR must not read again what is known, running heads included.
  std::vector<std::vector<PdfBox>> known(pages.size());
  for (size_t i = 0; i < pages.size(); ++i) {
    for (const PdfLine& line : pages[i].lines) known[i].push_back(line.box);
  }
  RemoveRunningHeads(pages);
  PageJudge judge(pages, out);
  std::vector<std::pair<size_t, Reason>> drawn;
  std::vector<PictureRequest> requests;
  std::string digest;
  for (size_t i = 0; i < pages.size(); ++i) {
    const Reason reason = judge.ReasonFor(pages[i]);
    if (!judge.NeedsDrawing(pages[i], reason)) {
      judge.Judge(i, reason, nullptr);
    } else if (requests.size() == kMaxOcrPages) {
      if (reason != Reason::kPictures) judge.Doubt(i, PastOcrLimit());
    } else {
      const bool pictures = reason == Reason::kPictures;
      PagePart part = {i, pictures ? AreaOfPictures(pages[i]) : WholePage(pages[i])};
      if (pictures || reason == Reason::kScan) part.erased = std::move(known[i]);
      if (digest.empty()) digest = Digest(bytes);
      requests.push_back(RequestOfPage(pdf, digest, pages[i], std::move(part),
                                       pictures ? PictureKind::kIllustration : PictureKind::kPage));
      drawn.emplace_back(i, reason);
    }
  }
  NK_ASSIGN_OR_RETURN(const std::vector<Sight> sights, out.pictures().recognizer().See(requests));
  for (size_t i = 0; i < drawn.size(); ++i) {
    judge.Judge(drawn[i].first, drawn[i].second, &sights[i]);
  }
  if (std::ranges::any_of(sights, &Sight::running_text)) RemoveRunningHeads(pages);
  judge.TellLosses();
  return absl::OkStatus();
}

}  // namespace nearkin
