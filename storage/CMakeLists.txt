nearkin_layer(storage)
target_link_libraries(nearkin_storage
  PUBLIC nearkin_core
  PRIVATE PkgConfig::RocksDB PkgConfig::Zstd)
