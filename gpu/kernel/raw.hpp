// Records the steps that use raw pointers: tuned kernels and library calls.
#pragma once

#include <utility>

#include "gpu/kernel/parameter.hpp"

namespace warpwalk::inline WARPWALK_BACKEND::machine {

template <auto kernel, class Signature = decltype(kernel)>
struct Raw;

template <auto kernel, class... P>
struct Raw<kernel, void (*)(P...)> {
  template <class... Given>
  static void record(Recorder& recorder, const char* name, Shape shape, const Given&... given) {
    const Argument arguments[] = {Parameter<P>::describe(given)..., Argument{}};
    recorder.launch(name, {reinterpret_cast<const void*>(kernel)}, shape, arguments, sizeof...(P));
  }
};

template <auto function, class Signature = decltype(function)>
struct Library;

template <auto function, class... P>
struct Library<function, void (*)(Device&, P...)> {
  template <class... Given>
  static void record(Recorder& recorder, const char* name, Place place, const Given&... given) {
    const Argument arguments[] = {Parameter<P>::describe(given)...};
    recorder.call(name, replay, place, arguments, sizeof...(P));
  }

 private:
  template <std::size_t... i>
  static void unpack(Device& device, void** arguments, std::index_sequence<i...> /*places*/) {
    function(device, *static_cast<P*>(arguments[i])...);
  }

  static void replay(Device& device, void** arguments) {
    unpack(device, arguments, std::index_sequence_for<P...>{});
  }
};

}  // namespace warpwalk::inline WARPWALK_BACKEND::machine
