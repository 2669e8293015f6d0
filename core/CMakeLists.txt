nearkin_room(core LINKS Eigen3::Eigen ICU::uc ICU::i18n PkgConfig::Highway TBB::tbb
                        absl::strings simdjson::simdjson)
target_link_libraries(nearkin_core
  PUBLIC absl::status absl::statusor absl::flat_hash_map absl::flat_hash_set absl::btree fmt::fmt)

# A sentence's vector is the same on every instruction set only if the compiler fuses nothing.
set_source_files_properties(embed/layer.cc PROPERTIES COMPILE_OPTIONS -ffp-contract=off)

if(NEARKIN_SANITIZE)
  set_source_files_properties(platform/child.cc PROPERTIES COMPILE_DEFINITIONS NEARKIN_SANITIZED)
endif()
if(NEARKIN_SANITIZE MATCHES thread)
  set_source_files_properties(base/arena.cc PROPERTIES
    COMPILE_OPTIONS -fno-sanitize=thread COMPILE_DEFINITIONS NEARKIN_THREAD_SANITIZER)
endif()
