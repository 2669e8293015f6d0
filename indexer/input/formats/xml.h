// Streams XML through expat. Names lose their prefixes, so any namespace will do.
#pragma once

#include <string_view>

#include "core/base/status.h"

namespace nearkin {

class XmlAttributes {
 public:
  explicit XmlAttributes(const char** pairs) : pairs_(pairs) {}

  // Empty if there is none.
  std::string_view operator[](std::string_view name) const;

 private:
  const char** pairs_;
};

class XmlHandler {
 public:
  virtual ~XmlHandler() = default;

  // False skips what is in the element, and its Close().
  virtual bool Open(std::string_view name, const XmlAttributes& attributes) = 0;
  virtual void Close(std::string_view) {}
  virtual void Text(std::string_view) {}
};

absl::Status ParseXml(std::string_view xml, XmlHandler& handler);

// The refusal of markup past kMaxMarkupDepth.
absl::Status TooDeep();

}  // namespace nearkin
