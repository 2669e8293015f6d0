// A job's eyes: looks at the pictures of all its documents, and reads them if OCR is on.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/observer.h"
#include "core/base/status.h"
#include "core/base/workers.h"
#include "indexer/input/formats/ocr/picture_reader.h"
#include "indexer/input/formats/ocr/sight_cache.h"
#include "indexer/input/streams/input.h"

namespace nearkin {

struct PictureRequest {
  // An image file, which must outlive the request.
  static PictureRequest OfFile(std::string_view bytes, PictureKind kind);

  PictureKind kind = PictureKind::kPage;
  std::string identity;  // The same only for the same picture.
  // Gives it as an image file; unless `sharp`, only well enough to tell whether it shows text.
  std::function<absl::StatusOr<std::string>(bool sharp, const Cancelled&)> draw;
  uint32_t frame = 0;
};

// For PictureRequest::identity.
std::string Digest(std::string_view bytes);

// Thread-safe. The work is done by child processes, as many at once as the job has threads, however
// the pictures are spread over documents.
class Recognizer {
 public:
  // By default it only looks. `observer` may be null, or must outlive every call of See().
  explicit Recognizer(const InputOptions& options = {}, int threads = 1, Cancelled cancelled = {},
                      Observer* observer = nullptr);

  bool wanted() const { return wanted_; }
  // Whether OCR is wanted and installed.
  bool Reads();
  // What to do about text that is not read because it is not.
  std::string_view Remedy() const;

  // A sight for each; what went wrong with one is its doubt. Fails only if the job is cancelled.
  absl::StatusOr<std::vector<Sight>> See(std::span<const PictureRequest> requests);

  SightCache& cache() { return cache_; }

 private:
  absl::StatusOr<Sight> Look(const PictureRequest& request);
  absl::StatusOr<Sight> Read(const PictureRequest& request);
  absl::StatusOr<Sight> SeeOne(const PictureRequest& request);
  void TakeLane();
  void FreeLane();
  void Report(uint64_t done, uint64_t met);

  const bool wanted_;
  const Cancelled cancelled_;
  Observer* const observer_;
  std::once_flag listed_;
  OcrLanguages languages_;

  SightCache cache_;
  std::mutex mutex_;  // Guards what follows.
  std::condition_variable freed_;
  int free_lanes_;
  uint64_t done_ = 0, met_ = 0;
};

// Gives `options` a recognizer, if they ask for what needs one and have none. It must not be
// used after `workers` or `observer` is gone.
InputOptions WithRecognizer(InputOptions options, const Workers& workers, Observer& observer);
// Replaces any recognizer by one that may outlive both. It reports nothing and cannot be cancelled.
void DetachRecognizer(InputOptions& options, int threads);

}  // namespace nearkin
