// What to do about each fault of the machine. Its error says this, and so does `doctor --explain`.
#pragma once

#include <array>

namespace warpwalk::remedy {

constexpr const char* no_driver =
    "For the GPU path, install one on a machine with an NVIDIA GPU: sudo ubuntu-drivers install on "
    "Ubuntu, or sudo apt install nvidia-driver on Debian.";
constexpr const char* old_driver =
    "Update the driver (sudo ubuntu-drivers install, or NVIDIA’s own packages), or build with a "
    "CUDA Toolkit no newer than the CUDA Version that nvidia-smi shows.";
constexpr const char* no_kernel_image =
    "This build has no code for this GPU. Build it on this machine: rm -rf build && ./run";
constexpr const char* gpu_memory =
    "Use a smaller size, or close other programs that use the GPU: nvidia-smi lists them.";
constexpr const char* lost_gpu =
    "Start Warpwalk again, or use --device cpu. If CUDA stays away after a suspend: sudo modprobe "
    "-r nvidia_uvm && sudo modprobe nvidia_uvm";
constexpr const char* several_gpus =
    "Warpwalk uses GPU 0. For another, start it with CUDA_VISIBLE_DEVICES=1, or whichever number.";
constexpr const char* other_gpu =
    "On a laptop with two GPUs, start Warpwalk with __NV_PRIME_RENDER_OFFLOAD=1 "
    "__GLX_VENDOR_LIBRARY_NAME=nvidia.";
constexpr const char* no_display =
    "Use a desktop or ssh -X; or draw pictures with warpwalk render; or save a run with warpwalk "
    "run --record, and open it elsewhere.";
constexpr const char* old_opengl =
    "Update the graphics driver, or draw on the CPU with LIBGL_ALWAYS_SOFTWARE=1.";
constexpr const char* full_disk =
    "Free some space, or choose another folder: df -h shows each disk.";

struct Entry {
  const char* fault;
  const char* remedy;
};

inline constexpr std::array all = {
    Entry{"There is no NVIDIA driver", no_driver},
    Entry{"The driver is older than the CUDA Toolkit", old_driver},
    Entry{"There is no kernel image for the GPU", no_kernel_image},
    Entry{"The GPU runs out of memory", gpu_memory},
    Entry{"The CUDA context is lost", lost_gpu},
    Entry{"There are several GPUs", several_gpus},
    Entry{"The screen is on another GPU, so pictures are copied", other_gpu},
    Entry{"There is no display", no_display},
    Entry{"OpenGL is older than 3.3", old_opengl},
    Entry{"The disk is full", full_disk},
    Entry{"The window is minimized",
          "Nothing is wrong: it pauses, and carries on when it is shown again."}};

}  // namespace warpwalk::remedy
