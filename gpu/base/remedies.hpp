// How to fix each problem of a machine. Error messages and `doctor --explain` both use these texts.
#pragma once

#include <array>

namespace warpwalk::remedy {

constexpr const char* driver_for_cuda_12 =
    "CUDA 12 needs NVIDIA driver 525 or newer, on a machine with an NVIDIA GPU. Ubuntu: sudo "
    "ubuntu-drivers install. Debian: enable the non-free packages, then sudo apt install "
    "nvidia-driver.";
constexpr const char* driver_for_cuda_13 =
    "CUDA 13 needs NVIDIA driver 580 or newer, on a machine with an NVIDIA GPU. Ubuntu: sudo "
    "ubuntu-drivers install. The driver of Debian 12 and 13 is too old: install one from NVIDIA’s "
    "own packages, or use a Warpwalk that was built with the CUDA Toolkit 12.";
constexpr const char* newer_ptx =
    "Update the driver, or use a CUDA Toolkit no newer than the CUDA Version that nvidia-smi "
    "shows.";
constexpr const char* gpu_before_volta =
    "Warpwalk’s kernels need compute capability 7.0 (Volta) or higher, so no build can use this "
    "GPU. Use --device cpu.";
constexpr const char* volta_gpu =
    "CUDA 13 cannot compile for Volta. Build Warpwalk from source on this machine, with nvcc of "
    "the CUDA Toolkit 12 first on the PATH (rm -rf build && ./run), or use --device cpu.";
constexpr const char* other_architecture =
    "This build is for another GPU. Build Warpwalk from source on this machine: rm -rf build && "
    "./run";
constexpr const char* gpu_memory =
    "Use a smaller size, or close other programs that use the GPU: nvidia-smi lists them.";
constexpr const char* lost_gpu =
    "Start Warpwalk again, or use --device cpu. If CUDA does not work after a suspend: sudo "
    "modprobe -r nvidia_uvm && sudo modprobe nvidia_uvm";
constexpr const char* several_gpus =
    "Warpwalk uses GPU 0. To use GPU 1, for example, start it with CUDA_VISIBLE_DEVICES=1.";
constexpr const char* other_gpu =
    "On a laptop with two GPUs, start Warpwalk with __NV_PRIME_RENDER_OFFLOAD=1 "
    "__GLX_VENDOR_LIBRARY_NAME=nvidia.";
constexpr const char* no_display =
    "Use a desktop or ssh -X; or draw pictures with warpwalk render; or save a run with warpwalk "
    "run --record, and open it elsewhere.";
constexpr const char* old_opengl =
    "Update the graphics driver, or draw on the CPU with LIBGL_ALWAYS_SOFTWARE=1.";
constexpr const char* no_cupti =
    "warpwalk record needs CUPTI, which is part of the CUDA Toolkit 12 or 13. Debian and Ubuntu: "
    "sudo apt install libcupti-dev, or cuda-cupti-dev from NVIDIA’s own packages.";
constexpr const char* full_disk =
    "Free some space, or choose another folder: df -h shows each disk.";

/// For a driver that is missing or too old. `cuda_major` is the toolkit's version, such as 12.
constexpr const char* driver_for(int cuda_major) {
  return cuda_major >= 13 ? driver_for_cuda_13 : driver_for_cuda_12;
}

/// For a GPU that the compiled code cannot run on. `capability` is 75 for compute capability 7.5.
constexpr const char* no_code_for(int capability) {
  return capability < 70 ? gpu_before_volta : capability < 75 ? volta_gpu : other_architecture;
}

struct Entry {
  const char* fault;
  const char* remedy;
};

inline constexpr std::array all = {
    Entry{"The NVIDIA driver is missing, or too old for a CUDA 12 build", driver_for_cuda_12},
    Entry{"The NVIDIA driver is missing, or too old for a CUDA 13 build", driver_for_cuda_13},
    Entry{"The driver cannot compile the PTX of a newer CUDA Toolkit", newer_ptx},
    Entry{"There is no kernel image for a Pascal or older GPU", gpu_before_volta},
    Entry{"There is no kernel image for a Volta GPU", volta_gpu},
    Entry{"There is no kernel image for a Turing or newer GPU", other_architecture},
    Entry{"The GPU runs out of memory", gpu_memory},
    Entry{"The CUDA context is lost", lost_gpu},
    Entry{"There are several GPUs", several_gpus},
    Entry{"The screen is on another GPU, so pictures are copied", other_gpu},
    Entry{"There is no display", no_display},
    Entry{"OpenGL is older than 3.3", old_opengl},
    Entry{"Programs cannot be recorded on the GPU", no_cupti},
    Entry{"The disk is full", full_disk},
    Entry{"The window is minimized",
          "Nothing is wrong: it pauses, and continues when it is shown again."}};

}  // namespace warpwalk::remedy
