// The reader of each format. Errors do not name the file.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "core/base/buffer.h"
#include "indexer/input/formats/text_builder.h"

namespace nearkin {

// The members of a zipped document that can hold text, by name.
using Package = std::map<std::string, Buffer<char>, std::less<>>;

// Empty if there is no such member.
std::string_view Member(const Package& package, std::string_view name);

inline absl::Status PagesRefusal() {
  return BadInput("this is an Apple Pages file. Export it from Pages as Word or PDF.");
}

// DOCX, ODT or EPUB, by its members.
absl::Status ReadPackage(std::string_view bytes, TextBuilder& text);
absl::Status ReadDocx(const Package& package, std::string_view main_part, TextBuilder& text);
absl::Status ReadOdt(const Package& package, TextBuilder& text);

absl::Status ReadRtf(std::string_view bytes, TextBuilder& text);
absl::Status ReadDoc(std::string_view bytes, TextBuilder& text);
// `loss` tells of pages that are only images.
absl::Status ReadPdf(std::string_view bytes, TextBuilder& text, absl::Status& loss);

// These two take UTF-8.
absl::Status ReadHtml(std::string_view html, TextBuilder& text);
absl::Status ReadMarkdown(std::string_view markdown, TextBuilder& text);
// What a <meta> or an XML declaration names, if ICU knows it; otherwise empty.
std::string DeclaredCharset(std::string_view html);

}  // namespace nearkin
