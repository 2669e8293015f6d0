nearkin_layer(indexer)
target_link_libraries(nearkin_indexer
  PUBLIC nearkin_storage
  PRIVATE ICU::uc PkgConfig::Archive PkgConfig::Isal PkgConfig::Magic PkgConfig::Markup ${Cmark_LIBRARY}
          PkgConfig::Zstd simdjson::simdjson)
