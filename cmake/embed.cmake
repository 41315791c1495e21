# Puts files inside the program. As a script, this file writes the source that holds them.
if(CMAKE_SCRIPT_MODE_FILE)
  set(entries "")
  foreach(path IN LISTS FILES)
    if(path MATCHES "\\.(png|zst)$")
      file(READ ${ROOT}/${path} digits HEX)
      file(SIZE ${ROOT}/${path} size)
      string(REGEX REPLACE ".." "\\\\x\\0" bytes "${digits}")
      string(APPEND entries "    {\"${path}\", {\"${bytes}\", ${size}}},\n")
    else()
      file(READ ${ROOT}/${path} text)
      string(APPEND entries "    {\"${path}\", R\"embedded(${text})embedded\"},\n")
    endif()
  endforeach()
  file(WRITE ${OUTPUT} "#include <span>\n#include \"gpu/base/embedded.hpp\"\n"
       "namespace warpwalk {\nstd::span<const EmbeddedFile> ${FUNCTION}() {\n"
       "  static const EmbeddedFile files[] = {\n${entries}  };\n  return files;\n}\n}\n")
  return()
endif()

# Defines `std::span<const EmbeddedFile> function()` from the files ARGN, relative to `root`.
function(warpwalk_embed_files target function root)
  set(files ${ARGN})
  list(TRANSFORM files PREPEND ${root}/ OUTPUT_VARIABLE paths)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/generated/${function}.cpp)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DROOT=${root} "-DFILES=${files}" -DFUNCTION=${function}
            -DOUTPUT=${output} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${paths} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()

# The same, from the files under `root` that match ARGN.
function(warpwalk_embed target function root)
  list(TRANSFORM ARGN PREPEND ${root}/ OUTPUT_VARIABLE patterns)
  file(GLOB files RELATIVE ${root} CONFIGURE_DEPENDS ${patterns})
  list(FILTER files EXCLUDE REGEX "^inputs/")
  warpwalk_embed_files(${target} ${function} ${root} ${files})
endfunction()
