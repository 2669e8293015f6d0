#include "core/platform/companion.h"

#include <dlfcn.h>
#include <link.h>

#include <filesystem>

// nearkinConfig.cmake defines this in a program that links the library, which may lie anywhere.
extern "C" [[gnu::weak]] const char nearkin_installed_companions[];

namespace nearkin {
namespace {

namespace fs = std::filesystem;

// Of the program or Python module that this code is linked into.
fs::path OwnFolder() {
  static const char here = 0;
  Dl_info unused;
  link_map* object = nullptr;
  dladdr1(&here, &unused, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
  std::error_code ignored;
  if (object != nullptr && object->l_name[0] != '\0')
    return fs::canonical(object->l_name, ignored).parent_path();
  // The link still names the folder once an upgrade has replaced the running program.
  return fs::read_symlink("/proc/self/exe", ignored).parent_path();
}

fs::path CompanionFolder() {
  if (nearkin_installed_companions != nullptr) return nearkin_installed_companions;
  const fs::path own = OwnFolder(), inside = "libexec/nearkin";
  if (own.native().ends_with(inside.native())) return own;  // This is a companion itself.
  std::error_code ignored;
  return (fs::is_directory(own / inside, ignored) ? own : own.parent_path()) / inside;
}

}  // namespace

absl::StatusOr<std::string> FindCompanion(std::string_view name) {
  const fs::path path = CompanionFolder() / name;
  std::error_code ignored;
  if (fs::exists(path, ignored)) return path.string();
  return Missing("{}: this part of nearkin is missing. Install nearkin again.", path.string());
}

}  // namespace nearkin
