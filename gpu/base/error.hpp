// The exceptions that the command line and the window turn into messages.
#pragma once

#include <stdexcept>
#include <string>

namespace warpwalk {

/// A failure whose message names its cause and its remedy.
struct Error : std::runtime_error {
  explicit Error(std::string message) : std::runtime_error(printable(std::move(message))) {}

 private:
  /// A message may quote a file, whose NUL would end it, and whose escapes a terminal would obey.
  static std::string printable(std::string text) {
    for (char& c : text)
      c = static_cast<unsigned char>(c) < ' ' && c != '\n' && c != '\t' ? '?' : c;
    return text;
  }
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
