# A project of its own, built against an installed nearkin.
cmake_minimum_required(VERSION 3.25)
project(nearest LANGUAGES CXX)

find_package(nearkin 0.1 REQUIRED)
add_executable(nearest nearest.cc)
target_link_libraries(nearest PRIVATE nearkin::nearkin)
add_executable(jobs jobs.cc)
target_link_libraries(jobs PRIVATE nearkin::nearkin)
