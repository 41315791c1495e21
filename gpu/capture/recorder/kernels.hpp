// The modules that a program has loaded, and what is known of each kernel that it launches.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "gpu/capture/format/selection.hpp"
#include "gpu/capture/host/call_sites.hpp"
#include "gpu/capture/images/image.hpp"
#include "gpu/capture/recorder/driver.hpp"
#include "gpu/ptx/module.hpp"

namespace warpwalk::recorder {

/// It is unpacked only when one of its kernels is kept.
class LoadedImage {
 public:
  /// Copies the image, unless it is a read-only part of a loaded file.
  explicit LoadedImage(const void* image);
  explicit LoadedImage(std::string bytes);

  struct Ptx {
    std::string text;  ///< Only if it cannot be parsed.
    std::unique_ptr<ptx::Module> module;
    int number = -1;  ///< In the recording.
  };

  /// Fills the two lists, for the architecture that is asked for first.
  void unpack(int architecture);

  std::vector<Ptx> texts;
  std::vector<images::CubinVariable> variables;

 private:
  std::string copy_;
  std::vector<std::string_view> parts_;
};

struct KernelName {
  std::string mangled;
  bool is_selected;
};

struct KernelFacts {
  struct Parameter {
    std::size_t offset;
    std::size_t size;
  };

  CUmodule module = nullptr;
  int ptx_number = -1;
  int registers = 0;
  int static_shared_bytes = 0;
  std::vector<Parameter> parameters;
  std::vector<format::Allocate> variables;  ///< Those that it may use.

  /// From the last two arguments of cuLaunchKernel.
  std::vector<std::byte> pack_arguments(void** each, void** extra) const;
};

/// A `CUfunction` here may also be a `CUkernel`, as it may in a launch.
class Kernels {
 public:
  Kernels(format::Writer& writer, host::CallSites& sites, const format::Selection& selection)
      : writer_(writer), sites_(sites), selection_(selection) {}

  /// `handle` is a module or a library.
  void load(const void* handle, std::unique_ptr<LoadedImage> image) {
    images_[handle] = std::move(image);
  }
  /// Says which library a module is of, or which library's kernel a function is of.
  void link(const void* handle, const void* parent) { parents_[handle] = parent; }
  /// For a module, a library or a context, whose functions' handles may then be used again.
  void unload(const void* handle);

  /// The name is empty if the handle is not valid.
  const KernelName& name_of(CUfunction function);
  /// Adds its PTX and source files to the recording. The context must be current.
  const KernelFacts& facts_of(CUfunction function, CUcontext context, int architecture);
  /// Completes a variable of this module or library, of which only the name is known.
  void describe(format::Allocate& variable, const void* handle, int architecture);
  /// Only the parameters, which cost nothing in the recording.
  static KernelFacts signature_of(CUfunction function);

 private:
  LoadedImage* image_of(const void* handle, int architecture);
  int number_of(LoadedImage::Ptx& ptx);

  format::Writer& writer_;
  host::CallSites& sites_;
  const format::Selection& selection_;
  std::unordered_map<const void*, std::unique_ptr<LoadedImage>> images_;
  std::unordered_map<const void*, const void*> parents_;
  std::unordered_map<CUfunction, KernelName> names_;
  std::map<std::pair<CUfunction, CUcontext>, KernelFacts> facts_;
};

}  // namespace warpwalk::recorder
