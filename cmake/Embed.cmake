# Script: writes OUTPUT, a source file that defines FUNCTION. That gives the content of a file in
# FOLDER by its name.
file(GLOB names RELATIVE ${FOLDER} ${FOLDER}/*)
set(code "#include \"${HEADER}\"\n\nstd::string_view ${FUNCTION}(std::string_view name) {\n")
foreach(name IN LISTS names)
  file(READ ${FOLDER}/${name} content)
  string(APPEND code "  if (name == \"${name}\") return R\"asset(${content})asset\";\n")
endforeach()
file(WRITE ${OUTPUT} "${code}  return {};\n}\n")
