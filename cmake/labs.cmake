# Builds the labs named in ARGN from their folders under gpu/labs/.
#
# Each VARIANT.cu gets a namespace of its own, with the lab's start.cuh after it. A lab's variants
# share one translation unit for each back end, since most of nvcc's time goes on headers. A tuned
# variant, which is one that includes untraced.cuh, is built for CUDA alone.
function(warpwalk_add_labs target)
  set(root ${PROJECT_SOURCE_DIR}/gpu/labs)
  set(backends cpu)
  if(WARPWALK_HAS_CUDA)
    list(APPEND backends cuda)
  endif()

  foreach(lab IN LISTS ARGN)
    file(GLOB host_sources CONFIGURE_DEPENDS ${root}/${lab}/*.cpp)
    target_sources(${target} PRIVATE ${host_sources})
    string(APPEND declarations "Lab ${lab}_lab();\n")
    string(APPEND labs "${lab}_lab(), ")

    set(unit "#include \"gpu/runtime/variant.hpp\"\n")
    file(GLOB variants CONFIGURE_DEPENDS ${root}/${lab}/*.cu)
    foreach(path IN LISTS variants)
      cmake_path(GET path STEM variant)
      string(MAKE_C_IDENTIFIER ${lab}_${variant} space)
      set(code "namespace warpwalk::inline WARPWALK_BACKEND::${space} {
#include \"gpu/labs/${lab}/${variant}.cu\"
#include \"gpu/labs/${lab}/start.cuh\"
void host(Recorder& recorder) {\n  Run run(recorder);\n  start(run);\n}\n}\n")
      set(runs_on ${backends})
      file(STRINGS ${path} tuned REGEX "^#include .*/untraced.cuh")
      if(tuned)
        list(REMOVE_ITEM runs_on cpu)
        set(code "#ifdef __CUDACC__\n#pragma push_macro(\"__global__\")
${code}#pragma pop_macro(\"__global__\")\n#endif\n")
      endif()
      string(APPEND unit "${code}")
      foreach(backend IN LISTS runs_on)
        string(APPEND declarations
               "namespace on_${backend}::${space} { void host(Recorder&); }\n")
        string(APPEND compiled
               "    {Backend::${backend}, \"${lab}\", \"${variant}\", on_${backend}::${space}::host},\n")
      endforeach()
    endforeach()
    warpwalk_compile_twice(${target} ${lab} "${unit}")
  endforeach()

  set(index ${CMAKE_CURRENT_BINARY_DIR}/generated/index.cpp)
  file(CONFIGURE OUTPUT ${index} @ONLY CONTENT [[
#include "gpu/labs/generated.hpp"
#include "gpu/labs/lab.hpp"
namespace warpwalk {
@declarations@
std::vector<Lab> declared_labs() { return {@labs@}; }
std::vector<CompiledVariant> compiled_variants() {
  return {
@compiled@  };
}
}
]])
  target_sources(${target} PRIVATE ${index})
  warpwalk_embed(${target} embedded_variants ${root} */*.cu */*.cuh)
endfunction()
