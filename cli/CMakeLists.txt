nearkin_room(cli USES service LINKS ICU::uc)

add_executable(nearkin main.cc)
target_link_libraries(nearkin PRIVATE nearkin_cli)
add_dependencies(nearkin companions)
list(GET RocksDB_LINK_LIBRARIES 0 rocksdb)
cmake_path(GET rocksdb PARENT_PATH folder)
if(EXISTS ${folder}/librocksdb.a AND NOT NEARKIN_SANITIZE)
  # Loading RocksDB and Abseil's two dozen libraries would be a third of a small job. Their
  # static forms come first here, so the linker finds no use for the shared ones.
  file(GLOB archives ${folder}/librocksdb.a ${folder}/libabsl_*.a)
  nearkin_rooms_under(rooms service report query indexer storage core)
  target_link_libraries(nearkin PRIVATE ${rooms} -Wl,--start-group ${archives} -Wl,--end-group)
  # RocksDB's pkg-config file does not say which of these it was built with.
  foreach(name snappy z bz2 lz4 uring)
    find_library(RocksDB_${name} ${name} HINTS ${folder})
    if(RocksDB_${name})
      target_link_libraries(nearkin PRIVATE ${RocksDB_${name}})
    endif()
  endforeach()
endif()
set_target_properties(nearkin PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The manual and the completions come from the same declarations as --help.
add_executable(nearkin_manual manual/main.cc)
target_link_libraries(nearkin_manual PRIVATE nearkin_cli)
set(generated nearkin.1 nearkin.bash _nearkin nearkin.fish)
add_custom_command(OUTPUT ${generated} COMMAND nearkin_manual DEPENDS nearkin_manual)
add_custom_target(manual ALL DEPENDS ${generated})
