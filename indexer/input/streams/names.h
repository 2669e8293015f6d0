// What file and field names say.
#pragma once

#include <string>
#include <string_view>

#include "indexer/input/streams/input.h"

namespace nearkin {

// What follows the last slash.
std::string_view BaseName(std::string_view path);

// In lower case, without its dot, and ignoring a final .gz, .zst, .xz or .bz2.
std::string Extension(std::string_view path);

bool HasArchiveExtension(std::string_view path);

// Whether an operating system or an editor made this file or folder, and not the user.
bool IsLitter(std::string_view base_name);

bool HasWarcExtension(std::string_view path);

// The kind of records that a file's name promises, or kAuto.
InputFormat RecordFormatOf(std::string_view path);

// In ASCII.
bool EqualIgnoringCase(std::string_view a, std::string_view b);

std::string_view Trim(std::string_view text);

}  // namespace nearkin
