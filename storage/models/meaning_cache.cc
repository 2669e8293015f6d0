#include "storage/models/meaning_cache.h"

#include <absl/strings/escaping.h>
#include <nettle/chacha-poly1305.h>

#include <algorithm>
#include <filesystem>
#include <tuple>

#include "core/embed/models.h"
#include "storage/files/file.h"
#include "storage/models/sha256.h"

namespace nearkin {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

constexpr size_t kNameBytes = 16;
constexpr size_t kNonceBytes = CHACHA_POLY1305_NONCE_SIZE;
constexpr size_t kDigestBytes = CHACHA_POLY1305_DIGEST_SIZE;
// Texts are encoded and kept so many at a time, so that an interrupted run loses little.
constexpr size_t kTextsAtOnce = 512;

std::string KeyFor(const Encoder& encoder, std::string_view text) {
  return Sha256OfParts({"key\0"sv, encoder.fingerprint(), text});
}

// Encrypts or decrypts `bytes` in place, and gives their digest.
std::string Cipher(decltype(chacha_poly1305_encrypt) direction, std::string_view key,
                   std::string_view nonce, std::string& bytes) {
  chacha_poly1305_ctx context;
  chacha_poly1305_set_key(&context, reinterpret_cast<const uint8_t*>(key.data()));
  chacha_poly1305_set_nonce(&context, reinterpret_cast<const uint8_t*>(nonce.data()));
  auto* data = reinterpret_cast<uint8_t*>(bytes.data());
  direction(&context, bytes.size(), data, data);
  std::string digest(kDigestBytes, '\0');
  chacha_poly1305_digest(&context, digest.size(), reinterpret_cast<uint8_t*>(digest.data()));
  return digest;
}

bool IsEntry(std::string_view name) {
  return name.find_first_not_of("0123456789abcdef") >= 2 * kNameBytes &&
         name.size() >= 2 * kNameBytes;
}

}  // namespace

MeaningCache MeaningCache::OfUser() {
  const std::string folder = UserFolder("XDG_CACHE_HOME", ".cache");
  return MeaningCache(folder.empty() ? "" : folder + "/meaning");
}

std::string MeaningCache::PathOf(std::string_view text) const {
  return folder_ + "/" +
         absl::BytesToHexString(Sha256OfParts({"name\0"sv, text}).substr(0, kNameBytes));
}

std::optional<TextMeaning> MeaningCache::Find(const Encoder& encoder, std::string_view text) const {
  if (folder_.empty()) return std::nullopt;
  const std::string path = PathOf(text), entry = ReadFile(path).value_or("");
  if (entry.size() < kNonceBytes + kDigestBytes) return std::nullopt;
  std::string bytes = entry.substr(kNonceBytes + kDigestBytes);
  if (Cipher(chacha_poly1305_decrypt, KeyFor(encoder, text), entry, bytes) !=
      entry.substr(kNonceBytes, kDigestBytes))
    return std::nullopt;
  std::error_code ignored;
  fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
  return TextMeaning::Decode(bytes, encoder.dimensions(), text.size());
}

absl::Status MeaningCache::Keep(const Encoder& encoder, std::string_view text,
                                const TextMeaning& meaning) const {
  if (folder_.empty()) return absl::OkStatus();
  std::string bytes = meaning.Encode();
  // Another version of ICU may find other sentences in the text, and so needs another nonce.
  const std::string key = KeyFor(encoder, text);
  const std::string nonce = Sha256OfParts({key, bytes}).substr(0, kNonceBytes);
  const std::string digest = Cipher(chacha_poly1305_encrypt, key, nonce, bytes);
  NK_RETURN_IF_ERROR(MakeFolder(folder_, 0700));
  NK_ASSIGN_OR_RETURN(AtomicFile file, AtomicFile::Create(PathOf(text), 0600));
  NK_RETURN_IF_ERROR(file.file().Write(nonce + digest + bytes));
  return file.Commit(/*durable=*/false);
}

void MeaningCache::Prune() const {
  std::vector<std::tuple<fs::file_time_type, uint64_t, fs::path>> entries;
  std::error_code error, ignored;
  for (fs::directory_iterator at(folder_, error), end; !error && at != end; at.increment(error)) {
    const std::string name = at->path().filename();
    if (!IsEntry(name) && name.find(AtomicFile::kUnfinished) == std::string::npos) continue;
    const uint64_t size = at->file_size(ignored);
    if (!ignored) entries.emplace_back(at->last_write_time(ignored), size, at->path());
  }
  std::ranges::sort(entries, std::greater());
  constexpr uint64_t kDiskBlock = 4096;
  uint64_t total = 0;
  for (const auto& [used, size, path] : entries) {
    total += std::max(size, kDiskBlock);
    if (total > most_bytes_) fs::remove(path, ignored);
  }
}

absl::StatusOr<std::vector<TextMeaning>> MeaningCache::Read(const Encoder& encoder,
                                                            std::span<const std::string_view> texts,
                                                            Workers& workers,
                                                            Observer& observer) const {
  std::vector<TextMeaning> meanings(texts.size());
  NK_RETURN_IF_ERROR(workers.ForEach(texts.size(), [&](size_t i, int) {
    meanings[i] = Find(encoder, texts[i]).value_or(TextMeaning());
    return absl::OkStatus();
  }));
  std::vector<size_t> places;
  std::vector<std::string_view> unread;
  uint64_t bytes = 0;
  for (size_t i = 0; i < texts.size(); ++i) {
    if (meanings[i].dimensions() > 0) continue;
    places.push_back(i);
    bytes += unread.emplace_back(texts[i]).size();
  }
  if (unread.empty()) return meanings;

  observer.Begin("encoding", bytes, Observer::Unit::kBytes);
  absl::Status keeping;
  for (size_t first = 0; first < unread.size(); first += kTextsAtOnce) {
    const auto some =
        std::span(unread).subspan(first, std::min(kTextsAtOnce, unread.size() - first));
    NK_ASSIGN_OR_RETURN(std::vector<TextMeaning> read, encoder.Read(some, workers, observer));
    for (size_t i = 0; i < some.size(); ++i) {
      if (keeping.ok()) keeping = Keep(encoder, some[i], read[i]);
      meanings[places[first + i]] = std::move(read[i]);
    }
  }
  if (!keeping.ok())
    observer.Note(fmt::format("The next run must encode these texts again. {}", Message(keeping)));
  Prune();
  return meanings;
}

absl::Status MeaningCache::Erase(std::string_view text) const {
  return folder_.empty() ? absl::OkStatus() : RemoveAll(PathOf(text));
}

}  // namespace nearkin
