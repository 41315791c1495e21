// The exceptions that the command line and the window turn into messages.
#pragma once

#include <stdexcept>
#include <string>

namespace warpwalk {

/// A failure whose message names its cause and its remedy.
struct Error : std::runtime_error {
  explicit Error(std::string message) : std::runtime_error(printable(std::move(message))) {}

 private:
  /// Replaces control characters. A message may quote a file: a NUL would cut it short, and a
  /// terminal would execute escape sequences.
  static std::string printable(std::string text) {
    for (char& c : text)
      c = static_cast<unsigned char>(c) < ' ' && c != '\n' && c != '\t' ? '?' : c;
    return text;
  }
};

/// The user's arguments or data are invalid.
struct BadInput : Error {
  using Error::Error;
};

/// The machine lacks something, such as a device or a display.
struct Unavailable : Error {
  using Error::Error;
};

struct OutOfMemory : Unavailable {
  using Unavailable::Unavailable;
};

/// The GPU has failed, and this process cannot use it again.
struct DeviceLost : Unavailable {
  using Unavailable::Unavailable;
};

/// The message for `std::bad_alloc`.
constexpr const char* out_of_host_memory =
    "There is not enough memory. Use a smaller size, or close other programs.";

}  // namespace warpwalk
