// The text of HTML and Markdown, as a browser would show it.
#pragma once

#include <string>
#include <string_view>

#include "core/base/status.h"
#include "indexer/input/formats/text_builder.h"

namespace nearkin {

// The encoding that a page names near its start, if it is one that we know; or else "".
std::string NamedEncoding(std::string_view html);

// These take UTF-8.
absl::Status ReadHtml(std::string_view html, TextBuilder& out);
absl::Status ReadMarkdown(std::string_view markdown, TextBuilder& out);

}  // namespace nearkin
