# Joins the files of a folder into few translation units, since most of a compiler's time is spent
# on headers. So no two files of a folder may define the same private name.
set(files_per_unit 8)

# Sets `unit` to the name of the unit that `source` belongs to, or to nothing if it stands alone.
function(warpwalk_unit_of source)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET source FILENAME name)
  cmake_path(GET folder FILENAME unit)
  # Each lab's lab.cpp has the same private names as every other's, and jobs are not variants.
  if(name MATCHES "^(lab|jobs|index|embedded_[a-z_]+)\\.cpp$")
    set(unit "")
  elseif(name STREQUAL "reference.cpp")
    set(unit references)
  elseif(WARPWALK_LINT_UNITS)
    # clang-tidy takes a whole folder at once.
  elseif(unit MATCHES "^(generated|execute|arithmetic)$")
    # These are long to optimize, and a larger unit would change what is inlined.
    set(unit "")
  else()
    # By a hash, so that a new file rarely moves the others.
    file(GLOB files ${folder}/*.cpp)
    list(LENGTH files count)
    string(MD5 hash ${name})
    string(SUBSTRING ${hash} 0 6 hash)
    math(EXPR part "0x${hash} % ((${count} + ${files_per_unit} - 1) / ${files_per_unit})")
    string(APPEND unit _${part})
  endif()
  set(unit ${unit} PARENT_SCOPE)
endfunction()

foreach(target warpwalk_model warpwalk_ptx warpwalk_format warpwalk_host warpwalk_images
               warpwalk_runtime warpwalk_gpu warpwalk_app warpwalk_interface warpwalk_tests
               warpwalk_ptx_tests)
  if(NOT TARGET ${target})
    continue()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  if(WARPWALK_LINT_UNITS) # Only the compiler that made a precompiled header can read it.
    set_target_properties(${target} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
  endif()
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "^/.*\\.cpp$")
  foreach(source IN LISTS sources)
    warpwalk_unit_of(${source})
    if(unit)
      set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${unit})
    endif()
  endforeach()
endforeach()
