# Makes one translation unit of each folder's files, and drops the precompiled headers, which only
# the compiler that made them can read.
foreach(target warpwalk_model warpwalk_ptx warpwalk_format warpwalk_host warpwalk_images warpwalk_runtime warpwalk_gpu warpwalk_app warpwalk_tests
               warpwalk_ptx_tests)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP
                                             DISABLE_PRECOMPILE_HEADERS ON)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "^/.*\\.cpp$")
  # Each lab's lab.cpp has the same private names as every other's, and jobs are not variants.
  list(FILTER sources EXCLUDE REGEX "/(lab|jobs|index|embedded_[a-z]+)\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    if(source MATCHES "/reference\\.cpp$")
      set(group references)
    endif()
    set_source_files_properties(${source} TARGET_DIRECTORY ${target}
                                PROPERTIES UNITY_GROUP ${group})
  endforeach()
endforeach()
