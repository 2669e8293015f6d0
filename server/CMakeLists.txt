# Nothing but the companion links these, so the library's users need not have them.
pkg_check_modules(Http REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.75)
pkg_check_modules(Sodium REQUIRED IMPORTED_TARGET libsodium)
pkg_check_modules(Sqlite REQUIRED IMPORTED_TARGET sqlite3>=3.38)

nearkin_room(server/http USES indexer/input/streams LINKS PkgConfig::Http absl::strings)
nearkin_room(server/data USES server/http service
  LINKS PkgConfig::Archive PkgConfig::Sodium PkgConfig::Sqlite absl::strings)
nearkin_room(server/tasks USES server/data query/essays/stored LINKS absl::strings)
nearkin_room(server/school USES server/tasks LINKS absl::strings)
nearkin_room(server/api USES server/school LINKS absl::strings)
nearkin_room(server USES server/api cli)

file(READ api/schemas.json schemas)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS api/schemas.json)
file(CONFIGURE OUTPUT schemas.cc @ONLY CONTENT [[
#include <string_view>

namespace nearkin::server {
extern const std::string_view kSchemas = R"json(@schemas@)json";
}
]])
target_sources(nearkin_server_api PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/schemas.cc)

# The sample class, as a table of names and bytes.
set(data ${PROJECT_SOURCE_DIR}/data)
file(GLOB_RECURSE samples RELATIVE ${data} CONFIGURE_DEPENDS
  ${data}/class/* ${data}/sources/* ${data}/template.txt)
set(entries "")
foreach(name IN LISTS samples)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${data}/${name})
  file(READ ${data}/${name} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND entries "    {\"${name}\", \"${bytes}\"sv},\n")
endforeach()
file(CONFIGURE OUTPUT sample.cc @ONLY CONTENT [[
#include "server/school/sample.h"

std::vector<nearkin::server::SampleFile> nearkin::server::SampleFiles() {
  using namespace std::string_view_literals;
  return {
@entries@  };
}
]])
target_sources(nearkin_server_school PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/sample.cc)

set(folder ${CMAKE_CURRENT_SOURCE_DIR}/app)
file(GLOB app_files CONFIGURE_DEPENDS ${folder}/*)
add_custom_command(
  OUTPUT app_files.cc
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DOUTPUT=app_files.cc
          -DHEADER=server/api/app_files.h -DFUNCTION=nearkin::server::AppFile
          -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
  DEPENDS ${app_files} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
target_sources(nearkin_server_api PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/app_files.cc)

add_executable(nearkin-server main.cc)
target_link_libraries(nearkin-server PRIVATE nearkin_server)
nearkin_companion(nearkin-server)
