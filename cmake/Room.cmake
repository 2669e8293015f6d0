# nearkin_room(FOLDER [USES room...] [LINKS library...])
#
# Makes a folder's sources a static library: query/search becomes nearkin_query_search. A folder
# inside it belongs to it unless that is a room already. A room can use only those declared before
# it, and fails to build if it includes a header of any other, so rooms cannot form a cycle.
function(nearkin_room folder)
  cmake_parse_arguments(PARSE_ARGV 1 room "" "" "USES;LINKS")
  string(REPLACE / _ target nearkin_${folder})
  get_property(earlier GLOBAL PROPERTY NEARKIN_ROOMS)
  set(root ${PROJECT_SOURCE_DIR})

  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${root}/${folder}/*.cc ${root}/${folder}/*.h)
  list(FILTER files EXCLUDE REGEX "/main\\.cc$")
  foreach(other IN LISTS earlier)
    file(GLOB_RECURSE taken ${root}/${other}/*)
    list(REMOVE_ITEM files ${taken})
  endforeach()
  add_library(${target} STATIC ${files})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${root}>)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_link_libraries(${target} PRIVATE ${room_LINKS})
  if(folder MATCHES "^(${NEARKIN_SANITIZE_ROOMS})$")
    target_compile_options(${target} PRIVATE ${sanitizer_options})
  endif()

  set(reach ${folder})
  foreach(used IN LISTS room_USES)
    if(NOT used IN_LIST earlier)
      message(FATAL_ERROR "${folder} uses ${used}, which is not a room declared before it.")
    endif()
    string(REPLACE / _ used nearkin_${used})
    target_link_libraries(${target} PUBLIC ${used})
    get_target_property(further ${used} NEARKIN_REACH)
    list(APPEND reach ${further})
  endforeach()
  list(REMOVE_DUPLICATES reach)
  set_target_properties(${target} PROPERTIES NEARKIN_REACH "${reach}")
  set_property(GLOBAL APPEND PROPERTY NEARKIN_ROOMS ${folder})

  set(script ${root}/cmake/CheckIncludes.cmake)
  add_custom_command(TARGET ${target} PRE_LINK VERBATIM
    COMMAND ${CMAKE_COMMAND} "-DFILES=${files}" "-DREACH=${reach}"
            -DROOMS=${PROJECT_BINARY_DIR}/rooms.txt -P ${script})
endfunction()

# Sets `variable` to the targets of the rooms in or under the given folders, highest first.
function(nearkin_rooms_under variable)
  get_property(rooms GLOBAL PROPERTY NEARKIN_ROOMS)
  list(JOIN ARGN | folders)
  list(FILTER rooms INCLUDE REGEX "^(${folders})(/|$)")
  list(TRANSFORM rooms REPLACE / _)
  list(TRANSFORM rooms PREPEND nearkin_)
  list(REVERSE rooms)
  set(${variable} ${rooms} PARENT_SCOPE)
endfunction()

# Call once, after the last room.
function(nearkin_close_rooms)
  get_property(rooms GLOBAL PROPERTY NEARKIN_ROOMS)
  file(WRITE ${PROJECT_BINARY_DIR}/rooms.txt "${rooms}")
endfunction()

# nearkin_companion(TARGET)
#
# Makes a program or a MODULE library one that FindCompanion() finds by its file's name, and has it
# built, installed and put into the wheel with nearkin.
add_custom_target(companions)
function(nearkin_companion target)
  set(folder libexec/nearkin)
  set_target_properties(${target} PROPERTIES PREFIX ""
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  add_dependencies(companions ${target})
  if(SKBUILD)
    install(TARGETS ${target} DESTINATION nearkin/${folder} COMPONENT python)
  else()
    install(TARGETS ${target} DESTINATION ${folder} COMPONENT program)
  endif()
endfunction()
