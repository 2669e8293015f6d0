nearkin_layer(query)
target_link_libraries(nearkin_query PUBLIC nearkin_indexer PRIVATE ICU::uc PkgConfig::Nettle ${Stemmer_LIBRARY})

set(folder ${CMAKE_CURRENT_SOURCE_DIR}/report/assets)
file(GLOB assets CONFIGURE_DEPENDS ${folder}/*)
add_custom_command(
  OUTPUT assets.cc
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DOUTPUT=assets.cc
          -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
  DEPENDS ${assets} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
target_sources(nearkin_query PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/assets.cc)
