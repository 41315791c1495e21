# Builds the labs from their folders under gpu/labs/.
include(${CMAKE_CURRENT_LIST_DIR}/faults.cmake)

# Adds a variant's file, in a namespace of its own and with the lab's start.cuh after it, to the
# caller's `unit`, `declarations` and `compiled`. A tuned variant, which is one that includes
# untraced.cuh, is built only for CUDA.
function(warpwalk_wrap_variant lab name folder variant unit_name)
  string(MAKE_C_IDENTIFIER ${lab}_${name} space)
  set(code "namespace warpwalk::inline WARPWALK_BACKEND::${space} {
#include \"${folder}/${variant}.cu\"
#include \"${folder}/start.cuh\"
void host(Recorder& recorder) {\n  Run run(recorder);\n  start(run);\n}\n}\n")
  file(STRINGS ${folder}/${variant}.cu tuned REGEX "^#include .*/untraced.cuh")
  if(tuned)
    list(REMOVE_ITEM backends cpu)
    set(code "#if defined(__CUDACC__) && !defined(WARPWALK_PLAIN)
#pragma push_macro(\"__global__\")
${code}#pragma pop_macro(\"__global__\")\n#endif\n")
  endif()
  foreach(backend IN LISTS backends)
    string(APPEND declarations "namespace on_${backend}::${space} { void host(Recorder&); }\n")
    string(APPEND compiled
           "    {Backend::${backend}, \"${lab}\", \"${name}\", on_${backend}::${space}::host, "
           "\"${unit_name}.zst\"},\n")
  endforeach()
  set(unit "${unit}${code}" PARENT_SCOPE)
  set(declarations "${declarations}" PARENT_SCOPE)
  set(compiled "${compiled}" PARENT_SCOPE)
endfunction()

# Builds the labs named in ARGN. A lab's variants share one translation unit for each back end and
# for the PTX, and its faults another, since most of nvcc's time is spent on headers.
function(warpwalk_add_labs target)
  set(root ${PROJECT_SOURCE_DIR}/gpu/labs)
  set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
  set(backends cpu)
  if(WARPWALK_HAS_CUDA)
    list(APPEND backends cuda)
  endif()

  foreach(lab IN LISTS ARGN)
    file(GLOB host_sources CONFIGURE_DEPENDS ${root}/${lab}/*.cpp)
    target_sources(${target} PRIVATE ${host_sources})
    string(APPEND declarations "Lab ${lab}_lab();\n")
    string(APPEND labs "${lab}_lab(), ")

    set(unit "#include \"gpu/kernel/variant.hpp\"\n")
    file(GLOB variants CONFIGURE_DEPENDS ${root}/${lab}/*.cu)
    foreach(path IN LISTS variants)
      cmake_path(GET path STEM name)
      warpwalk_wrap_variant(${lab} ${name} ${root}/${lab} ${name} ${lab})
    endforeach()
    warpwalk_compile_twice(${target} ${lab} "${unit}")
    warpwalk_compile_to_ptx(${lab} "${unit}")

    # Many faults leave a variable or a parameter unused.
    set(unit "#pragma GCC diagnostic ignored \"-Wunused-parameter\"
#include \"gpu/kernel/variant.hpp\"\n")
    file(GLOB patches CONFIGURE_DEPENDS ${root}/${lab}/faults/*.patch)
    foreach(patch IN LISTS patches)
      cmake_path(GET patch STEM name)
      set(folder ${generated}/faults/${name}/${lab})
      warpwalk_apply_fault(${patch} ${root}/${lab} ${folder} ${generated}/differences/${name}/${lab})
      warpwalk_wrap_variant(${lab} ${name} ${folder} ${variant} ${lab}_faults)
    endforeach()
    warpwalk_compile_twice(${target} ${lab}_faults "${unit}")
    warpwalk_compile_to_ptx(${lab}_faults "${unit}")
    list(APPEND units ${lab} ${lab}_faults)
  endforeach()

  set(index ${generated}/index.cpp)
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
  warpwalk_embed_ptx(${target} embedded_ptx ${units})
  warpwalk_embed(${target} embedded_variants ${root} */*.cu */*.cuh)
  warpwalk_embed(${target} embedded_faults ${root} */faults/*.patch)
  warpwalk_embed(${target} embedded_differences ${generated}/differences */*/*)
endfunction()
