// What the recorder does at each of the driver's functions that it watches.
#pragma once

#include <string_view>

#include "gpu/capture/recorder/recorder.hpp"

namespace warpwalk::recorder {

struct HookCall {
  ApiCall api;
  /// The struct of generated_cuda_meta.h that holds the call's arguments.
  const void* arguments;
  CUcontext context;
  /// What a null stream means: the `_ptds` and `_ptsz` functions have one for each thread.
  CUstream default_stream;

  template <class Arguments>
  const Arguments& as() const {
    return *static_cast<const Arguments*>(arguments);
  }
  ApiCall on(CUstream stream) const {
    return {api.name, stream != nullptr ? stream : default_stream, api.variable};
  }
};

struct Hook {
  void (*before)(Recorder&, const HookCall&) = nullptr;
  void (*after_success)(Recorder&, const HookCall&) = nullptr;

  explicit operator bool() const { return before != nullptr || after_success != nullptr; }
};

/// `name` is a driver function's, without `_ptds` or `_ptsz`.
Hook hook_for(std::string_view name);

}  // namespace warpwalk::recorder
