// Text for people at a terminal.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace nearkin {

// `text` with whatever could steer a terminal (control characters, direction overrides, invalid
// UTF-8) written as an escape. Line ends and tabs are kept only with `keep_lines`.
std::string Printable(std::string_view text, bool keep_lines = false);

std::string FormatCount(uint64_t count);     // 1,234,567
std::string FormatBytes(uint64_t bytes);     // 1.2 MB
std::string FormatDuration(double seconds);  // 3m05s
// "1 document", "2 documents".
std::string Plural(uint64_t count, std::string_view noun);

// The columns that printable text takes up.
size_t DisplayWidth(std::string_view text);

// Rows in aligned columns, with every cell made printable. `alignment` has an 'l' or an 'r' a
// column.
std::string FormatTable(const std::vector<std::vector<std::string>>& rows,
                        std::string_view alignment);

}  // namespace nearkin
