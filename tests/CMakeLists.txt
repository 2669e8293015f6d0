find_package(GTest CONFIG REQUIRED)

# The code under test is optimised; the tests themselves only need to compile quickly.
add_compile_options(-O0)

file(GLOB support CONFIGURE_DEPENDS support/*.cc)
add_library(nearkin_test_support STATIC ${support})
target_link_libraries(nearkin_test_support PUBLIC nearkin_core GTest::gtest_main)
target_compile_options(nearkin_test_support PRIVATE -O2)  # It holds the exhaustive searches.

# One program a layer, linked with that layer and what is below it.
foreach(layer core storage indexer query cli)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer}/*.cc)
  if(sources)
    add_executable(${layer}_test ${sources})
    target_link_libraries(${layer}_test PRIVATE
      nearkin_${layer} nearkin_test_support ICU::uc PkgConfig::Highway PkgConfig::RocksDB)
    add_test(NAME ${layer} COMMAND ${layer}_test --gtest_brief=1
             WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endif()
endforeach()
