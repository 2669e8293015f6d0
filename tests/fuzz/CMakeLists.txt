# With NEARKIN_FUZZ this is a libFuzzer program. Otherwise it replays files.
file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(nearkin_fuzz EXCLUDE_FROM_ALL ${sources})
target_compile_options(nearkin_fuzz PRIVATE ${sanitizer_options})
target_link_libraries(nearkin_fuzz PRIVATE
  nearkin_companions_pdf nearkin_query_corpus_profile nearkin_query_essays_check
  nearkin_indexer_output PkgConfig::Archive)
if(NEARKIN_FUZZ)
  target_compile_definitions(nearkin_fuzz PRIVATE NEARKIN_LIBFUZZER)
  target_link_options(nearkin_fuzz PRIVATE -fsanitize=fuzzer)
endif()
