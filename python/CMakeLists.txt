find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS native/*.cc)
pybind11_add_module(_native MODULE NO_EXTRAS ${sources})
target_link_libraries(_native PRIVATE nearkin_cli absl::strings)
add_dependencies(_native companions)
# The work is done in the layers below, so the bindings only need to compile quickly.
target_compile_options(_native PRIVATE -O1)
target_link_options(_native PRIVATE LINKER:--exclude-libs,ALL)

if(SKBUILD)
  install(TARGETS _native DESTINATION nearkin COMPONENT python)
else()
  # pip builds the package. Here the target serves clang-tidy and editors.
  set_target_properties(_native PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
