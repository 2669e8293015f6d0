if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The same objects go into the program and the Python module.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
# Hot loops are Highway kernels, so -O3 would buy build time and little else.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
add_link_options(LINKER:--as-needed)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC otherwise spends a tenth of its time collecting garbage, to save about 200 MB.
  add_compile_options(--param=ggc-min-heapsize=600000)
endif()

if(NEARKIN_SANITIZE)
  # Abseil's tables change under a sanitizer's macro, and must match code built without one.
  set(sanitizer_options -O1 -g1 -D_GLIBCXX_ASSERTIONS -fsanitize=${NEARKIN_SANITIZE}
                        -fno-sanitize-recover=all -U__SANITIZE_ADDRESS__ -U__SANITIZE_THREAD__)
  add_link_options(-fsanitize=${NEARKIN_SANITIZE})
endif()

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Python sets LC_CTYPE where it finds no locale, and pip's build would then miss every object.
  set(CMAKE_CXX_COMPILER_LAUNCHER
      env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_SLOPPINESS=locale ${CCACHE})
endif()

# Counting bits is in hot scalar loops, and every x86-64 processor since 2008 has the instruction.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_compile_options(-mpopcnt)
else()
  # Fusing a product and a sum would round otherwise than x86-64 does, and change stored keys.
  add_compile_options(-ffp-contract=off)
  # Arm's kernels use NEON alone. They keep vectors in arrays, which SVE's cannot be in.
  add_compile_definitions(HWY_COMPILE_ONLY_STATIC)
endif()

if(NEARKIN_FUZZ)
  add_compile_options(-O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined
                      -fno-sanitize-recover=undefined)
  add_link_options(-fsanitize=address,undefined)
endif()
