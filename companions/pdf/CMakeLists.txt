find_package(Freetype REQUIRED)
pkg_check_modules(Qpdf REQUIRED IMPORTED_TARGET libqpdf>=11)
find_file(NEARKIN_GLYPH_LIST glyphlist.txt PATHS /usr/share/aglfn REQUIRED
          DOC "The Adobe Glyph List, from the package aglfn")
set(NEARKIN_CMAPS /usr/share/poppler/cMap CACHE PATH
    "Where Adobe's CMaps are at run time, from the package poppler-data")

file(READ ${NEARKIN_GLYPH_LIST} glyphs)

# The list begins with its licence, which must go with any program that holds it.
string(REGEX MATCH "^(#[^\n]*\n)+" notice "${glyphs}")
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/NOTICE
     CONTENT "nearkin-pdf holds the Adobe Glyph List, under these terms.\n\n@notice@" @ONLY)

# The list as a string in the order of its bytes. A semicolon would divide CMake's own lists.
string(REPLACE ";" "=" glyphs "${glyphs}")
string(REGEX MATCHALL "\n[A-Za-z0-9]+=[0-9A-F ]+" glyphs "${glyphs}")
list(SORT glyphs)
string(REPLACE "\n" "" glyphs "${glyphs}")
list(JOIN glyphs "\n" glyphs)
file(CONFIGURE OUTPUT glyph_list.inc CONTENT "R\"(@glyphs@\n)\"\n" @ONLY)

nearkin_room(companions/pdf USES indexer/input/formats
  LINKS ICU::uc Freetype::Freetype PkgConfig::Qpdf)
target_include_directories(nearkin_companions_pdf PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
set_source_files_properties(cmap.cc PROPERTIES COMPILE_DEFINITIONS NEARKIN_CMAPS="${NEARKIN_CMAPS}")
# libqpdf 11.3's headers warn of a class that is not used here, and clang refuses them as C++20.
set_source_files_properties(objects.cc PROPERTIES COMPILE_DEFINITIONS POINTERHOLDER_TRANSITION=4
                                                  COMPILE_OPTIONS -std=c++17)

add_executable(nearkin-pdf main.cc)
target_link_libraries(nearkin-pdf PRIVATE nearkin_companions_pdf)
nearkin_companion(nearkin-pdf)
