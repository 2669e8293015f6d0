file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(nearkin_fuzz ${sources})
target_link_libraries(nearkin_fuzz PRIVATE nearkin_query PkgConfig::Archive)
target_link_options(nearkin_fuzz PRIVATE -fsanitize=fuzzer)

# RapidJSON's stack adds to a null pointer to find that it is empty.
set_source_files_properties(${PROJECT_SOURCE_DIR}/indexer/input/json_record.cc
  TARGET_DIRECTORY nearkin_indexer PROPERTIES COMPILE_OPTIONS -fno-sanitize=pointer-overflow)
