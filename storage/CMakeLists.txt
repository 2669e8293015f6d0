nearkin_room(storage/files USES core)
nearkin_room(storage/scratch USES storage/files LINKS PkgConfig::Highway)
nearkin_room(storage/index USES storage/files LINKS PkgConfig::RocksDB PkgConfig::Zstd)
nearkin_room(storage/models USES storage/files LINKS absl::strings PkgConfig::Nettle)
