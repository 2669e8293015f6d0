# Makes the calling folder's sources the static library nearkin_<name>. A layer links only those
# below it, so the linker refuses an include that points the wrong way.
function(nearkin_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
  list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
  add_library(nearkin_${name} STATIC ${sources})
  target_include_directories(nearkin_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_compile_features(nearkin_${name} PUBLIC cxx_std_20)
endfunction()
