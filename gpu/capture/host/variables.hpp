// Finds a frame's variables, and the pointer that lies at an address within one.
#pragma once

#include <elfutils/libdw.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gpu/capture/host/call_sites.hpp"

namespace warpwalk::host {

struct Object {
  std::string name;
  Dwarf_Die type;
  std::uintptr_t address;
  int line = 0;  ///< Of the declaration of a local one.
};

/// A variable's name and type. `nullopt` if it lacks either.
std::optional<Object> object_of(Dwarf_Die variable, std::uintptr_t address);

/// The variables of `scopes` that are in the frame's memory at `pc`, the innermost first.
std::vector<Object> locals_of(const std::vector<Dwarf_Die>& scopes, Dwarf_Addr pc,
                              const Frame& frame);

/// What a pointer or a reference to a struct refers to, under the same name.
std::optional<Object> target_of(const Object& pointer);

/// The object, or the member or element of it, that is a pointer and lies at `address`.
std::optional<PointerVariable> pointer_within(const Object& object, std::uintptr_t address);

/// The object, or the member or element of it, that is a Thrust vector and lies at `address`.
std::optional<PointerVariable> vector_within(const Object& object, std::uintptr_t address);

}
