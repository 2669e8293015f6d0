#include "indexer/input/formats/ocr/recognizer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <future>
#include <memory>
#include <utility>

#include "core/base/hash.h"
#include "indexer/input/formats/ocr/languages.h"
#include "indexer/input/formats/ocr/tesseract.h"

namespace nearkin {
namespace {

// A line or two of text make no paragraph, but their picture has this shape.
bool IsStrip(const Sight& sight) {
  constexpr float kLeastWidth = 400, kLeastRatio = 8, kLeastHeight = 10;
  return sight.width >= kLeastWidth && sight.height >= kLeastHeight &&
         sight.width >= kLeastRatio * sight.height;
}

}  // namespace

std::string Digest(std::string_view bytes) {
  return fmt::format("{:016x}{:016x}", HashBytes(bytes, 1), HashBytes(bytes, 2));
}

PictureRequest PictureRequest::OfFile(std::string_view bytes, PictureKind kind) {
  return {kind, Digest(bytes), [bytes](bool, const Cancelled&) { return std::string(bytes); }};
}

Recognizer::Recognizer(const InputOptions& options, int threads, Cancelled cancelled,
                       Observer* observer)
    : wanted_(options.ocr),
      cancelled_(std::move(cancelled)),
      observer_(observer),
      languages_{.chosen = LanguageCodes(options.ocr_languages)},
      free_lanes_(threads) {}

bool Recognizer::Reads() {
  // Most jobs meet no picture, and should start no program.
  if (wanted_) std::call_once(listed_, [&] { languages_.installed = InstalledLanguages(); });
  return !languages_.installed.empty();
}

std::string_view Recognizer::Remedy() const {
  return wanted_
             ? "Run OCR on it, by installing the package tesseract-ocr, or ask for the original."
             : "Run OCR on it, with `ocr`, or ask for the original.";
}

absl::StatusOr<Sight> Recognizer::Look(const PictureRequest& request) {
  const std::string key = Digest(fmt::format("look {} {}", request.identity, request.frame));
  return cache_.FindOrMake(key, [&]() -> absl::StatusOr<Sight> {
    NK_ASSIGN_OR_RETURN(const std::string rough, request.draw(false, cancelled_));
    return LookAtPicture(rough, request.frame, cancelled_);
  });
}

absl::StatusOr<Sight> Recognizer::Read(const PictureRequest& request) {
  const auto key = [&](std::string_view identity) {
    return Digest(fmt::format("read {} {} {} {};{}", identity, request.frame,
                              static_cast<int>(request.kind), fmt::join(languages_.chosen, "+"),
                              fmt::join(languages_.installed, "+")));
  };
  return cache_.FindOrMake(key(request.identity), [&]() -> absl::StatusOr<Sight> {
    NK_ASSIGN_OR_RETURN(const std::string sharp, request.draw(true, cancelled_));
    const auto read = [&] {
      return ReadPicture(sharp, request.frame, request.kind, languages_, cancelled_);
    };
    // Different PDFs may draw the same page.
    const std::string drawn = Digest(sharp);
    return drawn == request.identity ? read() : cache_.FindOrMake(key(drawn), read);
  });
}

absl::StatusOr<Sight> Recognizer::SeeOne(const PictureRequest& request) {
  if (request.kind == PictureKind::kIllustration || !Reads()) {
    NK_ASSIGN_OR_RETURN(Sight sight, Look(request));
    if ((sight.lines_of_text == 0 && !IsStrip(sight)) || !Reads()) return sight;
  }
  return Read(request);
}

void Recognizer::TakeLane() {
  std::unique_lock lock(mutex_);
  freed_.wait(lock, [&] { return free_lanes_ > 0; });
  --free_lanes_;
}

void Recognizer::FreeLane() {
  const std::lock_guard lock(mutex_);
  ++free_lanes_;
  freed_.notify_one();
}

void Recognizer::Report(uint64_t done, uint64_t met) {
  if (observer_ == nullptr || !wanted_) return;
  const std::lock_guard lock(mutex_);
  observer_->Recognized(done_ += done, met_ += met);
}

absl::StatusOr<std::vector<Sight>> Recognizer::See(std::span<const PictureRequest> requests) {
  std::vector<Sight> sights(requests.size());
  if (requests.empty()) return sights;
  Report(0, requests.size());
  // These threads only wait for children. A thread of Workers could not: while it waited it would
  // take up another document, which might wait for the memory that this one holds.
  std::vector<std::future<void>> running;
  for (size_t i = 0; i < requests.size(); ++i) {
    if (cancelled_ && !cancelled_().ok()) break;
    TakeLane();
    std::erase_if(running, [](const std::future<void>& one) {
      return one.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    });
    running.push_back(std::async(std::launch::async, [&, i] {
      absl::StatusOr<Sight> sight = SeeOne(requests[i]);
      sights[i] =
          sight.ok() ? *std::move(sight) : Sight{.doubt = std::string(Message(sight.status()))};
      FreeLane();
      Report(1, 0);
    }));
  }
  running.clear();
  if (cancelled_) NK_RETURN_IF_ERROR(cancelled_());
  return sights;
}

InputOptions WithRecognizer(InputOptions options, const Workers& workers, Observer& observer) {
  options.ocr |= !options.ocr_languages.empty();
  if ((options.ocr || options.look_at_pictures) && !options.recognizer) {
    options.recognizer = std::make_shared<Recognizer>(
        options, workers.threads(), [&workers] { return workers.CheckInterrupt(); }, &observer);
  }
  return options;
}

void DetachRecognizer(InputOptions& options, int threads) {
  if (options.recognizer) options.recognizer = std::make_shared<Recognizer>(options, threads);
}

}  // namespace nearkin
