// The sample class in data/, which the build embeds.
#pragma once

#include <string_view>
#include <vector>

namespace nearkin::server {

struct SampleFile {
  std::string_view path;  // "template.txt", or in "class/" or "sources/".
  std::string_view bytes;
};

std::vector<SampleFile> SampleFiles();

}  // namespace nearkin::server
