pkg_check_modules(Pictures REQUIRED IMPORTED_TARGET lept libexif)
add_executable(nearkin-picture cleaning.cc decoding.cc main.cc)
target_link_libraries(nearkin-picture PRIVATE nearkin_indexer_input_formats PkgConfig::Pictures)
nearkin_companion(nearkin-picture)

pkg_check_modules(Heif REQUIRED IMPORTED_TARGET libheif)
add_executable(nearkin-heif heif_main.cc)
target_link_libraries(nearkin-heif PRIVATE nearkin_indexer_input_formats PkgConfig::Heif)
nearkin_companion(nearkin-heif)
