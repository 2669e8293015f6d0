#include "indexer/input/formats/ocr/picture_reader.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "core/platform/companion.h"
#include "indexer/input/formats/ocr/languages.h"
#include "indexer/input/formats/ocr/reading.h"
#include "indexer/input/streams/encoding.h"

namespace nearkin {
namespace {

using Codes = std::vector<std::string>;

bool Has(const Codes& codes, std::string_view code) { return std::ranges::count(codes, code) > 0; }

struct Decoded {
  Sight sight;
  uint32_t marks = 0;
  GreyPicture cleaned;
};

absl::StatusOr<Converter::Output> RunCompanion(std::vector<std::string> command,
                                               std::string_view file, const Cancelled& cancelled) {
  NK_ASSIGN_OR_RETURN(command[0], FindCompanion(command[0]));
  NK_ASSIGN_OR_RETURN(const Converter converter, Converter::For(file, "nearkin"));
  command.push_back(Converter::InputPath());
  return converter.RunForOcr(command, cancelled);
}

Decoded Refused(const std::string& cause) {
  return {{.damaged = cause.find("damaged") != cause.npos, .doubt = cause}};
}

// companions/picture/main.cc says what it prints.
absl::StatusOr<Decoded> DecodePicture(const std::string& task, std::string_view file,
                                      uint32_t frame, const Cancelled& cancelled) {
  Converter::Output converted;
  if (file.substr(0, 8).ends_with("ftyp")) {
    NK_ASSIGN_OR_RETURN(converted, RunCompanion({"nearkin-heif"}, file, cancelled));
    if (converted.text.empty()) {
      return BadInput("a HEIC or AVIF image needs libheif. Install the package libheif1.");
    }
    if (!converted.succeeded) return Refused(converted.text);
    file = converted.text;
  }
  NK_ASSIGN_OR_RETURN(
      const Converter::Output output,
      RunCompanion({"nearkin-picture", task, std::to_string(frame)}, file, cancelled));
  const std::string head = output.text.substr(0, output.text.find('\n'));
  Decoded decoded;
  Sight& sight = decoded.sight;
  if (head.empty()) return BadInput("nearkin-picture does not run. Install nearkin again.");
  int scene = 0;
  if (std::sscanf(head.c_str(), "%u %f %f %u %u %d", &sight.frames, &sight.width, &sight.height,
                  &sight.lines_of_text, &decoded.marks, &scene) != 6) {
    return Refused(head);
  }
  sight.scene = scene != 0;
  decoded.cleaned =
      DecodePnm(std::string_view(output.text).substr(std::min(head.size() + 1, output.text.size())))
          .value_or(GreyPicture());
  return decoded;
}

// The rows, as many as a few lines take, that have the most ink.
GreyPicture DarkestBand(const GreyPicture& picture) {
  constexpr size_t kRows = 300;
  const size_t size = std::min(kRows, picture.height) * picture.width;
  std::string_view darkest;
  ptrdiff_t most = -1;
  for (size_t at = 0; at + size <= picture.pixels.size(); at += kRows / 3 * picture.width) {
    const std::string_view band = std::string_view(picture.pixels).substr(at, size);
    const ptrdiff_t ink = std::ranges::count_if(band, [](uint8_t pixel) { return pixel < 128; });
    if (ink > most) darkest = band;
    most = std::max(most, ink);
  }
  return {picture.width, size / picture.width, std::string(darkest)};
}

class Attempts {
 public:
  Attempts(Decoded decoded, PictureKind kind, const OcrLanguages& languages,
           const Cancelled& cancelled)
      : decoded_(std::move(decoded)), kind_(kind), languages_(languages), cancelled_(cancelled) {
    const Codes& installed = languages.installed;
    codes_ = languages.chosen;
    if (codes_.empty()) codes_ = {Has(installed, "eng") ? "eng" : installed.front()};
  }

  absl::StatusOr<Sight> Run() && {
    NK_ASSIGN_OR_RETURN(best_, Read(decoded_.cleaned, codes_, false));
    if (IsPoor()) NK_RETURN_IF_ERROR(TryOrientationAndScript());
    if (IsPoor() && unread_language_ == nullptr) NK_RETURN_IF_ERROR(TryOtherScripts());
    NK_RETURN_IF_ERROR(TryLanguageOfWords());
    if (unread_language_ == nullptr && (IsPoor() || SuitsOneBlock())) {
      NK_RETURN_IF_ERROR(Try(codes_, 0, true).status());
    }
    if (unread_language_ == nullptr && !IsPoor()) NK_RETURN_IF_ERROR(ReadLoneLines());
    Sight& sight = decoded_.sight;
    sight.width = decoded_.cleaned.width;
    sight.height = decoded_.cleaned.height;
    sight.running_text = best_.running_lines() > 0;
    sight.unread_ink = best_.unread_ink();
    sight.unread_strokes = best_.LeavesStrokes(std::move(decoded_.cleaned));
    sight.words = best_.Words(kind_ == PictureKind::kIllustration);
    sight.doubt = Doubt();
    return std::move(sight);
  }

 private:
  absl::StatusOr<Reading> Read(const GreyPicture& picture, const Codes& codes, bool one_block) {
    NK_ASSIGN_OR_RETURN(auto lines, RecognizeLines(picture, codes, one_block, cancelled_));
    return Reading(std::move(lines), picture, decoded_.marks);
  }

  // Gives whether the attempt was better, and is now the best.
  absl::StatusOr<bool> Try(Codes codes, int turns, bool one_block = false) {
    // One block runs across columns, so it has to gain more than chance gives.
    constexpr double kGainOfOneBlock = 1.1;
    // In the wrong script, a page reads as badly one way up as the other.
    constexpr double kLeastShareToTurn = 0.3;
    GreyPicture picture = decoded_.cleaned.Turned(turns);
    NK_ASSIGN_OR_RETURN(Reading reading, Read(picture, codes, one_block));
    const double gain = one_block && !SuitsOneBlock() ? kGainOfOneBlock : 1;
    if (reading.sure() <= best_.sure() * gain) return false;
    if (turns != 0 && reading.share_sure() < kLeastShareToTurn) return false;
    best_ = std::move(reading);
    codes_ = std::move(codes);
    decoded_.cleaned = std::move(picture);
    return true;
  }

  // Tesseract takes some lines for a drawing. In Korean it does so with single lines and syllables,
  // and leaves no sign of it.
  bool SuitsOneBlock() const { return Has(codes_, "kor") && !best_.has_columns(); }

  // A chart or a photograph has no text to be read poorly.
  bool IsPoor() const {
    if (best_.missed_lines()) return true;
    if (kind_ == PictureKind::kPage && best_.missed_marks()) return true;
    return best_.many_errors() && (decoded_.sight.lines_of_text > 0 || best_.running_lines() > 0);
  }

  // Tesseract's search for columns passes over single lines, or cuts them up.
  absl::Status ReadLoneLines() {
    const std::optional<GreyPicture> lone = best_.LoneLines();
    if (!lone) return absl::OkStatus();
    NK_ASSIGN_OR_RETURN(auto lines, RecognizeLines(*lone, codes_, true, cancelled_));
    best_.Insert(std::move(lines));
    lost_lines_ = best_.LoneLines().has_value();
    return absl::OkStatus();
  }

  bool MayUse(const Language& language) const {
    return Has(languages_.chosen.empty() ? languages_.installed : languages_.chosen, language.code);
  }

  absl::Status TryOrientationAndScript() {
    NK_ASSIGN_OR_RETURN(Orientation found, FindOrientation(decoded_.cleaned, cancelled_));
    if (found.script.empty()) return Try(codes_, 2).status();
    const std::vector<const Language*> written = LanguagesOfScript(found.script);
    const auto in_use = [&](const Language* language) { return Has(codes_, language->code); };
    const auto usable = std::ranges::find_if(written, [&](auto* one) { return MayUse(*one); });
    const bool other_script = !written.empty() && std::ranges::none_of(written, in_use);
    if (other_script && usable != written.end()) {
      NK_ASSIGN_OR_RETURN(const bool better,
                          Try({std::string((*usable)->code)}, found.quarter_turns));
      if (better) return absl::OkStatus();
    }
    if (found.quarter_turns != 0) NK_RETURN_IF_ERROR(Try(codes_, found.quarter_turns).status());
    if (other_script && usable == written.end() && IsPoor()) unread_language_ = written.front();
    return absl::OkStatus();
  }

  // Tesseract often mistakes the script, so each other one that is installed gets a few lines.
  absl::Status TryOtherScripts() {
    constexpr double kLeastShareOfRightScript = 0.6;
    if (!languages_.chosen.empty() || decoded_.sight.lines_of_text == 0 ||
        best_.share_sure() >= kLeastShareOfRightScript) {
      return absl::OkStatus();
    }
    const GreyPicture sample = DarkestBand(decoded_.cleaned);
    Codes found;
    double most = kLeastShareOfRightScript;
    for (const std::string& code : OneForEachScript(languages_.installed)) {
      if (Has(codes_, code)) continue;
      NK_ASSIGN_OR_RETURN(const Reading reading, Read(sample, {code}, true));
      if (reading.share_sure() > most) found = {code};
      most = std::max(most, reading.share_sure());
    }
    return found.empty() ? absl::OkStatus() : Try(found, 0).status();
  }

  // English data reads German with confidence, and without its umlauts.
  absl::Status TryLanguageOfWords() {
    const std::string text = best_.Text();
    const Language* language = GuessLanguage(text, codes_);
    if (language == nullptr || Has(codes_, language->code)) return absl::OkStatus();
    if (languages_.chosen.empty()) language = GuessLanguage(text, languages_.installed);
    unread_language_ = MayUse(*language) ? nullptr : language;
    if (unread_language_ != nullptr || Has(codes_, language->code)) return absl::OkStatus();
    codes_ = {std::string(language->code)};
    NK_ASSIGN_OR_RETURN(best_, Read(decoded_.cleaned, codes_, false));
    return absl::OkStatus();
  }

  std::string Doubt() const {
    if (unread_language_ != nullptr) {
      const auto& [code, brief, name, script, words] = *unread_language_;
      if (Has(languages_.installed, code)) {
        return fmt::format(
            "the text seems to be in {}, which was not chosen. Add `ocr_language={}`.", name, code);
      }
      return fmt::format(
          "the text seems to be in {}, which OCR lacks. Install the package {}{}.", name,
          LanguagePackage(code),
          languages_.chosen.empty() ? "" : fmt::format(", and add `ocr_language={}`", code));
    }
    if (lost_lines_) {
      return "OCR could not read some lines. Look at them, or ask for the original.";
    }
    if (!IsPoor()) {
      if (!Has(codes_, "kor") || !best_.has_columns()) return "";
      return "OCR drops lines of Korean in columns, and leaves no sign. Ask for the original.";
    }
    std::vector<std::string_view> names;
    for (const std::string& code : codes_) names.push_back(LanguageName(code));
    return fmt::format(
        "OCR read the text poorly. Ask for the original or a sharper scan; handwriting cannot be "
        "read. If it is not all in {}, name its languages with `ocr_language`.",
        fmt::join(names, " and "));
  }

  Decoded decoded_;
  const PictureKind kind_;
  const OcrLanguages& languages_;
  const Cancelled& cancelled_;
  Reading best_;
  Codes codes_;  // Those of the best attempt.
  const Language* unread_language_ = nullptr;
  bool lost_lines_ = false;
};

}  // namespace

absl::StatusOr<Sight> LookAtPicture(std::string_view file, uint32_t frame,
                                    const Cancelled& cancelled) {
  NK_ASSIGN_OR_RETURN(Decoded decoded, DecodePicture("look", file, frame, cancelled));
  return std::move(decoded.sight);
}

absl::StatusOr<std::string> CropPicture(std::string_view file, Crop crop,
                                        const Cancelled& cancelled) {
  const std::string task = fmt::format("crop {} {} {} {} {}", crop.left, crop.top, crop.right,
                                       crop.bottom, crop.in_points ? "points" : "shares");
  NK_ASSIGN_OR_RETURN(const Decoded decoded, DecodePicture(task, file, 0, cancelled));
  return decoded.cleaned.pixels.empty() ? std::string(file) : EncodePgm(decoded.cleaned);
}

absl::StatusOr<Sight> ReadPicture(std::string_view file, uint32_t frame, PictureKind kind,
                                  const OcrLanguages& languages, const Cancelled& cancelled) {
  for (const std::string& code : languages.chosen) {
    if (Has(languages.installed, code)) continue;
    return BadInput(
        "OCR lacks the language \"{}\" of `ocr_language`; it has {}. Install the package {}.",
        EscapeName(code), fmt::join(languages.installed, ", "), EscapeName(LanguagePackage(code)));
  }
  NK_ASSIGN_OR_RETURN(Decoded decoded, DecodePicture("clean", file, frame, cancelled));
  if (decoded.cleaned.pixels.empty()) return std::move(decoded.sight);
  return Attempts(std::move(decoded), kind, languages, cancelled).Run();
}

}  // namespace nearkin
