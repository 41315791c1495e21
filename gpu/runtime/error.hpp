// The exceptions that the command line and the window turn into messages.
#pragma once

#include <stdexcept>

namespace warpwalk {

/// A failure whose message names its cause and its remedy.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The user's arguments or data are at fault.
struct BadInput : Error {
  using Error::Error;
};

/// The machine is at fault: it has no such device or display.
struct Unavailable : Error {
  using Error::Error;
};

struct OutOfMemory : Unavailable {
  using Unavailable::Unavailable;
};

/// The GPU has failed, and this process can make no more use of it.
struct DeviceLost : Unavailable {
  using Unavailable::Unavailable;
};

/// What a `std::bad_alloc` means to the user.
constexpr const char* out_of_host_memory =
    "There is not enough memory. Use a smaller size, or close other programs.";

}  // namespace warpwalk
