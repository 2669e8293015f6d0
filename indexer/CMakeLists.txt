nearkin_room(indexer/input/streams USES storage/files
  LINKS ICU::uc PkgConfig::Isal PkgConfig::Magic PkgConfig::Zstd simdjson::simdjson
        BZip2::BZip2 LibLZMA::LibLZMA)
nearkin_room(indexer/input/archives USES indexer/input/streams LINKS PkgConfig::Archive)
nearkin_room(indexer/input/formats USES indexer/input/archives
  LINKS ICU::uc PkgConfig::Markup ${Cmark_LIBRARY} absl::flat_hash_map absl::strings)
nearkin_room(indexer/input/records USES indexer/input/formats LINKS simdjson::simdjson)
nearkin_room(indexer/input USES indexer/input/records)
nearkin_room(indexer/output USES indexer/input LINKS PkgConfig::Archive PkgConfig::Nettle)
nearkin_room(indexer USES indexer/input storage/index storage/models LINKS ICU::uc)

if(NEARKIN_SANITIZE OR NEARKIN_FUZZ)
  # RapidJSON's stack adds to a null pointer to find that it is empty.
  set_source_files_properties(input/records/json_record.cc record_fields.cc PROPERTIES
    COMPILE_OPTIONS -fno-sanitize=pointer-overflow)
endif()
