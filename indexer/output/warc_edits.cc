#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <nettle/nettle-meta.h>

#include <algorithm>
#include <cstddef>

#include "indexer/input/records/warc_reader.h"
#include "indexer/output/format_edits.h"

namespace nearkin {
namespace {

// RFC 4648, without its padding.
std::string Base32(std::string_view bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";
  std::string digits;
  uint32_t held = 0;
  int bits = 0;
  for (const unsigned char byte : bytes) {
    held = held << 8 | byte;
    for (bits += 8; bits >= 5;) digits += kDigits[held >> (bits -= 5) & 31];
  }
  if (bits > 0) digits += kDigits[held << (5 - bits) & 31];
  return digits;
}

// The digest of `block`, made and spelled as `model` is, such as "sha1:3I42H3S6...". Nothing if its
// algorithm is not known.
std::optional<std::string> DigestLike(std::string_view model, std::string_view block) {
  const std::string_view label = model.substr(0, model.find(':') + 1);
  std::string name = absl::AsciiStrToLower(std::string(label));
  std::erase_if(name, [](char c) { return c == '-' || c == ':'; });
  const nettle_hash* hash = nettle_lookup_hash(name.c_str());
  if (hash == nullptr) return std::nullopt;
  std::vector<std::max_align_t> context(hash->context_size / sizeof(std::max_align_t) + 1);
  std::string digest(hash->digest_size, '\0');
  hash->init(context.data());
  hash->update(context.data(), block.size(), reinterpret_cast<const uint8_t*>(block.data()));
  hash->digest(context.data(), digest.size(), reinterpret_cast<uint8_t*>(digest.data()));
  const std::string_view old = model.substr(label.size());
  const size_t digits = std::min(old.find('='), old.size());
  const std::string spelled =
      digits == 2 * digest.size() ? absl::BytesToHexString(digest) : Base32(digest);
  return fmt::format("{}{}{}", label, spelled, old.substr(digits));
}

}  // namespace

std::vector<Replacement> WarcEdits(std::string_view capture, const InputOptions& options,
                                   std::span<const AddedField> added, const RecordChange& change) {
  const WarcRecord record = WarcRecord::DocumentIn(capture).value().value();
  const std::string_view head = record.headers.text;
  const std::string_view line_end = head.substr(head.size() - (head.ends_with("\r\n") ? 2 : 1));
  std::vector<Replacement> edits;
  const auto set = [&](std::string_view name, const std::optional<std::string>& value) {
    const std::string_view old = record.headers.Find(name);
    if (old.data() == nullptr) {
      edits.push_back({SpanIn(capture, line_end.substr(0, 0)),
                       fmt::format("{}: {}{}", name, *value, line_end)});
    } else if (value) {
      edits.push_back({SpanIn(capture, old), *value});
    } else {
      const uint32_t at = SpanIn(capture, old).begin;
      const size_t begin = capture.rfind('\n', at) + 1, end = capture.find('\n', at) + 1;
      edits.push_back({SpanIn(capture, capture.substr(begin, end - begin)), ""});
    }
  };
  for (size_t i = 0; i < added.size(); ++i) {
    std::string value = change.values[i];
    std::ranges::replace_if(
        value, [](char c) { return c == '\r' || c == '\n'; }, ' ');
    set(added[i].name, value);
  }
  if (!change.cuts.empty()) {
    std::string block = SpliceEncoded(record.block, ConversionEncoding(record, options),
                                      CutsWithin(change.cuts, {0, ~uint32_t{0}}));
    set("Content-Length", std::to_string(block.size()));
    for (const std::string_view name : {"WARC-Block-Digest", "WARC-Payload-Digest"}) {
      if (const std::string_view old = record.headers.Find(name); !old.empty())
        set(name, DigestLike(old, block));
    }
    edits.push_back({SpanIn(capture, record.block), std::move(block)});
  }
  return InOrder(std::move(edits));
}

}  // namespace nearkin
