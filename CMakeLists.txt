cmake_minimum_required(VERSION 3.25)
project(nearkin VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Near-duplicate document search, exactly verified")

option(NEARKIN_TESTS "Build the tests" OFF)
option(NEARKIN_BENCH "Build the benchmarks" OFF)
option(NEARKIN_PYTHON "Configure the Python module" OFF)

include(cmake/Settings.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Layer.cmake)

add_subdirectory(core)
add_subdirectory(storage)
add_subdirectory(indexer)
add_subdirectory(query)
add_subdirectory(cli)
include(cmake/Install.cmake)

if(NEARKIN_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(NEARKIN_BENCH)
  add_subdirectory(bench)
endif()
if(NEARKIN_PYTHON)
  add_subdirectory(python)
endif()
