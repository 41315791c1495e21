// Recognizes the toolkit's libraries by their headers and their functions.
#include "app/sources/programs/advice.hpp"

#include <fmt/core.h>

#include <array>

#include <filesystem>
#include "app/io/shell_words.hpp"
#include "app/sources/code/bare_code.hpp"
#include "app/sources/code/diagnostics.hpp"
#include "app/sources/code/source_files.hpp"
#include "app/sources/code/toolchain.hpp"
#include "app/sources/programs/signatures.hpp"

namespace warpwalk {
namespace {

struct Library {
  std::string_view prefix;  ///< Of its headers, its functions and its file.
  const char* title;
};

constexpr std::array libraries = {
    Library{"cublas", "cuBLAS"},     Library{"cufft", "cuFFT"},       Library{"curand", "cuRAND"},
    Library{"cusparse", "cuSPARSE"}, Library{"cusolver", "cuSOLVER"}, Library{"cudnn", "cuDNN"},
    Library{"nvrtc", "NVRTC"},       Library{"nccl", "NCCL"},         Library{"nvjpeg", "nvJPEG"}};

/// The headers that clang cannot use, by the start of their names.
constexpr std::array nvcc_only = {Library{"thrust/", "Thrust"},
                                  Library{"cub/", "CUB"},
                                  Library{"cuda/", "libcu++"},
                                  Library{"cooperative_groups", "Cooperative groups"},
                                  Library{"mma.h", "The tensor cores’ API"},
                                  Library{"cuda_bf16", "bfloat16"},
                                  Library{"cuda_fp8", "8-bit floats"},
                                  Library{"cuComplex.h", "cuComplex"},
                                  Library{"cuda_pipeline", "Asynchronous copies"},
                                  Library{"cuda_awbarrier", "Asynchronous barriers"},
                                  Library{"nvtx3/", "NVTX"}};

/// The features that only a GPU has, by the start of their names.
constexpr const char* textures = "textures, surfaces or CUDA arrays";
constexpr std::array gpu_only = {Library{"cudaGraphics", "graphics interoperation"},
                                 Library{"cudaGraph", "graphs"},
                                 Library{"cudaStreamBeginCapture", "graphs"},
                                 Library{"cudaIpc", "memory that processes share"},
                                 Library{"cudaTexture", textures},
                                 Library{"cudaSurface", textures},
                                 Library{"cudaResource", textures},
                                 Library{"cudaChannelFormat", textures},
                                 Library{"cudaCreateChannelDesc", textures},
                                 Library{"cudaMallocArray", textures},
                                 Library{"cudaBindTexture", textures},
                                 Library{"tex1D", textures},
                                 Library{"tex2D", textures},
                                 Library{"tex3D", textures},
                                 Library{"surf2D", textures}};

constexpr std::array<std::string_view, 7> without_mask = {
    "__shfl", "__shfl_up", "__shfl_down", "__shfl_xor", "__ballot", "__any", "__all"};

/// Textbooks use these, and clang's header has them.
constexpr std::array<std::string_view, 9> dropped_in_13 = {
    "clockRate",      "memoryClockRate",       "deviceOverlap",  "kernelExecTimeoutEnabled",
    "computeMode",    "cudaThreadSynchronize", "cudaThreadExit", "cooperativeMultiDeviceLaunch",
    "cudaMemLocation"};

bool has_prefix(std::string_view name, std::string_view prefix, int (*is_next)(int)) {
  return name.starts_with(prefix) && name.size() > prefix.size() &&
         is_next(static_cast<unsigned char>(name[prefix.size()])) != 0;
}

/// Null if the name is of no library of the toolkit's.
const char* library_of(std::string_view name) {
  for (const Library& library : libraries) {
    if (name.starts_with(library.prefix)) return library.title;
  }
  return has_prefix(name, "cu", std::isupper) || has_prefix(name, "CU", std::islower)
             ? "CUDA’s driver API"
             : nullptr;
}

/// Calls `use` with each included header's name and its place.
template <class Use>
void for_each_include(const std::vector<const SourceFile*>& files, Use use) {
  for (const SourceFile* file : files) {
    for (int line = 1; line <= std::ssize(file->lines); ++line) {
      if (const auto header = included_by(file->line(line))) use(header->substr(1), file, line);
    }
  }
}

}  // namespace

bool includes_header(const std::vector<const SourceFile*>& files, std::string_view name) {
  bool found = false;
  for_each_include(files, [&](std::string_view header, const SourceFile* /*file*/, int /*line*/) {
    found = found || header == name;
  });
  return found;
}

std::vector<std::string> toolkit_libraries(const std::vector<const SourceFile*>& files) {
  std::vector<std::string> flags;
  for_each_include(files, [&](std::string_view header, const SourceFile* /*file*/, int /*line*/) {
    if (header == "cuda.h") flags.emplace_back("-lcuda");
    for (const Library& library : libraries) {
      if (header.starts_with(library.prefix) && header != "curand_kernel.h")
        flags.push_back(fmt::format("-l{}", library.prefix));
    }
  });
  return flags;
}

std::string with_program_advice(std::string_view message, bool on_gpu) {
  const auto says = [&](std::string_view part) { return message.find(part) != std::string::npos; };
  const bool is_unlinked = says("undefined reference");
  const bool lacks_header = says("No such file") || says("file not found");
  std::string text = shortened(message);
  if (says("requires separate compilation") || says("reference to __global__ function"))
    return "This launches a kernel from the device, which Warpwalk cannot build. Build it with "
           "nvcc "
           "-rdc=true, and use warpwalk record on a GPU.";
  const std::vector<std::string_view> words = words_of(message);
  if (std::ranges::find_first_of(words, dropped_in_13) != words.end() &&
      (says("is undefined") || says("has no member") || says("to \"cudaMemLocation")))
    return text + changed_in_13;
  if (const auto old = std::ranges::find_first_of(words, without_mask);
      old != words.end() && (says("is undefined") || says("undeclared")))
    return fmt::format(
        "CUDA no longer has {0}. Use {0}_sync, with a mask of the lanes that take "
        "part, such as 0xffffffff, as its first argument.",
        *old);
  if (says("initialization is not supported for __shared__"))
    return "Only nvcc allows a __shared__ variable whose constructor does something, and it never "
           "runs that. Make the constructor empty, or use nvcc.";
  const bool is_undeclared = says("undeclared") || says("unknown type") || says("no template");
  if (!is_unlinked && !lacks_header && !is_undeclared) return text;
  for (const std::string_view name : words) {
    for (const Library& feature : gpu_only) {
      if (is_undeclared && name.starts_with(feature.prefix))
        return fmt::format(
            "{} belongs to {}, which Warpwalk cannot run without a GPU. On a GPU, use --device "
            "cuda or warpwalk record.",
            name, feature.title);
    }
    if (name == "curand_kernel")
      return "curand_kernel.h is missing. It needs nvcc, and the toolkit’s cuRAND headers.";
    if (const char* library = library_of(name)) {
      return on_gpu ? fmt::format("{}. Install {}.", text, library)
                    : fmt::format(
                          "This needs {} ({}), which runs only on a GPU. There, use "
                          "--device cuda or warpwalk record.",
                          library, name);
    }
    if (is_unlinked && !on_gpu && has_prefix(name, "cuda", std::isupper))
      return fmt::format(
          "{} is not available without a GPU. On one, use --device cuda or warpwalk record.", name);
    if (is_undeclared && !says("did you mean") &&
        (has_prefix(name, "cuda", std::isupper) || has_prefix(name, "__", std::islower)))
      return fmt::format("{}. If CUDA has that name, it needs nvcc here. {}", text,
                         how_to_get_nvcc);
  }
  if (lacks_header) return text + ". Name the header’s folder with -I.";
  return is_unlinked ? text + ". Name the file that defines it with --with." : text;
}

void reject_toolkit_headers(const std::vector<const SourceFile*>& files) {
  for_each_include(files, [&](std::string_view header, const SourceFile* file, int line) {
    for (const Library& library : nvcc_only) {
      if (!header.starts_with(library.prefix)) continue;
      throw CompileError(
          files,
          {{file, line,
            fmt::format("{} can be compiled only by nvcc. {}{}", library.title,
                        find_nvcc() ? "Leave out --compiler clang. " : "", how_to_get_nvcc)}});
    }
  });
}

CompileError missing_main(const std::vector<const SourceFile*>& files) {
  const SourceFile* file = files.front();
  const std::vector<KernelSignature> kernels = kernels_in(*file);
  if (kernels.empty())
    return {files,
            {{file, 1,
              "There is no main(). Write one, or open the file that has it and name this one "
              "with --with."}}};
  CompileError error(files,
                     {{file, kernels.front().line,
                       fmt::format("There is no main() to launch {}. This writes one: warpwalk new "
                                   "main.cu --for {}",
                                   kernels.front().name,
                                   shell_word(std::filesystem::proximate(file->path).string()))}});
  error.lacks_main = true;
  return error;
}

}  // namespace warpwalk
