nearkin_layer(cli)
target_link_libraries(nearkin_cli PUBLIC nearkin_query PRIVATE ICU::uc)
set_source_files_properties(check.cc program.cc PROPERTIES COMPILE_DEFINITIONS
                            NEARKIN_VERSION="${PROJECT_VERSION}")

add_executable(nearkin main.cc)
target_link_libraries(nearkin PRIVATE nearkin_cli)
set_target_properties(nearkin PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The manual and the completions come from the same declarations as --help.
add_executable(nearkin_manual manual/main.cc)
target_link_libraries(nearkin_manual PRIVATE nearkin_cli)
set(generated nearkin.1 nearkin.bash _nearkin nearkin.fish)
add_custom_command(OUTPUT ${generated} COMMAND nearkin_manual DEPENDS nearkin_manual)
add_custom_target(manual ALL DEPENDS ${generated})
