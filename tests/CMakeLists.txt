find_package(GTest CONFIG REQUIRED)

# The code under test is optimised; the tests themselves only need to compile quickly.
add_compile_options(${sanitizer_options} -O0)

file(GLOB support CONFIGURE_DEPENDS support/*.cc)
add_library(nearkin_test_support STATIC ${support})
target_link_libraries(nearkin_test_support PUBLIC nearkin_core GTest::gtest_main)
target_compile_options(nearkin_test_support PRIVATE -O2)  # It holds the exhaustive searches.

# One program a part, linked with that part's rooms and what is below them.
foreach(part core storage indexer query/search query/essays query/corpus report service cli)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${part}/*.cc)
  if(sources)
    cmake_path(GET part FILENAME name)
    nearkin_rooms_under(rooms ${part})
    add_executable(${name}_test ${sources})
    target_link_libraries(${name}_test PRIVATE
      ${rooms} nearkin_test_support ICU::uc PkgConfig::Highway PkgConfig::RocksDB)
    add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1
             WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endif()
endforeach()

target_sources(service_test PRIVATE indexer/faulty_disk.cc)
