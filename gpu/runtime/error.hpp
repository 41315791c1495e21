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

}  // namespace warpwalk
