// The JSON of a model's folder.
#pragma once

#include <absl/functional/function_ref.h>

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/status.h"

namespace nearkin {

// A view into a JsonFile. What is absent, null or of another type reads as nothing, so a path can
// be followed to its end and checked once.
class JsonValue {
 public:
  explicit operator bool() const { return element_[0] != 0; }
  JsonValue operator[](std::string_view key) const;
  JsonValue operator[](size_t index) const;

  std::string_view Text() const;
  std::optional<double> Number() const;
  std::optional<uint64_t> Count() const;
  bool Flag(bool fallback = false) const;
  std::vector<JsonValue> Items() const;
  void ForEachMember(absl::FunctionRef<void(std::string_view, JsonValue)> visit) const;

 private:
  friend struct JsonElement;

  std::array<uintptr_t, 2> element_ = {};  // simdjson's, whose header is too heavy to include.
};

class JsonFile {
 public:
  static absl::StatusOr<JsonFile> Read(const std::string& path);
  // A missing file has no root.
  static absl::StatusOr<JsonFile> ReadIfPresent(const std::string& path);
  // `path` is for messages.
  static absl::StatusOr<JsonFile> Parse(std::string_view text, const std::string& path);

  JsonValue root() const { return root_; }
  // Of its bytes.
  uint64_t hash() const { return hash_; }

 private:
  std::shared_ptr<void> document_;
  JsonValue root_;
  uint64_t hash_ = 0;
};

// The two ways in which a model's file is refused.
absl::Status DamagedModel(std::string_view path, std::string_view cause);
absl::Status UnsupportedModel(std::string_view path, std::string_view feature);

}  // namespace nearkin
