nearkin_room(service USES report storage/models query/essays/erasure LINKS absl::strings)
set_source_files_properties(version.cc PROPERTIES COMPILE_DEFINITIONS
                            NEARKIN_VERSION="${PROJECT_VERSION}")
