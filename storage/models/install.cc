#include "storage/models/install.h"

#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>
#include <dlfcn.h>
#include <fcntl.h>

#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <thread>
#include <vector>

#include "core/embed/default_model.h"
#include "core/platform/companion.h"
#include "core/platform/mapped_file.h"
#include "storage/files/file.h"
#include "storage/models/download.h"
#include "storage/models/sha256.h"

namespace nearkin {
namespace {

namespace fs = std::filesystem;
using Listed = DefaultModel::File;
using Outcome = Download::Outcome;

// Attempts in a row that bring nothing new.
constexpr int kMostVainAttempts = 3;
constexpr std::chrono::milliseconds kFirstPause(250);

absl::StatusOr<bool> Matches(const std::string& path, const Listed& listed) {
  if (!Exists(path)) return false;
  NK_ASSIGN_OR_RETURN(const MappedFile file, MappedFile::Open(path));
  return file.bytes().size() == listed.size &&
         absl::BytesToHexString(Sha256OfParts({file.bytes()})) == listed.sha256;
}

std::string UrlOf(const Listed& listed) {
  const char* mirror = std::getenv("HF_ENDPOINT");
  std::string_view hub = mirror != nullptr && *mirror != '\0' ? mirror : "https://huggingface.co";
  while (hub.ends_with('/')) hub.remove_suffix(1);
  return fmt::format("{}/{}/{}/resolve/{}/{}", hub, DefaultModel::kPublisher, DefaultModel::kName,
                     DefaultModel::kRevision, listed.name);
}

// For messages: a mirror's address may hold a password.
std::string WithoutLogin(std::string url) {
  const size_t host = url.find("://") == std::string::npos ? 0 : url.find("://") + 3;
  const size_t at = url.rfind('@', url.find('/', host));
  return at == std::string::npos || at < host ? url : url.erase(host, at + 1 - host);
}

bool IsOffline() {
  const char* value = std::getenv("HF_HUB_OFFLINE");
  bool offline = false;
  return value != nullptr && absl::SimpleAtob(value, &offline) && offline;
}

absl::Status Run(Download& download) {
  if (IsOffline()) return BadRequest("HF_HUB_OFFLINE forbids downloading the model. Unset it.");
  NK_ASSIGN_OR_RETURN(const std::string path, FindCompanion("download.so"));
  // It is never unloaded, since libraries for TLS do not survive that.
  void* module = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* function = module == nullptr ? nullptr : dlsym(module, "NearkinRunDownload");
  if (function == nullptr) return Missing("{}. Install libcurl, or nearkin again.", dlerror());
  reinterpret_cast<decltype(&NearkinRunDownload)>(function)(download);
  return absl::OkStatus();
}

class Fetcher {
 public:
  Fetcher(Workers& workers, Observer& observer) : workers_(workers), observer_(observer) {}

  uint64_t fetched() const { return fetched_; }

  // Leaves the verified file at `part`.
  absl::Status Fetch(const Listed& listed, const std::string& part) {
    shown_ = 0;
    NK_RETURN_IF_ERROR(MakeFolder(fs::path(part).parent_path()));
    // What an earlier attempt left may be what is wrong, so then it gets a second chance.
    for (int chances = Exists(part) ? 2 : 1; chances > 0; --chances) {
      NK_RETURN_IF_ERROR(Complete(listed, part));
      NK_ASSIGN_OR_RETURN(const bool right, Matches(part, listed));
      if (right) return absl::OkStatus();
      NK_RETURN_IF_ERROR(RemoveAll(part));
    }
    return BadInput(
        "{}: what came does not have the checksum of the model's file, and was thrown away. A "
        "proxy, a login page or the mirror in HF_ENDPOINT may be in the way.",
        WithoutLogin(UrlOf(listed)));
  }

 private:
  void Show(uint64_t size) {
    if (size > shown_) observer_.Advance(size - std::exchange(shown_, size));
  }

  // Adds to `part` until it is long enough, or the server says that it has ended.
  absl::Status Complete(const Listed& listed, const std::string& part) {
    NK_ASSIGN_OR_RETURN(const File file, File::Open(part, O_WRONLY | O_CREAT | O_NOFOLLOW));
    NK_ASSIGN_OR_RETURN(uint64_t size, file.Size());
    Show(std::min(size, listed.size));
    for (int vain = 0; size < listed.size;) {
      const uint64_t furthest = shown_;
      absl::Status status;
      Download download = {UrlOf(listed), size, [&](std::string_view bytes) {
                             const std::string_view wanted = bytes.substr(0, listed.size - size);
                             status = workers_.CheckInterrupt();
                             status.Update(file.WriteAt(size, wanted));
                             fetched_ += wanted.size();
                             Show(size += wanted.size());
                             return status.ok() && wanted.size() == bytes.size();
                           }};
      NK_RETURN_IF_ERROR(Run(download));
      NK_RETURN_IF_ERROR(status);
      if (download.outcome == Outcome::kDone || download.outcome == Outcome::kStopped) break;
      if (download.outcome == Outcome::kCannotResume && std::exchange(size, 0) > 0) continue;
      vain = shown_ > furthest ? 0 : vain + 1;
      if (download.outcome != Outcome::kBroken || vain == kMostVainAttempts) {
        return absl::AbortedError(fmt::format(
            "{}: cannot download: {}. Check the connection, any proxy and HF_ENDPOINT, and run the "
            "command again: it goes on where it stopped.",
            WithoutLogin(download.url), download.cause));
      }
      std::this_thread::sleep_for(kFirstPause * vain * vain);
    }
    return file.Sync();
  }

  Workers& workers_;
  Observer& observer_;
  uint64_t fetched_ = 0;
  uint64_t shown_ = 0;  // Of the present file. Progress never goes back.
};

}  // namespace

absl::StatusOr<uint64_t> InstallDefaultModel(const ModelFolder& folder, Workers& workers,
                                             Observer& observer) {
  NK_RETURN_IF_ERROR(MakeFolder(folder.path));
  NK_ASSIGN_OR_RETURN(File lock, File::Open(folder.path, O_RDONLY | O_DIRECTORY));
  NK_ASSIGN_OR_RETURN(const bool locked, lock.TryLock());
  if (!locked) return Busy("{}: the model is being installed here. Wait for that.", folder.path);

  std::vector<std::pair<Listed, std::string>> wanted;
  uint64_t total = 0;
  for (const Listed& listed : DefaultModel::kFiles) {
    const std::string path = fs::path(folder.path) / listed.name;
    NK_ASSIGN_OR_RETURN(const bool right, Matches(path, listed));
    if (right) continue;
    if (Exists(path) && !folder.is_own) {
      return BadRequest(
          "{}: this file is not {}'s, or is damaged. Remove it, or name another folder in `model`.",
          path, DefaultModel::kName);
    }
    wanted.emplace_back(listed, path);
    total += listed.size;
  }
  if (wanted.empty()) return 0;

  observer.Begin("downloading", total, Observer::Unit::kBytes);
  Fetcher fetcher(workers, observer);
  const auto part = [](const std::string& path) { return path + ".part"; };
  for (const auto& [listed, path] : wanted) NK_RETURN_IF_ERROR(fetcher.Fetch(listed, part(path)));
  for (const auto& [listed, path] : wanted) {
    NK_RETURN_IF_ERROR(Rename(part(path), path));
    NK_RETURN_IF_ERROR(SyncParent(path));
  }
  return fetcher.fetched();
}

}  // namespace nearkin
