// Says which line of the user's host code made a call, and which variable it passed.
#pragma once

#include <memory>
#include <string>

#include "gpu/base/place.hpp"
#include "gpu/capture/format/writer.hpp"
#include "gpu/capture/host/stack.hpp"

namespace warpwalk::host {

struct PointerVariable {
  std::string name;   ///< "d_a", "mesh.points" or "rows[2]". Empty if it is not known.
  std::string dtype;  ///< The NumPy type of what it points to, if that is a number.
};

/// All comes from the DWARF of this process's files. One thread at a time may use it.
class CallSites {
 public:
  explicit CallSites(format::Writer& writer);
  ~CallSites();

  /// The innermost line in a file of the user's, whose text is then added to the recording. Line 0
  /// if there is none. The library that holds this class is not the user's.
  Place place_of(const Stack& stack);
  /// The same from within a launch, where it passes over the line that defines the kernel.
  Place place_of_launch(const Stack& stack);
  /// Adds the text of a file to the recording, once, if it is the user's and can be read.
  void add_file(const std::string& path);
  /// The user's pointer at `address`, or else the Thrust vector whose method the user has called.
  /// The stack's frames must not have returned.
  PointerVariable variable_at(const Stack& stack, const void* address);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}
