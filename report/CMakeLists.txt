nearkin_room(report USES query/essays/overview query/corpus/dedup query/corpus/tune LINKS absl::strings ICU::uc)

set(folder ${CMAKE_CURRENT_SOURCE_DIR}/assets)
file(GLOB assets CONFIGURE_DEPENDS ${folder}/*)
add_custom_command(
  OUTPUT assets.cc
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DOUTPUT=assets.cc
          -DHEADER=report/page.h -DFUNCTION=nearkin::Asset
          -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
  DEPENDS ${assets} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
target_sources(nearkin_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/assets.cc)
