#include "indexer/input/streams/names.h"

#include <absl/strings/ascii.h>

#include <algorithm>

namespace nearkin {

std::string_view BaseName(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string Extension(std::string_view path) {
  std::string name(BaseName(path));
  absl::AsciiStrToLower(&name);
  for (const std::string_view suffix : {".gz", ".gzip", ".zst", ".zstd", ".xz", ".bz2"}) {
    if (name.ends_with(suffix)) name.erase(name.size() - suffix.size());
  }
  const size_t dot = name.rfind('.');
  return dot == std::string::npos ? "" : name.substr(dot + 1);
}

bool HasArchiveExtension(std::string_view path) {
  constexpr std::string_view kExtensions[] = {"zip", "tar", "tgz", "tbz", "tbz2", "txz", "tzst"};
  return std::ranges::count(kExtensions, Extension(path)) > 0;
}

bool IsLitter(std::string_view base_name) {
  constexpr std::string_view kPrefixes[] = {"._", "~$", ".~lock.", ".unfinished-"};
  constexpr std::string_view kNames[] = {
      "__MACOSX", ".DS_Store",  "Thumbs.db",  "desktop.ini",        ".git",
      ".hg",      ".svn",       ".Trashes",   ".Spotlight-V100",    ".fseventsd",
      "Icon\r",   ".localized", "_SUCCESS",   ".ipynb_checkpoints", "$RECYCLE.BIN",
      ".gitkeep", ".gitignore", ".directory", ".gitattributes"};
  const bool hidden = base_name.starts_with('.');
  return (hidden && (base_name.ends_with(".swp") || base_name.ends_with(".crc"))) ||
         std::ranges::any_of(kPrefixes, [&](auto start) { return base_name.starts_with(start); }) ||
         std::ranges::any_of(kNames, [&](auto name) { return EqualIgnoringCase(name, base_name); });
}

bool HasWarcExtension(std::string_view path) {
  const std::string extension = Extension(path);
  return extension == "warc" || extension == "wet";
}

InputFormat RecordFormatOf(std::string_view path) {
  const std::string extension = Extension(path);
  if (extension == "csv") return InputFormat::kCsv;
  if (extension == "tsv" || extension == "tab") return InputFormat::kTsv;
  for (const char* json : {"jsonl", "ndjson", "json", "jsonlines", "ldjson"}) {
    if (extension == json) return InputFormat::kJsonl;
  }
  return InputFormat::kAuto;
}

bool EqualIgnoringCase(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, absl::ascii_tolower, absl::ascii_tolower);
}

std::string_view Trim(std::string_view text) {
  while (!text.empty() && absl::ascii_isspace(text.front())) text.remove_prefix(1);
  while (!text.empty() && absl::ascii_isspace(text.back())) text.remove_suffix(1);
  return text;
}

}  // namespace nearkin
